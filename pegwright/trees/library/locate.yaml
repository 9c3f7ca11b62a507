# Finds the parts and moves nothing. `pegwright eval-locate` measures these trees.
main: Hole
trees:
  Hole:
    LocateHole: {pose: "{pose}", uncertainty: "{uncertainty}", yaw_uncertainty: "{yaw_uncertainty}"}
  Peg:
    LocatePeg: {pose: "{pose}", uncertainty: "{uncertainty}", yaw_uncertainty: "{yaw_uncertainty}"}
