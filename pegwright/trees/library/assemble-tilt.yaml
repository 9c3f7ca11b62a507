# As `assemble`, but inserts by tilting and sliding.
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
                - TiltInsert: {hole: "{hole}", timeout: 10 s, cause: "{cause}"}
      - Release
