"""A copy of a tree file with new values in it, which runs from its own folder."""

import os
from collections.abc import Sequence
from pathlib import Path

from pegwright.runs.tuning.knobs import Knob
from pegwright.trees import Plan
from pegwright.trees.converting import convert
from pegwright.trees.files.model import Element
from pegwright.trees.files.reading import format_of, shipped_trees
from pegwright.trees.files.xml_reader import read_xml
from pegwright.trees.files.xml_writer import write_xml
from pegwright.trees.files.yaml_writer import write_yaml
from pegwright.trees.mistakes import Report


class TunedCopy:
    """Reads the files at once, so that what would stop the writing shows before the search."""

    def __init__(self, plan: Plan, knobs: Sequence[Knob], target: Path) -> None:
        self._write = write_xml if format_of(target) == "xml" else write_yaml
        self._knobs = knobs
        source, *included = map(Path, plan.files)
        self._root = root = _with_comments(source)
        if all(knob.node.element.file == plan.files[0] for knob in knobs):
            for include in root.tagged("include"):
                include.attributes["path"] = _moved(include.attributes["path"], source, target)
        else:
            # The tuned trees of an included file must come along, and the file cannot stay too.
            root.attributes.setdefault("main_tree_to_execute", plan.name)
            root.children += [part for path in included for part in _with_comments(path).children]
            root.children = [child for child in root.children if child.tag != "include"]
        trees = root.tagged("BehaviorTree")
        named = {tree.attributes.get("ID", plan.name): tree for tree in reversed(trees)}
        named[plan.name].attributes["ID"] = plan.name
        self._nodes = [list(named[knob.tree].children[0].walk())[knob.place] for knob in knobs]
        self._write(root)

    def text(self, values: Sequence[str], comment: str) -> str:
        """With a value for each knob, or with none for an unchanged copy."""
        for node, knob, value in zip(self._nodes, self._knobs, values, strict=False):
            node.attributes[knob.port.name] = value
        comments = (*self._root.comments, comment)
        return self._write(self._root.model_copy(update={"comments": comments}))


def _with_comments(path: Path) -> Element:
    return read_xml(convert(path, "xml"), str(path), Report())


def _moved(written: str, source: Path, target: Path) -> str:
    """An include's path as seen from the target. A shipped tree goes by its name."""
    shipped = {path.resolve(): name for name, path in shipped_trees().items()}
    if written.strip() in shipped.values():
        return written
    path = (source.parent / written.strip().replace("\\", "/")).resolve()
    return shipped.get(path) or Path(os.path.relpath(path, target.resolve().parent)).as_posix()
