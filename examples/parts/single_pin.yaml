# One 8 mm pin. It cannot stand, so it starts in a holder.
extends: paper
part:
  pins:
    - {shape: round, size_mm: 8, at_mm: [0, 0]}
