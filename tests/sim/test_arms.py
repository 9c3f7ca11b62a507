"""Arms from URDF files, and the drivers' contract."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from pegwright.cell import limits, panda
from pegwright.cell.dynamics import arm_model, evaluate, tool_kinematics
from pegwright.errors import InputError
from pegwright.runs import check_driver, run_episode
from pegwright.sim.arm_file import load_arm
from pegwright.sim.arm_meshes import find_file
from pegwright.sim.bullet_client import Client, pybullet, silenced
from pegwright.sim.scene_file import load_scene
from pegwright.sim.world import World

EXAMPLES = Path(__file__).parents[2] / "examples"
XARM = find_file("pybullet_data/xarm/xarm6_robot.urdf").read_text()
POSTURE = "posture: [0, -0.5, -1.2, 0, 1.7, 0]"
# The second joint's frame is turned so that its axis is x, and a fixed joint turns it back.
REFRAMED = (
    XARM.replace('<child link="link2"/>', '<child link="between"/>', 1)
    .replace('<origin rpy="-1.5708 0 0" xyz="0 0 0"/>', '<origin rpy="0 0 1.5708" xyz="0 0 0"/>', 1)
    .replace('1.5708" xyz="0 0 0"/>\n    <axis xyz="0 0 1"/>', '1.5708" xyz="0 0 0"/>', 1)
    .replace(
        "</robot>",
        """<link name="between">
             <inertial><origin xyz="0 0.1 0.02" rpy="0 1.5707963267948966 0"/><mass value="1"/>
               <inertia ixx="0.01" iyy="0.02" izz="0.025"/></inertial></link>
           <joint name="back" type="fixed"><parent link="between"/><child link="link2"/>
             <origin rpy="-1.5708 0 -1.5708"/></joint></robot>""",
    )
)


@pytest.mark.parametrize("urdf", [XARM, REFRAMED], ids=["as shipped", "other axes"])
def test_kinematics_and_gravity_agree_with_pybullets_own_reader(bench, urdf):
    bench.write("arm.urdf", urdf)
    arm = load_arm(str(bench.write("arm.yaml", f"urdf: arm.urdf\n{POSTURE}")))
    joints = arm.home + np.random.default_rng(0).uniform(-0.4, 0.4, 6)
    bare = urdf.replace("<mesh ", '<box size="1 1 1" ')
    client = Client()
    with silenced():
        body = client.loadURDF(str(bench.write("bare.urdf", bare)), useFixedBase=True)
    infos = [client.getJointInfo(body, j) for j in range(client.getNumJoints(body))]
    moving = [info[0] for info in infos if info[2] == pybullet.JOINT_REVOLUTE]
    for joint, angle in zip(moving, joints, strict=True):
        client.resetJointState(body, joint, angle)
    position, quat = client.getLinkState(body, moving[-1])[4:6]
    out_of_flange = np.reshape(pybullet.getMatrixFromQuaternion(quat), (3, 3))[:, 2]
    model = arm_model(arm)
    tool = tool_kinematics(model, joints[None])[0]
    assert tool.position[0] == pytest.approx(position + 0.1034 * out_of_flange, abs=1e-5)

    client.setGravity(0, 0, -panda.GRAVITY)
    expected = client.calculateInverseDynamics(body, joints.tolist(), [0] * 6, [0] * 6)
    model.masses[-1] = 0  # the URDF has no hand
    evaluate(model, joints, 0 * joints)
    assert model.bias == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("scene", ["xarm6", EXAMPLES / "arms" / "iiwa_cell.yaml"], ids=str)
def test_the_same_tree_and_policies_assemble_with_another_arm(scene, engine):
    assert run_episode("assemble", scene, seed=2, engine=engine).success


@pytest.mark.parametrize("seed", range(2))
def test_random_lunges_keep_the_xarm_within_its_limits(bench, engine, seed):
    rng, world = np.random.default_rng(seed), bench.world(engine, extends="xarm6")
    arm, state = world.scene.arm, world.sim.engine
    for lunge in np.repeat(rng.normal(size=(8, 6)), 15, axis=0):
        world.cell.move_by(*lunge)
        world.advance()
        assert ((state.joints > arm.each("lowest")) & (state.joints < arm.each("highest"))).all()
        assert (np.abs(state.joint_speeds) < 3.14).all()
        assert (world.cell.tool.position > np.array(limits.LOWEST[:3]) - 0.015).all()
    assert world.referee.safe


@pytest.mark.parametrize(
    ("lines", "urdf", "message"),
    [
        (POSTURE, None, r"arm.yaml:1: there is no file"),
        (POSTURE, XARM[:3000], r"arm.urdf:\d+: not valid XML"),
        (POSTURE, "<robot/>", "it has no joints"),
        (POSTURE, XARM.replace('"revolute"', '"prismatic"', 1), "'joint1' is prismatic"),
        (POSTURE, XARM.replace('value="2.16"', 'value="nan"'), "'link1' needs a number"),
        (POSTURE, XARM.replace('ixx="0.00539427"', 'ixx="-1"'), "after 'joint1' is impossible"),
        (POSTURE, XARM.replace('effort="50.0"', 'effort="0"'), "'joint1' cannot move"),
        (POSTURE, XARM.replace('effort="50.0"', 'effort="5"'), "too weak"),
        (f"{POSTURE}\nflange: link4", XARM, r"arm.yaml:1: .*has 4 joints"),
        (f"{POSTURE}\nflange: tool", XARM, "no joint leads to a link 'tool'"),
        (f"{POSTURE}\nbase: [-2, 0, 0]", XARM, r"arm.yaml:2: .*cannot bring the tool"),
        (f"{POSTURE}\nbase: [-0.15, 0, 0]", XARM, r"s.yaml:2: .*out of the arm's reach"),
        (f"{POSTURE}\nbse: [0, 0, 0]", XARM, r"arm.yaml:3: .*Did you mean 'base'"),
        ("posture: [0, 0]", XARM, r"arm.yaml:2: posture has 2 angles"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_mistake_in_an_arm_is_named(bench, lines, urdf, message):
    if urdf:
        bench.write("arm.urdf", urdf)
    bench.write("arm.yaml", f"urdf: arm.urdf\n{lines}")
    with pytest.raises(InputError, match=message):
        load_scene(bench.write("s.yaml", "extends: paper\narm: arm.yaml"))


@pytest.mark.parametrize("scene", ["paper", "xarm6"])
def test_both_engines_keep_the_drivers_contract(scene, engine):
    check_driver(lambda: World(load_scene(scene), 0, engine))


def test_the_example_driver_keeps_the_contract_and_runs_a_tree(capsys):
    runpy.run_path(str(EXAMPLES / "own_driver.py"), run_name="__main__")
    assert capsys.readouterr().out.startswith("SUCCESS")


@pytest.mark.parametrize(
    ("method", "spoil", "rule"),
    [
        ("read_wrench", lambda wrench: -wrench, "feels under 4 N"),
        ("read_hand", lambda width: 0 * width + 0.08, "takes the width"),
    ],
)
def test_the_contract_catches_a_wrong_driver(method, spoil, rule):
    example = runpy.run_path(str(EXAMPLES / "own_driver.py"))
    right = getattr(example["StandIn"], method)
    setattr(example["StandIn"], method, lambda robot: spoil(right(robot)))
    with pytest.raises(AssertionError, match=rule):
        check_driver(example["MyDriver"])
