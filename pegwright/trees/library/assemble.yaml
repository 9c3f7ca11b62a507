# Finds, picks, aligns and inserts the peg, in up to three attempts.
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
                - Fallback:
                    - Insert: {hole: "{hole}", timeout: 3.5 s, cause: "{cause}"}
                    - SubTree: {ID: TiltAndSlide, _autoremap: true}
      - Release
