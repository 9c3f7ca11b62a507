# Finds, picks, aligns and inserts the peg, in up to three attempts.
main: Assemble
include: [recover.yaml]
trees:
  Assemble:
    Sequence:
      - Script: {code: "cause := 'none'; misses := 0"}
      - RetryUntilSuccessful:
          num_attempts: 3
          children:
            - Sequence:
                - SubTree: {ID: Recover, _autoremap: true, _skipIf: "cause == 'none'"}
                - SubTree: {ID: Attempt, _autoremap: true}
      - Release

  Attempt:
    Sequence:
      - ParallelAll:
          - LocateHole: {pose: "{hole}", cause: "{cause}"}
          - Fallback: [PegHeld, LocatePeg: {pose: "{peg}", cause: "{cause}"}]
      - Fallback: [PegLifted, Pick: {peg: "{peg}", timeout: 4 s, cause: "{cause}"}]
      - Align: {hole: "{hole}", cause: "{cause}"}
      - Insert: {hole: "{hole}", timeout: 3.5 s, cause: "{cause}"}
