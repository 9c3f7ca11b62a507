from __future__ import annotations

import enum
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import pytest

from pegwright.errors import InputError
from pegwright.trees import Condition, InOut, NodeError, Status, Unit, parse_quantity, prepare

if TYPE_CHECKING:
    from collections.abc import Iterator


class Grip(enum.Enum):
    SOFT = 1
    FIRM = 2


class Kinds(Condition):
    grip: Grip = Grip.SOFT
    side: Literal["left", "right"] = "left"
    offsets: tuple[Annotated[float, Unit("m")], ...] = ()
    folder: Path | None = None
    seen: list[int] = []  # noqa: RUF012
    count: InOut[int] = 0
    shared: ClassVar[int] = 0
    _private: Iterator[int]

    def update(self):
        self.count += 1
        self.seen.append(1)
        return Status.SUCCESS


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("5 mm", "m", 0.005),
        ("9mm", "m", 0.009),
        ("1e-4", "m", 0.0001),
        (" -.5\u00a0cm ", "m", -0.005),
        ("180 deg", "rad", math.pi),
        ("90°", "rad", math.pi / 2),
        ("10 N", "N", 10),
        ("250 ms", "s", 0.25),
        ("250", "ms", 250),
        ("30 mm/s", "m/s", 0.03),
    ],
)
def test_quantities_are_converted_to_the_ports_unit(text, unit, expected):
    assert parse_quantity(text, unit) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5 N", "is a force, not a length"),
        ("5 furlongs", "is not a length"),
        ("1,5 mm", "Decimals take a point"),
        ("nan", "is not a length"),
        ("1e999", "is not a length"),
        ("", "is not a length"),
    ],
)
def test_what_is_no_length_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        parse_quantity(text, "m")


def test_outputs_reach_inputs_through_the_blackboard(tree_of, log):
    body = '<Sequence><Find point="{to}" height="{h}"/><Move to="{=}" distance="{h}"/></Sequence>'
    tree_of(body).tick()
    ((distance, _, to, _),) = log
    assert (distance, to.x, to.y) == (0.25, 1, 2)


def test_an_unconnected_output_writes_nothing(tree_of):
    tree = tree_of("<Find/>")
    assert (tree.tick_until_quiet(), dict(tree.blackboard)) == (Status.SUCCESS, {})


def test_an_input_reads_the_current_value(tree_of):
    tree = tree_of('<Above value="{x}" limit="2"/>')
    for value, status in [(3, Status.SUCCESS), (1.0, Status.FAILURE), ("2.5", Status.SUCCESS)]:
        tree.blackboard["x"] = value
        assert tree.tick_until_quiet() is status


def test_given_text_is_read_as_the_port_that_uses_it_would(tree_of):
    body = '<Move distance="{d}" to="{p}" label="{s}"/>'
    values = {"d": "5 mm", "p": "1 cm;0", "s": "007", "n": "007", "b": "false"}
    board = tree_of(body, values=values).blackboard
    assert (board["d"], board["p"].x, board["s"], board["n"]) == (0.005, 0.01, "007", 7)
    assert board["b"] is False
    with pytest.raises(InputError, match=r"key 'd'.*out of range"):
        tree_of(body, values={"d": "5"})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, r"t.xml:1: Move .* port 'distance' reads {d}, which has no value yet"),
        (
            {"d": -1.0},
            r"port 'distance' reads {d}: -1.0 is out of range. It must be > 0 and <= 1 m",
        ),
        ({"d": [1]}, r"\[1\] is not a number"),
    ],
)
def test_a_bad_value_on_the_blackboard_is_named(tree_of, values, message):
    with pytest.raises(NodeError, match=message):
        tree_of('<Move distance="{d}"/>', values=values).tick()


def test_an_optional_port_reads_an_unset_key_as_none(tree_of, log):
    tree_of('<Move to="{nowhere}"/>').tick()
    assert log[0][2] is None


def test_ports_can_be_enums_choices_lists_and_paths(tree_of):
    node = tree_of('<Kinds grip="FIRM" side="right" offsets="1 mm; 2" folder="a/b"/>', Kinds).root
    assert (node.grip, node.side) == (Grip.FIRM, "right")
    assert (node.offsets, node.folder) == ((0.001, 2.0), Path("a/b"))


def test_scripts_and_switches_know_enums(tree_of):
    body = """<Sequence><Script code="g := FIRM; next := SOFT + 1"/><Kinds grip="{g}"/>
        <ScriptCondition code="given == SOFT &amp;&amp; next == FIRM"/>
        <Switch2 variable="{g}" case_1="SOFT" case_2="FIRM">
        <AlwaysFailure/><AlwaysSuccess/><AlwaysFailure/></Switch2></Sequence>"""
    tree = tree_of(body, Kinds, Grip, values={"given": Grip.SOFT})
    assert tree.tick_until_quiet() is Status.SUCCESS
    assert tree.root.children[1].grip is Grip.FIRM


def test_a_choice_that_is_also_a_keys_name_draws_no_warning(xml):
    assert prepare(xml('<Kinds side="left" count="{left}"/>'), [Kinds]).warnings == []


def test_a_name_that_two_enums_disagree_on_is_unknown_to_scripts(xml, errors):
    (error,) = errors(
        xml('<Script code="g := SOFT + FIRM"/>'), Grip, enum.Enum("Bed", "FIRM"), strict=True
    )
    assert "nothing writes the key 'FIRM'" in error


def test_a_port_can_be_read_and_written(tree_of):
    tree = tree_of('<Kinds count="{n}"/>', Kinds, values={"n": 4})
    tree.tick()
    assert tree.blackboard["n"] == 5


@pytest.mark.parametrize(("body", "expected"), [("<Kinds/>", [1]), ('<Kinds seen="7"/>', [7, 1])])
def test_a_node_that_changes_a_list_changes_only_its_own(tree_of, body, expected):
    tree = tree_of(body, Kinds)
    tree.tick()
    tree.reset()
    tree.tick()
    assert tree.root.seen == expected


def test_ports_are_inherited_and_defaults_can_be_replaced():
    class Firm(Kinds):
        grip = Grip.FIRM
        extra: int = 3

    assert list(Firm.declared_ports) == [*Kinds.declared_ports, "extra"]
    assert "shared" not in Firm.declared_ports
    assert (Firm().grip, Kinds().grip) == (Grip.FIRM, Grip.SOFT)


@pytest.mark.parametrize("name", ["name", "status", "id", "parent", "children", "update", "clock"])
def test_a_port_cannot_take_a_name_that_nodes_use(name):
    with pytest.raises(TypeError, match=f"cannot have a port called '{name}'"):
        type("Clash", (Condition,), {"__annotations__": {name: str}})


def test_a_float_port_without_bounds_still_refuses_nan(tree_of):
    class Gain(Condition):
        gain: float

        def update(self):
            return Status.SUCCESS if self.gain else Status.FAILURE

    tree = tree_of('<Gain gain="{g}"/>', Gain, values={"g": 1.0})
    tree.blackboard["g"] = math.nan
    with pytest.raises(NodeError, match=r"port 'gain' reads {g}"):
        tree.tick()
