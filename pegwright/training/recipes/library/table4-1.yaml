# Row 1 of the paper's Table 4: peg pose, end-effector pose, hole pose, hand force.
extends: paper
policies:
  align-insert:
    interface:
      observes: [peg_pose, tool_pose, goal_pose, force]
