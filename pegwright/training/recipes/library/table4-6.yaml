# Row 6 of the paper's Table 4: joint angle, hand force.
# The tool's pose is computed from the joint angles.
extends: paper
policies:
  align-insert:
    interface:
      observes: [joints, tool_pose, force]
