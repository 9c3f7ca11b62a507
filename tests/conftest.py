"""Scenes and worlds in chosen states, and the command line."""

import os
import subprocess
import sys

import numpy as np
import pytest

from pegwright.cell.dynamics import arm_model, joints_for
from pegwright.cell.pose import Pose
from pegwright.cli.main import main
from pegwright.sim.scene_file import load_scene
from pegwright.sim.setup import draw_setup
from pegwright.sim.world import World
from pegwright.skills import NODES, Workplace
from pegwright.trees import Status, load


class Bench:
    """Makes worlds whose hole is at (0.55, 0.1) and whose peg stands at (0.45, -0.1)."""

    hole = Pose.at(0.55, 0.1, 0.025)
    peg = Pose.at(0.45, -0.1)

    def __init__(self, folder):
        self.folder = folder
        self.worlds = []

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def world(
        self,
        engine="bullet",
        changes="",
        extends="paper",
        held=None,
        peg=None,
        tool=None,
        holder=None,
        **facts,
    ):
        """`changes` are lines of a scene. `held` starts the peg in the hand at that pose."""
        scene = load_scene(self.write("scene.yaml", f"extends: {extends}\n{changes}"))
        setup = draw_setup(scene, 1, np.random.default_rng(0))
        setup.hole, setup.peg = self.hole[None], (held or peg or self.peg)[None]
        setup.holders.vector[0] = (holder or self.peg).vector
        setup.gain_error[:], setup.peg_mass[:], setup.force_bias[:] = 1, 0.25, 0
        for name, value in facts.items():
            getattr(setup, name)[:] = value
        in_hand = Pose.at(z=-0.046)
        if held:
            tool, setup.hand_width[:] = held @ in_hand.inverse(), 0.01998
        if tool:
            setup.joints = joints_for(arm_model(scene.arm), tool[None])
        world = World(scene, 0, engine, setup)
        if held:
            world.sim.cells.believe_peg_held(np.arange(1), in_hand[None])
        self.worlds.append(world)
        return world

    def wait(self, world, seconds, each_period=lambda: None):
        for _ in range(round(seconds * 20)):
            each_period()
            world.advance()

    def tree(self, world, root, nodes=(), **values):
        path = self.write("tree.yaml", f"trees:\n  Main:\n    {root}\n")
        values = {"hole": self.hole, "peg": self.peg} | values
        context = Workplace(world.cell)
        return load(
            path, [*NODES, *nodes], clock=lambda: world.time, context=context, values=values
        )

    def run(self, world, root, nodes=(), **values):
        """Runs a one-line YAML tree to its end, and returns it."""
        tree = self.tree(world, root, nodes, **values)
        while tree.tick_until_quiet() is Status.RUNNING:
            assert world.time < 60
            world.advance()
        return tree


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    for world in bench.worlds:
        world.close()


@pytest.fixture(params=["bullet", "mujoco"])
def engine(request):
    return request.param


@pytest.fixture
def pegwright(tmp_path):
    """Runs the command in an empty folder, with no display."""

    def run(*arguments):
        environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        command = [sys.executable, "-m", "pegwright", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return run


@pytest.fixture
def working_folder(tmp_path, monkeypatch):
    """An empty one. What is imported from it is forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())  # a plug-in's folder is added to it
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(getattr(module, "__spec__", "")):
            del sys.modules[name]


@pytest.fixture
def command(working_folder, capsys):
    """As `pegwright`, but in this process, which saves starting Python and its imports."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run
