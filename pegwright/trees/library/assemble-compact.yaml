# One try of each skill. `Align` and `Insert` see only joint angles, the hole's place and the force.
main: Assemble
trees:
  Assemble:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - LocatePeg: {pose: "{peg}"}
      - Pick: {peg: "{peg}"}
      # The policy cannot see how high the peg was gripped, so it may hover a little off its height.
      - Fallback:
          - Align: {hole: "{hole}", model: align-compact, timeout: 3 s}
          - PegAligned: {hole: "{hole}"}
      - Insert: {hole: "{hole}", model: insert-compact}
      - Release
