# Feels for the top of the block with the closed fingers.
trees:
  Probe:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - CloseHand
      - MoveTo: {pose: "{hole}", above: 30 mm}
      - TouchDown: {force: 4 N, height: "{top}"}
      - Home
