# The shipped tasks, seeing only the paper's 13 numbers: joint angles, hole position and hand force.
# The tool's pose is computed from the joint angles.
# `Align` ends only at the hole's yaw, which these numbers do not tell: train it with compact-yaw.
every_policy:
  interface:
    observes: [joints, tool_pose, goal_position, force]
    history: 3  # stands in for the rates
  budget: {samples: 3000000}
  # Where the peg sits in the hand is not seen, so it must sit about as the shipped `Pick` leaves it.
  grasp_spread: [0.0004, 0.0008, 0.003]
  grasp_rise: 0.002
  centres:
    goal_position - tool_pose: [0, 0, -0.048]  # the pin tips are this far below the tool
policies:
  align:
    scales:
      tool_pose: [[1, 1, 0.1, 0.1, 0.1, 0.15, 1], [1, 1, 1, 0.01, 0.01, 1, 1]]
      goal_position - tool_pose: [[0.15, 0.15, 0.15], [0.025, 0.025, 0.025], [0.004, 0.004, 0.004]]
  insert:
    scales:
      tool_pose: [[1, 1, 0.004, 0.05, 0.05, 0.15, 1], [1, 1, 0.001, 0.01, 0.01, 1, 1]]
      goal_position - tool_pose: [[0.006, 0.006, 0.015], [0.001, 0.001, 0.002]]
      force: [[6, 6, 6]]
    centres:
      tool_pose: [0, 0, 0.073, 0, 0, 0, 0]  # its height when the pins meet the block
