import mujoco
import numpy as np
import pytest

from pegwright.cell import limits, panda
from pegwright.cell.dynamics import arm_model, evaluate, joints_for, tool_kinematics
from pegwright.cell.pose import Pose
from pegwright.sim.mujoco_model import build_model
from pegwright.sim.scene_file import load_scene


def test_at_home_the_tool_is_where_the_makers_dimensions_put_it():
    # The upper arm leans back by 45° and the forearm is level.
    x = (0.0825 - 0.316) * np.sqrt(0.5) + 0.384 + 0.088
    z = 0.333 + (0.316 + 0.0825) * np.sqrt(0.5) + 0.0825 - 0.107 - 0.1034
    tool, _ = tool_kinematics(arm_model(panda.PANDA), panda.PANDA.home[None])
    assert tool.vector[0] == pytest.approx([x, 0, z, 0, 0, 0], abs=1e-9)
    assert limits.HOME_TOOL.vector == pytest.approx(tool.vector[0], abs=1e-5)


def test_the_jacobian_matches_finite_differences():
    joints = panda.PANDA.home + np.random.default_rng(0).uniform(-0.3, 0.3, 7)
    tool, jacobian = tool_kinematics(arm_model(panda.PANDA), joints[None])
    nudged, _ = tool_kinematics(arm_model(panda.PANDA), joints + 1e-7 * np.eye(7))
    turns = (nudged.rotation @ tool.rotation[0].T)[:, [2, 0, 1], [1, 2, 0]]
    expected = np.hstack([nudged.position - tool.position, turns]).T / 1e-7
    assert jacobian[0] == pytest.approx(expected, abs=1e-5)


def test_mass_matrix_and_bias_match_mujocos():
    reference = build_model(panda.PANDA, [load_scene("paper").part])
    data, rng = mujoco.MjData(reference), np.random.default_rng(1)
    data.qpos[:7], data.qvel[:7] = (
        panda.PANDA.home + rng.uniform(-0.5, 0.5, 7),
        rng.uniform(-2, 2, 7),
    )
    mujoco.mj_forward(reference, data)
    columns = np.zeros((7, reference.nv))
    for column, unit in zip(columns, np.eye(reference.nv), strict=False):
        mujoco.mj_mulM(reference, data, column, unit)
    model = arm_model(panda.PANDA)
    evaluate(model, data.qpos[:7].copy(), data.qvel[:7].copy())
    assert model.mass_matrix == pytest.approx(columns[:, :7], abs=1e-4)
    assert model.bias == pytest.approx(data.qfrc_bias[:7], abs=1e-3)


def test_inverse_kinematics_reaches_the_corners_of_the_table():
    goals = Pose.at([0.3, 0.3, 0.7, 0.7], [-0.2, 0.2, -0.2, 0.2], 0.05, yaw=[0.7, -0.7, 0.7, -0.7])
    joints = joints_for(arm_model(panda.PANDA), goals)
    assert tool_kinematics(arm_model(panda.PANDA), joints)[0].vector == pytest.approx(
        goals.vector, abs=1e-5
    )
    assert ((joints > panda.PANDA.each("lowest")) & (joints < panda.PANDA.each("highest"))).all()
