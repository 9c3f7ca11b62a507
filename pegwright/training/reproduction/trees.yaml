# One try of each policy, for the paper's 120 periods. The keys in braces name the models.
main: Sequential
trees:
  Sequential:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - LocatePeg: {pose: "{peg}"}
      - Pick: {peg: "{peg}", model: "{pick}", timeout: 6 s}
      - Align: {hole: "{hole}", model: "{align}", timeout: 6 s}
      - Insert: {hole: "{hole}", model: "{insert}", timeout: 6 s}
      - Release
  AlignInsert:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - LocatePeg: {pose: "{peg}"}
      - Pick: {peg: "{peg}", model: "{pick}", timeout: 6 s}
      - Insert: {hole: "{hole}", model: "{insert}", max_force: 20, timeout: 6 s}
      - Release
  Single:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - LocatePeg: {pose: "{peg}"}
      - ReactiveFallback:
          - PegInserted: {hole: "{hole}"}
          # The tolerance is never met, so the policy runs until the peg is seated.
          - Policy: {goal: "{hole}", above: -20 mm, tolerance: 0.001 mm, model: "{insert}", timeout: 6 s}
      - Release
