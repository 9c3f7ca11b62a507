# A part of your own. Run it with: pegwright run assemble --scene mixed_pins.yaml
extends: paper
part:
  pins:
    - {shape: round, size_mm: 8, at_mm: [-15, 0]}
    - {shape: square, size_mm: 6, at_mm: [15, 10]}
    - {shape: ellipse, size_mm: [9, 6], at_mm: [15, -10]}
  pin_length_mm: 20
  clearance_mm: 0.5
  chamfer_mm: 0.5
