# As compact, with the hole's yaw: 14 numbers. The hole is upright, so they give its whole pose.
extends: compact
every_policy:
  interface:
    observes: [joints, tool_pose, goal_pose, force]
  centres:
    goal_pose - tool_pose: [0, 0, -0.048, 0, 0, 0, 0]
policies:
  align:
    scales:
      goal_pose - tool_pose:
        - [0.15, 0.15, 0.15, 0.15, 0.15, 0.15, 1]
        - [0.025, 0.025, 0.025, 0.03, 0.03, 0.03, 1]
        - [0.004, 0.004, 0.004, 0.008, 0.008, 0.008, 1]
  insert:
    scales:
      goal_pose - tool_pose:
        - [0.006, 0.006, 0.015, 0.05, 0.05, 0.015, 1]
        - [0.001, 0.001, 0.002, 0.01, 0.01, 0.005, 1]
