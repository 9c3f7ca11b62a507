# Brings the peg over the bores and leaves the insertion to you: `pegwright studio demonstrate`.
main: Demonstrate
include: [approach.yaml]
trees:
  Demonstrate:
    Sequence:
      - SubTree: {ID: Approach, _autoremap: true}
      - Jog: {hole: "{hole}", cause: "{cause}"}
      - Release
