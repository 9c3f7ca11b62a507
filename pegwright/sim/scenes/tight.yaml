# A fifth of the clearance.
extends: camera
part: {clearance_mm: 0.1}
