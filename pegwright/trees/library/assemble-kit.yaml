# Assembles the three parts of the scene `kit`, in the order given here.
main: Kit
include: [recover.yaml]
trees:
  Kit:
    Sequence:
      - SubTree: {ID: AssemblePart, part: dowel}
      - SubTree: {ID: AssemblePart, part: flange}
      - SubTree: {ID: AssemblePart, part: plug}

  AssemblePart:
    Sequence:
      - ChoosePart: {part: "{part}"}
      - Script: {code: "cause := 'none'; misses := 0"}
      - RetryUntilSuccessful:
          num_attempts: 3
          children:
            - Sequence:
                - SubTree: {ID: Recover, _autoremap: true, _skipIf: "cause == 'none'"}
                - SubTree: {ID: Attempt, _autoremap: true}
      - Release: {retreat: 110 mm}

  # The peg travels above the tallest of the others, and comes down only over its own hole.
  Attempt:
    Sequence:
      - ParallelAll:
          - LocateHole: {pose: "{hole}", cause: "{cause}"}
          - Fallback: [PegHeld, LocatePeg: {pose: "{peg}", cause: "{cause}"}]
      - Fallback:
          - PegHeld
          - Sequence:
              - MoveTo: {pose: "{peg}", above: 150 mm, cause: "{cause}"}
              - Pick: {peg: "{peg}", height: 90 mm, cause: "{cause}"}
      - Align: {hole: "{hole}", hover: 60 mm, cause: "{cause}"}
      - Align: {hole: "{hole}", cause: "{cause}"}
      - Insert: {hole: "{hole}", timeout: 3.5 s, cause: "{cause}"}
