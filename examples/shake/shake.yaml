# Tests the grip before it inserts the peg.
main: Careful
include: [approach]
trees:
  Careful:
    Sequence:
      - SubTree: {ID: Approach, _autoremap: true}
      - Shake: {distance: 4 mm}
      - Insert: {hole: "{hole}"}
      - Release
