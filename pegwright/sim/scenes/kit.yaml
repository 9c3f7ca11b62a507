# Three different pegs, each with its own hole. The tree `assemble-kit` puts them all in.
extends: paper
time_limit_s: 60
parts:
  flange: {}
  plug:
    pins:
      - {shape: square, size_mm: 7, at_mm: [14, 0]}
      - {shape: ellipse, size_mm: [10, 6], at_mm: [-10, 12]}
      - {shape: ellipse, size_mm: [10, 6], at_mm: [-10, -12]}
    pin_length_mm: 16
    mass_kg: 0.15
  dowel:
    pins:
      - {shape: round, size_mm: 12, at_mm: [0, 0]}
