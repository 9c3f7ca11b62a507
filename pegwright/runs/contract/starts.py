"""The states from which a skill can be tried."""

from typing import Literal

import numpy as np

from pegwright.cell.dynamics import arm_model, joints_for
from pegwright.cell.parts import MM
from pegwright.cell.pose import Pose
from pegwright.sim.engine import EngineName
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_setup
from pegwright.sim.world import World

Start = Literal["home", "above_block", "holding"]

_ABOVE_BLOCK = 20 * MM  # the tool point, so the fingertips are about half as far
_HOVER = 7 * MM  # where Align leaves the pin tips
_SQUEEZE = 0.02 * MM


def start_world(start: Start, scene: Scene, seed: int, engine: EngineName) -> World:
    setup = draw_setup(scene, 1, np.random.default_rng(seed))
    tool_from_peg = Pose.at(z=-scene.part.grasp_height)
    if start == "above_block":
        setup.hand_width[:] = 0.0
        setup.joints = joints_for(arm_model(scene.arm), setup.hole.raised(_ABOVE_BLOCK))
    elif start == "holding":
        setup.peg = setup.hole.raised(_HOVER)
        setup.hand_width[:] = scene.part.handle[1] - _SQUEEZE
        setup.joints = joints_for(arm_model(scene.arm), setup.peg @ tool_from_peg.inverse())
    world = World(scene, seed, engine, setup)
    if start == "holding":
        world.sim.cells.believe_peg_held(np.arange(1), tool_from_peg[None])
    return world
