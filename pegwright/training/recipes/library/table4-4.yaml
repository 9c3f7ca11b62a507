# Row 4 of the paper's Table 4: end-effector pose, hole position.
extends: paper
policies:
  align-insert:
    interface:
      observes: [tool_pose, goal_position]
