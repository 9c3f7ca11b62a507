# A small wheel hub: a spigot, and five studs on a 70 mm circle.
extends: paper
part:
  pins:
    - {shape: round, size_mm: 28, at_mm: [0, 0]}
    - {shape: round, size_mm: 8, at_mm: [35, 0]}
    - {shape: round, size_mm: 8, at_mm: [10.8, 33.3]}
    - {shape: round, size_mm: 8, at_mm: [-28.3, 20.6]}
    - {shape: round, size_mm: 8, at_mm: [-28.3, -20.6]}
    - {shape: round, size_mm: 8, at_mm: [10.8, -33.3]}
  mass_kg: 0.5
