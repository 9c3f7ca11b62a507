# The set-up of Liu et al. (2024): a tracker gives the poses of the peg and the hole.
sensor: tracker
time_limit_s: 20
part:
  pins:
    - {shape: round, size_mm: 10, at_mm: [18, 0]}
    - {shape: round, size_mm: 10, at_mm: [-12, 13]}
    - {shape: round, size_mm: 10, at_mm: [-12, -13]}
  pin_length_mm: 20
  clearance_mm: 0.5
  chamfer_mm: 0.5
  mass_kg: 0.25
placement:
  centre: [0.5, 0]
  spread: 0.18
  apart: 0.12
  yaw: 0.22
randomise:
  mass_share: 0.2
  gravity: 0.02
  gain_share: 0.1
  hole_friction: [0.15, 0.4]
  finger_friction: [0.8, 1.2]
noise:
  joint: 0.00005
  force: 0.5
  force_bias: 1.0
  torque: 0.02
  pixel: 2
  tracker_mm: 0.5
  tracker_deg: 0.25
  hole_offset_mm: 0
  hole_offset_deg: 0
camera:
  position: [1.12, 0.2, 0.92]
  looks_at: [0.515, 0.005, 0.02]
  vertical_view_deg: 26
  width: 1280
  height: 720
disturbances: []
