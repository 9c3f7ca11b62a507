# As `assemble`, but inserts by a choice among eight motions that DQN learned.
main: Assemble
include: [approach.yaml, recover.yaml]
trees:
  Assemble:
    Sequence:
      - Script: {code: "cause := 'none'; misses := 0"}
      - RetryUntilSuccessful:
          num_attempts: 3
          children:
            - Sequence:
                - SubTree: {ID: Recover, _autoremap: true, _skipIf: "cause == 'none'"}
                - SubTree: {ID: Approach, _autoremap: true}
                - Insert: {hole: "{hole}", model: dqn, timeout: 3.5 s, cause: "{cause}"}
      - Release
