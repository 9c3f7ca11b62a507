"""A driver for a torque-controlled arm. A stand-in with no contacts takes the hardware's place."""

import numpy as np

from pegwright.cell.cell import Cell
from pegwright.cell.command import PERIOD
from pegwright.cell.control_loop import ControlLoop
from pegwright.cell.dynamics import arm_model, evaluate
from pegwright.cell.panda import GRAVITY, HAND_CENTRE, HAND_MASS, HAND_OPENING
from pegwright.runs import check_driver
from pegwright.sim.scene_file import load_scene
from pegwright.skills import NODES, Workplace
from pegwright.trees import Status, load

SCENE = load_scene("paper")  # for its arm and its part


class StandIn:
    """Replace the body of each method by a call to your robot."""

    rate = 500

    def __init__(self):
        self.model, self.rng = arm_model(SCENE.arm), np.random.default_rng(0)
        self.angles, self.speeds = SCENE.arm.home, 0 * SCENE.arm.home
        self.width, self.opening = HAND_OPENING, 0.0

    def read_joints(self):
        return self.rng.normal([self.angles], 1e-5), np.array([self.speeds])

    def read_hand(self):
        return np.array([self.width])

    def read_wrench(self):
        weight = -HAND_MASS * GRAVITY * self.model.frames[-1, 2] * (1, -1, -1)
        return self.rng.normal([[*weight, *np.cross(HAND_CENTRE, weight)]], 0.01)

    def drive_fingers(self, speeds):
        self.opening = 2 * speeds[0]

    def step(self, torques):
        evaluate(self.model, self.angles, self.speeds)
        gain = np.linalg.solve(self.model.mass_matrix, torques[0] - self.model.bias)
        self.speeds += gain / self.rate
        self.angles += self.speeds / self.rate
        self.width += self.opening / self.rate

    def brake(self):
        self.speeds[:] = 0


class FixedPlaces:
    """A tracker for parts in fixtures."""

    deviation = np.array([0.0002, 0.0002, 0.002])

    def read(self, part):
        return SCENE.part.standing(part, 0.5, 0.1 if part == "hole" else -0.1, 0)


class MyDriver:
    def __init__(self):
        robot = StandIn()
        self.loop = ControlLoop(robot, SCENE.arm, SCENE.kit)
        self.loop.start(np.arange(1), robot.read_joints()[0], robot.read_hand())
        self.cell, self.time = Cell(self.loop.cells, tracker=FixedPlaces()), 0.0

    def advance(self):
        self.loop.advance()
        self.time += PERIOD

    def close(self):
        pass


if __name__ == "__main__":
    check_driver(MyDriver)
    driver = MyDriver()
    with load("locate", NODES, clock=lambda: driver.time, context=Workplace(driver.cell)) as tree:
        while tree.tick_until_quiet() is Status.RUNNING:
            driver.advance()
        print(tree.root.status.name, tree.blackboard["pose"])
