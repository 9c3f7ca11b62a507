# The shipped tasks, seeing only the paper's 13 numbers: joint angles, hole position and hand force.
# The tool's pose is computed from the joint angles.
every_policy:
  interface:
    history: 3  # stands in for the rates
  # Where the peg sits in the hand is not seen, so it must sit about as the shipped `Pick` leaves it.
  grasp_spread: [0.0004, 0.0008, 0.003]
  grasp_rise: 0.002
policies:
  align:
    # It must end at the hole's yaw, so that is a 14th number. An upright hole's pose holds no more.
    interface:
      observes: [joints, tool_pose, goal_pose, force]
    budget: {samples: 1000000}
    # The height of `Pick`'s grip varies by about 4 mm, and `align` should aim for the middle.
    grasp_spread: [0.0004, 0.002, 0.003]
    grasp_rise: 0.001
    scales:
      tool_pose: [[1, 1, 0.1, 0.1, 0.1, 0.15, 1], [1, 1, 1, 0.01, 0.01, 1, 1]]
      goal_pose - tool_pose:
        - [0.15, 0.15, 0.15, 0.15, 0.15, 0.15, 1]
        - [0.025, 0.025, 0.025, 0.03, 0.03, 0.03, 1]
        - [0.004, 0.004, 0.004, 0.008, 0.008, 0.008, 1]
    centres:
      goal_pose - tool_pose: [0, 0, -0.048, 0, 0, 0, 0]  # the pin tips are this far below the tool
  insert:
    interface:
      observes: [joints, tool_pose, goal_position, force]
    budget: {samples: 1200000}
    scales:
      tool_pose: [[1, 1, 0.004, 0.05, 0.05, 0.15, 1], [1, 1, 0.001, 0.01, 0.01, 1, 1]]
      goal_position - tool_pose: [[0.006, 0.006, 0.015], [0.001, 0.001, 0.002]]
      force: [[6, 6, 6]]
    centres:
      goal_position - tool_pose: [0, 0, -0.048]
      tool_pose: [0, 0, 0.073, 0, 0, 0, 0]  # its height when the pins meet the block
