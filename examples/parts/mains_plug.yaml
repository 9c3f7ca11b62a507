# A British mains plug: two flat pins and a thicker earth pin, here all of one length.
extends: paper
part:
  pins:
    - {shape: polygon, at_mm: [11.1, 0], corners_mm: [[-4, -2], [4, -2], [4, 2], [-4, 2]]}
    - {shape: polygon, at_mm: [-11.1, 11.1], corners_mm: &flat [[-2, -3.2], [2, -3.2], [2, 3.2], [-2, 3.2]]}
    - {shape: polygon, at_mm: [-11.1, -11.1], corners_mm: *flat}
  pin_length_mm: 18
  mass_kg: 0.08
