# Row 5 of the paper's Table 4: joint angle, hole position.
# The tool's pose is computed from the joint angles.
extends: paper
policies:
  align-insert:
    interface:
      observes: [joints, tool_pose, goal_position]
