# A messy table, seen badly.
extends: camera
clutter:
  objects: 6
  colour: 0.15
  pattern: 0.12
  hidden_share: 0.333
  blur_px: 2
  exposure: [0.6, 1.3]
