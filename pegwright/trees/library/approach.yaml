# Brings the peg to just above the bores. Writes the keys `hole`, `peg` and `cause`.
main: Approach
trees:
  Approach:
    Sequence:
      - ParallelAll:
          - LocateHole: {pose: "{hole}", cause: "{cause}"}
          - Fallback: [PegHeld, LocatePeg: {pose: "{peg}", cause: "{cause}"}]
      - Fallback: [PegLifted, Pick: {peg: "{peg}", timeout: 4 s, cause: "{cause}"}]
      - Align: {hole: "{hole}", cause: "{cause}"}
