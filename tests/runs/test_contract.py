"""Every shipped skill keeps the contract, and the checker catches those that do not."""

import itertools

import pytest

from pegwright.errors import InputError
from pegwright.runs import ContractError, check_skill
from pegwright.skills import NODES, ChoosePart, Failed, Metres, Pose, Skill
from pegwright.trees import InOut, Out, Status

# ChoosePart is over at once and moves nothing, so there is nothing to halt.
SKILLS = [cls for cls in NODES if issubclass(cls, Skill) and cls is not ChoosePart]
# Required ports that the checker does not fill, by name or else by type.
REQUIRED = {"model": "align", Pose: "0.5; 0; 0.15"}
SOMETHING_TO_DO = {
    "Align": {"hover": 0.04},
    "MoveToContact": {"z": -0.04},
    "MoveBy": {"z": 0.05},
    "OpenHand": {"width": 0.03},
}


def check(skill, ports=None, **options):
    return check_skill(skill, ports, **{"engine": "mujoco", "seconds": 0.5} | options)


@pytest.mark.parametrize("skill", SKILLS, ids=lambda cls: cls.__name__)
def test_every_shipped_skill_keeps_the_contract(skill):
    ports = {
        name: REQUIRED.get(name) or REQUIRED[port.type.base]
        for name, port in skill.declared_ports.items()
        if port.is_required and name not in ("hole", "peg")
    }
    start = "home" if skill.__name__ in ("Pick", "CloseHand") else "holding"
    outcome = check(skill, ports | SOMETHING_TO_DO.get(skill.__name__, {}), start=start)
    assert outcome.seconds > 0


class Press(Skill):
    def run(self):
        while True:
            self.cell.move_by(z=-0.003)
            yield


class ForgetsToStop(Press):
    def terminate(self, new_status):
        pass


class KeepsPushing(Press):
    def terminate(self, new_status):
        self.cell.move_by()


class StaysSoft(Press):
    def terminate(self, new_status):
        super().terminate(new_status)
        self.cell.set_stiffness(100, 5)


class LetsGo(Press):
    def run(self):
        try:
            yield from super().run()
        finally:
            self.cell.set_hand(0.08)


class RefusesToEnd(Press):
    def run(self):
        try:
            yield from super().run()
        except GeneratorExit:
            yield


class IgnoresTheClock(Press):
    def update(self):
        return Status.RUNNING


class GivesNoCause(Press):
    def update(self):
        return Status.FAILURE if self.clock() > self.timeout - 0.001 else Status.RUNNING


class NeverYields(Skill):
    def run(self):
        while self.cell.wrench.force[2] < 5:
            self.cell.move_by(z=-0.001)
        yield


class UsesUpItsPort(Skill):
    steps: int = 4

    def run(self):
        while self.steps:
            self.steps -= 1
            yield


class TidiesOnlyOnSuccess(Skill):
    _busy = False

    def run(self):
        if self._busy:
            raise Failed("busy")
        self._busy = True
        yield
        self._busy = False


class AddsToItsOutput(Skill):
    total: Out[int]
    _total = 0

    def run(self):
        yield
        self.total = self._total = self._total + 1


class SharesACounter(Skill):
    _counter = itertools.count()

    def run(self):
        self.cell.move_by(z=next(self._counter) * 1e-5)
        yield


@pytest.mark.parametrize(
    ("skill", "rule", "evidence"),
    [
        (ForgetsToStop, "halt safely", "a motion is still commanded"),
        (StaysSoft, "halt safely", "stiffness stays"),
        (LetsGo, "halt safely", "let go of the peg"),
        (RefusesToEnd, "halt safely", "generator ignored GeneratorExit"),
        (IgnoresTheClock, "time out", "still runs after its timeout of 0.25 s"),
        (GivesNoCause, "time out", "no cause"),
        (UsesUpItsPort, "restart clean", "SUCCESS at 0 s against SUCCESS at 0.2 s"),
        (TidiesOnlyOnSuccess, "restart clean", r"after a halt at 0 s.*FAILURE \(busy\)"),
        (AddsToItsOutput, "restart clean", "'total' is 2 against 1"),
        (SharesACounter, "restart clean", "two new nodes in the same cell differ"),
    ],
)
def test_a_skill_that_breaks_a_rule_is_caught(skill, rule, evidence):
    with pytest.raises(ContractError, match=evidence) as caught:
        check(skill, start="holding")
    assert str(caught.value).startswith(f"{skill.__name__} does not {rule}: ")
    assert caught.value.rule == rule


def test_a_push_that_outlasts_the_skill_is_felt():
    assert check(Press, start="above_block").status == "RUNNING"
    with pytest.raises(ContractError, match="still pushes with"):
        check(KeepsPushing, start="above_block")


def test_a_loop_without_a_yield_is_caught_and_does_not_hang():
    with pytest.raises(ContractError, match=r"does not time out.*yield"):
        check(NeverYields, patience=0.1)


def test_what_a_skill_keeps_on_the_blackboard_is_no_leak():
    class Count(Skill):
        count: InOut[int]

        def run(self):
            yield
            self.count += 1

    assert check(Count, {"count": "4"}).outputs == {"count": 5}


class Needy(Skill):
    depth: Metres

    def run(self):
        raise Failed("dropped")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"skill": Needy}, "needs its port 'depth'"),
        ({"skill": Needy, "ports": {"dept": 1}}, "Did you mean 'depth'"),
        ({"skill": Needy, "ports": {"depth": "2 N"}}, "port 'depth': '2 N' is a force"),
        ({"skill": Needy, "ports": {"depth": 1}}, r"fails at once \(dropped\)"),
        ({"skill": Press()}, "Give the class itself"),
        ({"skill": Skill}, r"until it defines run\(\)"),
        ({"skill": Press, "start": "held"}, "home, above_block, holding"),
        ({"skill": Press, "seconds": float("nan")}, "seconds must be"),
    ],
)
def test_a_check_that_could_show_nothing_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        check(**arguments)
