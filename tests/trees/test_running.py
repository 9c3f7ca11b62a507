import gc
import weakref
from collections import deque

import py_trees
import pytest

from pegwright.trees import Action, Condition, NodeError, Status, prepare


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def seconds_to_finish(tree, clock):
    """Ticks at 20 Hz of simulated time."""
    while tree.tick_until_quiet() is Status.RUNNING and clock.now < 10:
        clock.now += 0.05
    return clock.now


@pytest.mark.parametrize(
    ("body", "seconds", "status"),
    [
        ('<Sleep msec="800"/>', 0.8, Status.SUCCESS),
        ('<Sleep msec="2 s"/>', 2.0, Status.SUCCESS),
        ('<Sleep msec="0"/>', 0.0, Status.SUCCESS),
        ('<Delay delay_msec="300"><AlwaysFailure/></Delay>', 0.3, Status.FAILURE),
        ('<Timeout msec="500"><Sleep msec="900"/></Timeout>', 0.5, Status.FAILURE),
        ('<Timeout msec="900"><Sleep msec="500"/></Timeout>', 0.5, Status.SUCCESS),
        ('<Timeout msec="0"><Sleep msec="500"/></Timeout>', 0.5, Status.SUCCESS),
        ('<Repeat num_cycles="3"><Sleep msec="100"/></Repeat>', 0.3, Status.SUCCESS),
    ],
)
def test_timers_follow_the_trees_clock(tree_of, body, seconds, status):
    clock = Clock()
    tree = tree_of(body, clock=clock)
    assert seconds_to_finish(tree, clock) == pytest.approx(seconds)
    assert tree.root.status is status


def test_a_timeout_halts_its_child(tree_of, log):
    clock = Clock()
    seconds_to_finish(
        tree_of('<Timeout msec="100"><Work ticks="99"/></Timeout>', clock=clock), clock
    )
    assert log == ["Work starts", "Work ends INVALID"]


def test_one_tick_is_one_pass_but_wake_ups_can_be_followed(tree_of):
    tree = tree_of('<Repeat num_cycles="5"><Script code="n += 1"/></Repeat>', values={"n": 0})
    tree.tick()
    assert (tree.root.status, tree.blackboard["n"]) == (Status.RUNNING, 1)
    assert (tree.tick_until_quiet(), tree.blackboard["n"]) == (Status.SUCCESS, 5)


def test_following_wake_ups_has_a_bound(tree_of):
    tree = tree_of('<Repeat num_cycles="-1"><Script code="n += 1"/></Repeat>', values={"n": 0})
    assert (tree.tick_until_quiet(most_ticks=7), tree.blackboard["n"]) == (Status.RUNNING, 7)


def test_a_running_leaf_asks_for_no_extra_tick(tree_of):
    tree = tree_of('<Work ticks="9"/>')
    tree.tick_until_quiet()
    assert tree.count == 1


def test_clean_up_runs_once_for_each_run(tree_of, log):
    tree = tree_of('<Sequence><Work name="a" ticks="0"/><Work name="b"/></Sequence>')
    tree.tick()
    tree.halt()
    tree.halt()
    tree.close()
    tree.close()
    assert log == ["a starts", "a ends SUCCESS", "b starts", "b ends INVALID"]


def test_a_halted_leaf_can_tell_that_its_successor_has_the_arm(tree_of, log):
    class Drive(Action):
        resource = "arm"

        def update(self):
            return Status.RUNNING

        def terminate(self, new_status):
            log.append((self.name, self.superseded))

    body = '<ReactiveFallback><Drive name="new" _while="go"/><Drive name="old"/></ReactiveFallback>'
    tree = tree_of(body, Drive, values={"go": False})
    tree.tick()
    tree.blackboard["go"] = True
    tree.tick()
    tree.halt()
    assert log == [("old", True), ("new", False)]


def test_a_halt_keeps_memory_and_a_reset_does_not(tree_of, log):
    body = """<Sequence><RunOnce><Work name="once" ticks="0"/></RunOnce>
        <Script code="n += 1; other := 1"/><Sleep msec="1e9"/></Sequence>"""
    tree = tree_of(body, values={"n": 0})
    tree.tick()
    tree.halt()
    tree.tick()
    assert (log.count("once starts"), tree.blackboard["n"]) == (1, 2)
    tree.reset()
    assert (dict(tree.blackboard), tree.root.status) == ({"n": 0}, Status.INVALID)
    tree.tick()
    assert (log.count("once starts"), tree.blackboard["n"]) == (2, 1)


@pytest.mark.parametrize("base", [Action, py_trees.behaviour.Behaviour])
@pytest.mark.parametrize("hook", ["initialise", "update"])
def test_an_exception_halts_every_running_leaf_and_names_its_source(tree_of, log, base, hook):
    class Broken(base):
        def update(self):
            return Status.RUNNING

        def terminate(self, new_status):
            log.append("Broken ends")

    setattr(Broken, hook, lambda self: 1 / 0)
    tree = tree_of('<Parallel><Work ticks="9"/>\n<Broken name="b"/></Parallel>', Broken)
    with pytest.raises(NodeError, match=r"^t.xml:2: Broken 'b' raised ZeroDivisionError") as caught:
        tree.tick()
    tree.close()
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert log == ["Work starts", "Work ends INVALID", "Broken ends"]


def test_a_failing_clean_up_does_not_spare_the_other_leaves(tree_of, log):
    class Stubborn(Action):
        def update(self):
            return Status.RUNNING

        def terminate(self, new_status):
            log.append("refused")
            raise OSError("stuck")

    tree = tree_of("<Parallel><Stubborn/><Work/></Parallel>", Stubborn)
    tree.tick()
    with pytest.raises(NodeError, match="Stubborn raised OSError: stuck"):
        tree.halt()
    assert log == ["Work starts", "refused", "Work ends INVALID"]
    assert tree.root.status is Status.INVALID


def test_ctrl_c_halts_the_tree(tree_of, log):
    class Interrupted(Action):
        def update(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tree_of("<Parallel><Work/><Interrupted/></Parallel>", Interrupted).tick()
    assert log[-1] == "Work ends INVALID"


@pytest.mark.parametrize(
    ("base", "result", "message"),
    [
        (Action, None, "returned None, which is not a Status"),
        (Condition, True, "returned True, which is not a Status"),
        (Condition, Status.RUNNING, "a Condition cannot return RUNNING"),
        (py_trees.behaviour.Behaviour, None, "must return Status.SUCCESS"),
    ],
)
def test_a_wrong_result_is_an_error(tree_of, base, result, message):
    sloppy = type("Sloppy", (base,), {"update": lambda self: result})
    with pytest.raises(NodeError, match=message):
        tree_of("<Sloppy/>", sloppy).tick()


def test_a_thousand_trees_neither_mix_nor_leak(xml, toys):
    body = '<Sequence><Script code="n += 1"/><LoopInt queue="{q}"><Work/></LoopInt></Sequence>'
    plan = prepare(xml(body), toys)
    shared_queue = deque([1, 2])
    trees = [plan.build(context=[], values={"n": n, "q": shared_queue}) for n in range(1000)]
    for tree in trees:
        tree.tick()
    assert [tree.blackboard["n"] for tree in trees] == list(range(1, 1001))
    assert all(list(tree.blackboard["q"]) == [2] for tree in trees)
    roots = [weakref.ref(tree.root) for tree in trees]
    del trees, tree
    gc.collect()
    assert not any(root() for root in roots)
    assert not py_trees.blackboard.Blackboard.storage


def test_a_loop_leaves_a_list_on_the_blackboard_whole(tree_of):
    body = '<LoopDouble queue="{q}" value="{v}"><Script code="sum += v"/></LoopDouble>'
    tree = tree_of(body, values={"q": [0.5, 2], "sum": 0.0})
    for _ in range(3):
        tree.tick()
    assert tree.root.status is Status.SUCCESS
    assert (tree.blackboard["sum"], tree.blackboard["q"]) == (2.5, [0.5, 2])


def test_a_closed_tree_cannot_be_ticked(tree_of):
    with tree_of("<AlwaysSuccess/>") as tree:
        pass
    with pytest.raises(RuntimeError, match="closed"):
        tree.tick()
