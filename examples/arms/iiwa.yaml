# KUKA's seven-joint LBR iiwa. It cannot fold as tightly as the Panda, so it stands further back.
urdf: pybullet_data/kuka_iiwa/model.urdf
posture: [0, -0.2, 0, -1.7, 0, 1.6, 0]
hand: [0, 0, 0.045, 0, 0, 3.1416]
base: [-0.1, 0, 0]
