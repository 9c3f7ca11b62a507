"""Controls that pick one branch."""

import enum
from collections.abc import Mapping

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from pegwright.trees.runtime.branch import Control
from pegwright.trees.runtime.node import FAILURE, RUNNING, SUCCESS
from pegwright.trees.script import values


class _Conditional(Control):
    child_counts = (2, 3)

    def _branch_for(self, answer: Status) -> Behaviour | None:
        if answer is FAILURE and len(self.children) == 3:
            return self.children[2]
        return self.children[1] if answer is SUCCESS else None


class IfThenElse(_Conditional):
    """Runs the second child if the first succeeds; otherwise runs the third, or fails."""

    def initialise(self) -> None:
        self._answer = RUNNING

    def update(self) -> Status:
        if self._answer is RUNNING:
            self._answer = self.tick_child(self.children[0])
        branch = self._branch_for(self._answer)
        return self._answer if branch is None else self.tick_child(branch)


class WhileDoElse(_Conditional):
    """An `IfThenElse` that asks its first child on every tick, and halts the other branch."""

    def update(self) -> Status:
        answer = self.tick_child(self.children[0])
        branch = self._branch_for(answer)
        if branch is None:
            return answer
        self.halt_children(but=branch)
        return self.tick_child(branch)


class _Switch(Control):
    variable: object | None
    """The key to compare with each case."""
    case_1: object | None
    case_2: object | None

    @classmethod
    def check_ports(cls, literals: Mapping[str, object]) -> None:
        if "variable" in literals:
            key = literals["variable"] or "key"
            raise ValueError(f"'variable' is fixed text here. To read a key, write {{{key}}}.")

    def update(self) -> Status:
        *branches, chosen = self.children
        for number, branch in enumerate(branches, start=1):
            if self._matches(self.variable, getattr(self, f"case_{number}")):
                chosen = branch
                break
        self.halt_children(but=chosen)
        return self.tick_child(chosen)

    def _matches(self, value: object, case: object) -> bool:
        if value is None or case is None:
            return False
        if value == case or (isinstance(value, enum.Enum) and value.name == case):
            return True
        enums = self.tree_blackboard.enums
        left, right = (enums.get(str(side), values.plain(side)) for side in (value, case))
        try:
            return left == right or values.compare("==", values.as_number(left), right, enums)
        except ValueError:
            return False


class Switch2(_Switch):
    """Runs the child of the first case that equals `variable`, or else the last child."""

    child_counts = (3, 3)


class Switch3(Switch2):
    """A `Switch2` with three cases."""

    child_counts = (4, 4)
    case_3: object | None


class Switch4(Switch3):
    """A `Switch2` with four cases."""

    child_counts = (5, 5)
    case_4: object | None


class Switch5(Switch4):
    """A `Switch2` with five cases."""

    child_counts = (6, 6)
    case_5: object | None


class Switch6(Switch5):
    """A `Switch2` with six cases."""

    child_counts = (7, 7)
    case_6: object | None
