"""Loaded nodes are py_trees behaviours, and py_trees behaviours can be loaded."""

from typing import ClassVar

import py_trees
from py_trees.ports import BehaviourWithPorts, PortInformation

from pegwright.trees import Control, Decorator, Status


def test_py_trees_displays_show_symbols_and_statuses(tree_of):
    tree = tree_of(
        """<Sequence name="job"><Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback>
        <Parallel><Inverter><Work/></Inverter></Parallel></Sequence>"""
    )
    tree.tick()
    text = py_trees.display.xhtml_tree(tree.root) + py_trees.display.ascii_tree(tree.root)
    for line in ("{-} job", "{o} Fallback", "/_/ Parallel", "-^- Inverter", "--> "):
        assert line in text
    assert tree.tip().name == "Work"
    assert len(py_trees.display.dot_tree(tree.root).get_edges()) == 6


def test_visitors_see_what_was_ticked_and_handlers_run(tree_of):
    tree = tree_of("<Sequence><AlwaysSuccess/><Work/><AlwaysFailure/></Sequence>")
    snapshot, seen = py_trees.visitors.SnapshotVisitor(), []
    everything = py_trees.visitors.VisitorBase(full=True)
    everything.run = lambda node: seen.append(node.name)
    tree.visitors += [snapshot, everything]
    tree.add_post_tick_handler(lambda tree: seen.append("after"))
    tree.tick()
    names = {node.id: node.name for node in tree.root.iterate()}
    assert [(names[key], status.name) for key, status in snapshot.visited.items()] == [
        ("AlwaysSuccess", "SUCCESS"),
        ("Work", "RUNNING"),
        ("Sequence", "RUNNING"),
    ]
    assert seen == ["AlwaysSuccess", "Work", "AlwaysFailure", "Sequence", "after"]


def test_a_new_run_shows_none_of_the_last_runs_results(tree_of):
    body = '<Sequence><Above value="{x}"/><Inverter><AlwaysFailure/></Inverter></Sequence>'
    tree = tree_of(body, values={"x": 1})
    tree.tick()
    tree.blackboard["x"] = -1
    tree.tick()
    assert [node.status.name for node in tree.root.iterate()] == [
        *("FAILURE", "INVALID", "INVALID", "FAILURE")
    ]


def test_a_loaded_tree_can_be_a_branch_of_a_hand_built_one(tree_of, log):
    loaded = tree_of('<Sequence><Work ticks="9"/></Sequence>')
    alarm = py_trees.behaviours.StatusQueue("alarm", [Status.FAILURE], eventually=Status.SUCCESS)
    outer = py_trees.trees.BehaviourTree(
        py_trees.composites.Selector("outer", memory=False, children=[alarm, loaded.root])
    )
    outer.setup()
    outer.tick()
    assert (outer.root.status, outer.tip().name) == (Status.RUNNING, "Work")
    outer.tick()
    assert outer.root.status is Status.SUCCESS
    assert log == ["Work starts", "Work ends INVALID"]


def test_py_trees_can_graft_onto_and_prune_a_loaded_tree(tree_of):
    tree = tree_of("<Sequence><AlwaysSuccess/></Sequence>")
    graft = py_trees.behaviours.Failure(name="graft")
    tree.insert_subtree(graft, tree.root.id, 1)
    assert tree.tick_until_quiet() is Status.FAILURE
    tree.prune_subtree(graft.id)
    assert tree.tick_until_quiet() is Status.SUCCESS


def test_a_plain_behaviour_is_set_up_once_shut_down_and_forgotten(tree_of, log):
    class Plain(py_trees.behaviour.Behaviour):
        def setup(self, **keywords):
            self.attach_blackboard_client()
            log.append("setup")

        def update(self):
            return Status.SUCCESS

        def shutdown(self):
            log.append("shutdown")

    clients = len(py_trees.blackboard.Blackboard.clients)
    with tree_of("<Sequence><Plain/></Sequence>", Plain) as tree:
        tree.tick()
        tree.tick()
        assert type(tree.root.children[0]) is Plain
    assert log == ["setup", "shutdown"]
    assert len(py_trees.blackboard.Blackboard.clients) == clients


class Scale(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {
        "number": PortInformation(float),
        "factor": PortInformation(float, default_value=2.0),
    }
    OUTPUT_PORTS: ClassVar = {"result": PortInformation(float)}

    def update(self):
        self._set_output("result", self.get_input("number") * self.get_input("factor"))
        return Status.SUCCESS


def test_py_trees_ports_use_the_trees_own_blackboard(tree_of):
    body = """<Sequence><Scale number="{x}" result="{y}"/>
        <Scale number="{y}" factor="10" result="{z}"/><Scale number="1"/></Sequence>"""
    tree = tree_of(body, Scale, values={"x": 3})
    tree.tick()
    assert tree.blackboard["z"] == 60
    assert not py_trees.blackboard.Blackboard.storage


def test_py_trees_ports_are_checked(xml, errors):
    assert "Scale needs the port 'number'" in errors(xml("<Scale/>"), Scale)[0]


class Race(Control):
    def update(self):
        for child in self.children:
            if (status := self.tick_child(child)) is not Status.RUNNING:
                return status
        return Status.RUNNING


class Count(Decorator):
    step: int = 1

    def update(self):
        self.context.append(self.step)
        return self.tick_child(self.child)


def test_users_can_add_controls_and_decorators(tree_of, log):
    body = """<Race><Work name="slow" ticks="5"/>
        <Count step="7"><Work name="fast" ticks="0" fails="true"/></Count></Race>"""
    assert tree_of(body, Race, Count).tick_until_quiet() is Status.FAILURE
    assert log == ["slow starts", 7, "fast starts", "fast ends FAILURE", "slow ends INVALID"]


def test_nodes_can_be_put_together_by_hand(toys):
    above = toys[1](value=1.0, limit=2.0)
    race = Race("race", [py_trees.behaviours.Running(name="wait"), above])
    race.tick_once()
    assert [node.status.name for node in race.iterate()] == ["INVALID", "FAILURE", "FAILURE"]
