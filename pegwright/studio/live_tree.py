"""Shows the tree in the terminal as it runs."""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour
from py_trees.visitors import VisitorBase
from rich.console import Console
from rich.live import Live
from rich.text import Text

from pegwright.errors import printable
from pegwright.sim.world import World
from pegwright.trees import Status, Tree

_MARKS = {
    Status.SUCCESS: ("✓", "green"),
    Status.FAILURE: ("✗", "red"),
    Status.RUNNING: ("▶", "bold yellow"),
    Status.INVALID: ("·", "dim"),
}
_STARTING = "Starting. The first run compiles the controller, which takes a few seconds."


class _LastResults(VisitorBase):
    """A finished node falls idle with its parent, but a person wants to see how it ended."""

    def __init__(self) -> None:
        super().__init__(full=False)
        self.of: dict[Behaviour, Status] = {}

    def run(self, behaviour: Behaviour) -> None:
        self.of[behaviour] = behaviour.status


class LiveTree:
    """A watcher. Where output is not a terminal, only the final state is printed."""

    def __init__(self, console: Console) -> None:
        self._live = Live(Text(_STARTING, "dim"), console=console, refresh_per_second=15)
        self._results = _LastResults()
        self._live.start(refresh=True)

    def __call__(self, tree: Tree, world: World) -> None:
        if tree.count == 0:
            tree.add_visitor(self._results)
        force = float(world.cell.wrench.force[2])
        heading = Text(f"{world.time:5.2f} s   vertical force {force:5.1f} N", "bold")
        self._live.update(Text("\n").join([heading, *self._lines(tree.root, "", "")]))

    def close(self) -> None:
        if not self._results.of:
            self._live.update(Text())
        self._live.stop()
        if self._results.of and not self._live.console.is_terminal:
            self._live.console.line()

    def _lines(self, node: Behaviour, branch: str, trunk: str) -> Iterator[Text]:
        status = self._results.of.get(node, Status.INVALID)
        if status is Status.RUNNING:
            status = node.status  # it may have been halted since
        mark, style = _MARKS[status]
        cause = f"  {node.feedback_message}" if status is Status.FAILURE else ""
        name = f"{mark} {printable(node.name)}"
        yield Text.assemble((branch, "dim"), (name, style), printable(cause.rstrip()))
        if any(child in self._results.of for child in node.children):
            for child in node.children:
                fork, rest = ("└ ", "  ") if child is node.children[-1] else ("├ ", "│ ")
                yield from self._lines(child, trunk + fork, trunk + rest)
