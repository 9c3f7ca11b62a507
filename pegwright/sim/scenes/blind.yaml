# The tracker's reading of the hole is off by a fixed error, so the bores are found by touch.
extends: paper
noise: {hole_offset_mm: 5, hole_offset_deg: 1}
