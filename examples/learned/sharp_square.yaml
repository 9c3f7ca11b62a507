# A hard part for the shipped `insert`: see "Fine-tuning" in docs/training.md.
extends: blind
part:
  pins:
    - {shape: square, size_mm: 14, at_mm: [0, 0]}
  chamfer_mm: 0
