# Row 2 of the paper's Table 4: peg pose, hole position.
extends: paper
policies:
  align-insert:
    interface:
      observes: [peg_pose, goal_position]
