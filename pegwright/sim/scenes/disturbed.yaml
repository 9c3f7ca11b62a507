# One of these happens in each episode.
extends: camera
time_limit_s: 30
disturbances: [hole_slides, peg_slides, blackout]
