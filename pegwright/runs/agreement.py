"""Compares the peg-state conditions with the truth, tick by tick."""

from collections import Counter

import numpy as np

from pegwright.cell.command import RATE
from pegwright.cell.parts import MM
from pegwright.sim.world import World
from pegwright.skills import PegAligned, PegHeld, PegInserted, PegLifted, Workplace
from pegwright.trees import Status, Tree

CONDITIONS = ("PegHeld", "PegLifted", "PegAligned", "PegInserted")
_GRACE = round(0.2 * RATE)  # periods on either side of a change in the truth


class Agreement:
    """A watcher for trees that keep the hole's pose under the key `hole`."""

    def __init__(self) -> None:
        self._episodes: list[list[tuple[list[bool], list[bool]]]] = []

    def __call__(self, tree: Tree, world: World) -> None:
        if tree.count == 0:
            self._episodes.append([])
        elif (hole := tree.blackboard.get("hole")) is not None:
            conditions = PegHeld(), PegLifted(), PegAligned(hole=hole), PegInserted(hole=hole)
            for condition in conditions:
                condition.context = Workplace(world.cell)
            said = [condition.update() is Status.SUCCESS for condition in conditions]
            self._episodes[-1].append((said, _truth(world)))

    def counts(self) -> dict[str, Counter[tuple[bool, bool]]]:
        """For each condition, how many ticks had each pair of its answer and the truth."""
        counts: dict[str, Counter[tuple[bool, bool]]] = {name: Counter() for name in CONDITIONS}
        for ticks in self._episodes:
            for index, (said, true) in enumerate(ticks):
                nearby = ticks[max(0, index - _GRACE) : index + _GRACE + 1]
                for k, name in enumerate(CONDITIONS):
                    if all(other[k] == true[k] for _, other in nearby):
                        counts[name][said[k], true[k]] += 1
        return counts


def _truth(world: World) -> list[bool]:
    """The conditions' definitions at their default ports, on the engine's state."""
    state, part = world.snapshot(), world.scene.part
    error = state.peg - state.hole
    held = not world.referee.let_go and abs(state.hand_width - part.handle[1]) < 0.3 * MM
    in_line = np.hypot(*error[:2]) <= 1.5 * MM and np.abs(error[3:]).max() <= 0.025
    aligned = held and in_line and error[2] <= 25 * MM
    lifted = held and state.peg.position[2] >= 15 * MM
    return [bool(value) for value in (held, lifted, aligned, world.referee.seated)]
