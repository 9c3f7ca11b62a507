# For make_demonstrations.py.
main: Demonstrate
include: [approach]
trees:
  Demonstrate:
    Sequence:
      - SubTree: {ID: Approach, _autoremap: true}
      - Demonstrator: {hole: "{hole}", style: "{style}", timeout: 4 s, cause: "{cause}"}
      - Release
