"""A few toy nodes, and short ways to write trees that use them."""

import textwrap
from dataclasses import dataclass
from typing import Annotated, ClassVar

import pytest
from annotated_types import Gt, Le

from pegwright.trees import (
    Action,
    Condition,
    Out,
    Status,
    TreeError,
    Unit,
    load,
    parse_quantity,
    prepare,
)

Metres = Annotated[float, Unit("m")]


@dataclass
class Point:
    x: float
    y: float

    @classmethod
    def from_text(cls, text):
        if text.count(";") != 1:
            raise ValueError(f"{text!r} is not a point. Write x;y")
        return cls(*(parse_quantity(part, "m") for part in text.split(";")))


class Work(Action):
    """Runs for some ticks, and logs its life."""

    resource: ClassVar[str | None] = "arm"

    ticks: int = 1
    """How many updates return RUNNING."""
    fails: bool = False

    def initialise(self):
        self._step = 0  # a name that the base classes must leave free
        self.context.append(f"{self.name} starts")

    def update(self):
        self._step += 1
        if self._step <= self.ticks:
            return Status.RUNNING
        return Status.FAILURE if self.fails else Status.SUCCESS

    def terminate(self, new_status):
        self.context.append(f"{self.name} ends {new_status.name}")


class Above(Condition):
    """Succeeds while `value` exceeds `limit`."""

    value: float
    limit: float = 0.0

    def update(self):
        return Status.SUCCESS if self.value > self.limit else Status.FAILURE


class Move(Condition):
    """Logs its ports."""

    distance: Annotated[Metres, Gt(0), Le(1)] = 0.01
    """How far | to go."""
    turn: Annotated[float, Unit("rad")] = 0.0
    to: Point | None = None
    label: str = ""

    def update(self):
        self.context.append((self.distance, self.turn, self.to, self.label))
        return Status.SUCCESS


class Find(Condition):
    """Writes its outputs."""

    point: Out[Point]
    height: Out[Metres]

    def update(self):
        self.point, self.height = Point(1, 2), 0.25
        return Status.SUCCESS


@pytest.fixture
def toys():
    return [Work, Above, Move, Find]


@pytest.fixture
def log():
    return []


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a fresh working directory, so that messages have short paths."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def xml(write):
    """Writes t.xml. The main tree's `body` starts on line 1."""

    def xml(body, **subtrees):
        trees = {"Main": body, **subtrees}
        inner = "".join(f'<BehaviorTree ID="{k}">{v}</BehaviorTree>\n' for k, v in trees.items())
        return write("t.xml", f'<root BTCPP_format="4" main_tree_to_execute="Main">{inner}</root>')

    return xml


@pytest.fixture
def tree_of(xml, toys, log):
    def tree_of(body, *nodes, **options):
        return load(xml(body), [*toys, *nodes], context=log, **options)

    return tree_of


@pytest.fixture
def errors(toys):
    """The messages with which a file is refused."""

    def errors(path, *nodes, **options):
        with pytest.raises(TreeError) as caught:
            prepare(path, [*toys, *nodes], **options)
        return [str(mistake) for mistake in caught.value.mistakes if not mistake.is_warning]

    return errors


@pytest.fixture
def warnings(toys):
    return lambda path, **options: [str(w) for w in prepare(path, toys, **options).warnings]
