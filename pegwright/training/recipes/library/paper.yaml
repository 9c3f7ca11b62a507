# Liu, Zeng, Yang and Zhang (2024). Table 1's randomisation is the scene's: use --scene paper.
# CHANGED marks a departure from the paper, and OPEN a choice that it does not state.
# docs/recipes.md gives the reasons.
every_policy:
  periods: 120
  interface:
    # 7 + 7 + 7 + 2 + 3 + 7 = 33. The goal is the hole's pose, at the height that the peg should
    # reach. CHANGED for pick, which is told of no hole: there it is the peg's expected pose.
    observes: [peg_pose, goal_pose, joints, fingers, force, tool_pose]
    turns_by: quaternion  # 3 + 4 + 1 = 8 actions
    largest_step: [0.025, 0.025, 0.025, 0.02, 0.02, 0.02]  # OPEN
  budget:
    samples: 3000000  # CHANGED from 1,000 epochs
    cells: 128  # CHANGED from 8,192, which would get three episodes each
    horizon: 128  # 128 x 128 = Table 2's batch of 16,384
    learning_rate: 0.0005
    schedule: fixed
    clip: 0.2
    discount: 0.98
    trace: 0.96
    # Nothing is added to the reward.
    smoothness: 0
    overreach: 0
    success_bonus: 0
    # OPEN
    hidden: [128, 128]
    epochs: 5
    minibatches: 32
    entropy: 0
    first_noise: 0.4
    last_noise: 0.1
  first_hand_action: -3  # OPEN: a policy that starts with the peg begins by keeping hold
  # OPEN: how the graph normalises the 33 numbers. It takes differences, since a quarter of a
  # millimetre would be lost among positions that span 36 cm.
  scales:
    goal_pose - peg_pose: &pose_error
      - [0.15, 0.15, 0.1, 0.15, 0.15, 0.15, 0.1]
      - [0.025, 0.025, 0.02, 0.03, 0.03, 0.03, 0.1]
      - [0.003, 0.003, 0.004, 0.006, 0.006, 0.006, 0.1]
  paper:
    poses: tracker
    reward_scale: 1

# CHANGED in each: `success_pays`. The paper pays nothing once success has ended the episode, so
# stopping just short would pay best. Here success goes on paying twice the highest reward.
# Write 0 for the letter.
policies:
  pick:
    # CHANGED: equation 14 lets the peg drift sideways, and `Pick` ends above where it stood.
    paper: {starts: standing, ends: lifted, reward: {pick: 1, place: 1}, success_pays: 22}
    first_hand_action: 0
    scales: &reaching
      peg_pose - tool_pose: *pose_error
    centres: &handle
      peg_pose - tool_pose: [0, 0, -0.046, 0, 0, 0, 0]  # the handle is 46 mm above the pin tips
  align:
    # CHANGED: equation 18 ignores height, and `Align` ends 7 mm above the hole.
    paper:
      starts: lifted
      ends: aligned
      reward: {align: 1, height: 10}
      success_pays: 20
      poses: exact  # Fig. 10 compares this run with one on estimated poses
  insert:
    paper: {starts: aligned, ends: inserted, reward: {insert: 1}, success_pays: 2, max_force: 7}
    interface:
      largest_step: [0.0025, 0.0025, 0.003, 0.008, 0.008, 0.008]  # OPEN
      stiffness: [2000, 20]  # OPEN

  # Table 4 trains one policy to align and insert. It is evaluated after the shipped `Pick`.
  align-insert:
    # CHANGED: as for `align`. On equation 20's slope alone, the peg hovers where it started.
    paper: {starts: lifted, ends: inserted, reward: {align: 1, insert: 1, height: 10}, success_pays: 22}
    interface: {stiffness: [2000, 20]}
    grasp_spread: [0.0005, 0.0015, 0.004]  # OPEN: about as the shipped `Pick` grasps
    grasp_rise: 0.002
    scales:
      # A difference counts only in a recipe that observes both of its terms.
      goal_position - peg_pose: &position_error
        - [0.15, 0.15, 0.1]
        - [0.025, 0.025, 0.02]
        - [0.003, 0.003, 0.004]
      goal_position - tool_pose: *position_error
      tool_pose: &tilt [[1, 1, 1, 0.02, 0.02, 0.15, 1]]
      peg_pose: *tilt
    centres:
      goal_position - tool_pose: [0, 0, -0.048]

  # Fig. 7's single policies do the whole task.
  single-dense:
    paper: {starts: standing, ends: inserted, reward: {pick: 1, align: 1, insert: 1}, success_pays: 44}
    interface: {stiffness: [2000, 20]}
    first_hand_action: 0
    scales: *reaching
    centres: *handle
  single-sparse:
    paper: {starts: standing, ends: inserted, reward: {}, success_pays: 1}
    interface: {stiffness: [2000, 20]}
    first_hand_action: 0
    scales: *reaching
    centres: *handle
