# A shape that the policies never see in training.
extends: paper
part:
  pins:
    - {shape: ellipse, size_mm: [12, 8], at_mm: [18, 0]}
    - {shape: ellipse, size_mm: [12, 8], at_mm: [-12, 13]}
    - {shape: ellipse, size_mm: [12, 8], at_mm: [-12, -13]}
