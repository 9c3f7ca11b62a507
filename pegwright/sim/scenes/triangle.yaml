# A shape that the policies never see in training.
extends: paper
part:
  pins:
    - {shape: triangle, size_mm: 11, at_mm: [18, 0]}
    - {shape: triangle, size_mm: 11, at_mm: [-12, 13]}
    - {shape: triangle, size_mm: 11, at_mm: [-12, -13]}
