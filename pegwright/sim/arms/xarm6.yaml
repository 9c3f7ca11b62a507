# UFACTORY's six-joint arm. It is shorter than the Panda, so it stands nearer the parts.
urdf: pybullet_data/xarm/xarm6_robot.urdf
posture: [0, -0.5, -1.2, 0, 1.7, 0]
base: [0.05, 0, 0]
