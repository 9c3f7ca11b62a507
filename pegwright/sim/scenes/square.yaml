# A shape that the policies never see in training.
extends: paper
part:
  pins:
    - {shape: square, size_mm: 9, at_mm: [18, 0]}
    - {shape: square, size_mm: 9, at_mm: [-12, 13]}
    - {shape: square, size_mm: 9, at_mm: [-12, -13]}
