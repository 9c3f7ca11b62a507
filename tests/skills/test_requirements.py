"""The conditions that a skill declares for before, during and after."""

import pytest

from pegwright.skills import Skill
from pegwright.trees import NodeError, Status
from pegwright.trees.catalogue import NodeType
from pegwright.trees.export.reference import write_listing, write_markdown


class Rise(Skill):
    """Goes up for four periods."""

    ready: bool = True
    steady_until: float = 9.0
    arrives: bool = True

    @Skill.after("short")
    def has_arrived(self):
        return self.arrives

    @Skill.before("not ready")
    def is_ready(self):
        """All is ready."""
        return self.ready and self.clock() == 0

    @Skill.during("shaky")
    def is_steady(self):
        return self.clock() < self.steady_until

    def run(self):
        for _ in range(4):
            self.cell.move_by(z=0.001)
            yield


def ending(bench, skill, ports):
    world = bench.world("mujoco")
    tree = bench.run(world, f'{skill.__name__}: {{cause: "{{why}}", {ports}}}', [skill])
    assert not world.cell.batch.command.motion.any()
    return tree.root.status, tree.blackboard.get("why"), world.time


@pytest.mark.parametrize(
    ("ports", "expected"),
    [
        ("", (Status.SUCCESS, None, 0.2)),
        ("ready: false", (Status.FAILURE, "not ready", 0.0)),
        ("steady_until: 0", (Status.FAILURE, "shaky", 0.0)),
        ("steady_until: 0.07", (Status.FAILURE, "shaky", 0.1)),
        ("arrives: false", (Status.FAILURE, "short", 0.2)),
        ("arrives: false, timeout: 0.1", (Status.FAILURE, "timed out", 0.1)),
    ],
)
def test_a_false_condition_fails_the_skill_at_its_moment_with_its_cause(bench, ports, expected):
    assert ending(bench, Rise, ports) == expected


def test_a_subclass_inherits_conditions_and_may_answer_or_mark_them_anew(bench):
    class Picky(Rise):
        def has_arrived(self):
            return False

        @Skill.before("wobbly")
        def is_steady(self):
            return self.clock() == 0

    assert ending(bench, Picky, "") == (Status.FAILURE, "short", 0.2)
    assert ending(bench, Picky, "ready: false")[1] == "not ready"


def test_a_condition_that_returns_nothing_is_a_bug_and_no_failure(bench):
    class Forgetful(Rise):
        def is_ready(self):
            pass

    with pytest.raises(NodeError, match=r"is_ready\(\) must return True or False"):
        ending(bench, Forgetful, "")


def test_a_condition_without_a_cause_is_refused():
    with pytest.raises(TypeError, match=r'@Skill.before\("dropped"\)'):
        Skill.before(lambda self: True)


@pytest.mark.parametrize("write", [write_listing, write_markdown])
def test_the_node_reference_lists_conditions_in_their_order(write):
    lines = [line.strip(" -") for line in write([NodeType.of(Rise)]).splitlines()]
    assert [line for line in lines if "If not" in line] == [
        'Before: All is ready. If not, it fails with "not ready".',
        'During: is steady. If not, it fails with "shaky".',
        'After: has arrived. If not, it fails with "short".',
    ]
