"""Reads the YAML spelling of a tree file."""

from pegwright.errors import quoted, suggest
from pegwright.trees.files.model import MAIN, Element
from pegwright.trees.files.yaml_values import Value, read_values
from pegwright.trees.limits import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY
from pegwright.trees.mistakes import Report

SECTIONS = ("main", "include", "trees", "models", "attributes")
TEXT_KEY = "$text"
"""Holds what XML writes between two tags. No XML attribute can have this name."""


class YamlReader:
    """Builds the elements that the same file would have in XML."""

    def __init__(self, file: str, report: Report) -> None:
        self._file = file
        self._report = report
        self.placed: list[tuple[Element, int]] = []
        """Every element with its column, which tells where comments belong."""

    def read(self, text: str) -> Element:
        document = read_values(text, self._file, self._report)
        if document is None or not isinstance(document.content, dict):
            message = "no trees here. Start with 'trees:', and under it a tree's name and its root."
            raise self._report.fatal(self._file, document.line if document else 1, message)
        root = Element(tag="root", file=self._file, line=document.line, attributes={}, children=[])
        root.attributes["BTCPP_format"] = "4"
        for name, (key, value) in document.content.items():
            if name not in SECTIONS:
                nearest = suggest(name, SECTIONS) or " A tree goes under 'trees', by name."
                self._error(key, f"unknown section {quoted(name)}.{nearest}")
            elif value.content != "":
                self._read_section(root, key, value)
        return root

    def _read_section(self, root: Element, key: Value, value: Value) -> None:
        match key.content, value.content:
            case "main", _:
                self._set_attribute(root, MAIN, key, value)
            case "attributes", _:
                self._fill(root, value, depth=0)
            case "include", content:
                items = content if isinstance(content, list) else [value]
                root.children += map(self._read_include, items)
            case "models", _:
                root.children.append(self._element("TreeNodesModel", key))
                self._fill(root.children[-1], value, depth=0)
            case "trees", dict(trees):
                root.children += [self._read_tree(*pair) for pair in trees.values()]
            case _:
                self._error(value, "'trees' needs a name for each tree, such as 'Main:'.")

    def _read_include(self, value: Value) -> Element:
        include = self._element("include", value)
        if isinstance(value.content, str):
            include.attributes["path"] = value.content
        else:
            self._fill(include, value, depth=0)
        return include

    def _read_tree(self, name: Value, body: Value) -> Element:
        tree = self._element("BehaviorTree", name)
        tree.attributes["ID"] = str(name.content)
        if isinstance(body.content, dict) and list(body.content) == ["BehaviorTree"]:
            self._fill(tree, body.content["BehaviorTree"][1], depth=0)
        elif isinstance(body.content, list):
            self._fill(tree, body, depth=0)
        elif body.content != "":
            self._add_child(tree, body, depth=1)
        return tree

    def _add_child(self, parent: Element, value: Value, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._report.fatal(self._file, value.line, TOO_DEEP)
        content = value.content
        if isinstance(content, list) or not content:
            message = "expected a node: a tag, alone or with ': ' and its ports or children."
            self._error(value, message)
        elif isinstance(content, str):
            parent.children.append(self._element(content, value))
        else:
            (tag, (key, body)), *strays = content.items()
            parent.children.append(self._element(tag, key))
            self._fill(parent.children[-1], body, depth)
            for name, (stray, _) in strays:
                advice = (
                    f"Indent it further if it is a port of {tag}; start it with '- ' if a node."
                )
                self._error(stray, f"{quoted(name)} stands level with the tag {tag}. {advice}")

    def _fill(self, element: Element, body: Value, depth: int) -> None:
        if isinstance(body.content, list):
            for item in body.content:
                self._add_child(element, item, depth + 1)
        elif isinstance(body.content, dict):
            for name, (key, value) in body.content.items():
                if name == "children" and isinstance(value.content, list):
                    self._fill(element, value, depth)
                elif name == "children" and value.content != "":
                    self._error(value, "'children' needs a list. Start each child with '- '.")
                elif name == TEXT_KEY:
                    element.text = _as_text(value) or ""
                elif name != "children":
                    self._set_attribute(element, name, key, value)
        elif body.content:
            tag, text = element.tag, body.content[:60]
            port = "ID" if tag == "SubTree" else "port"
            advice = f"Write '{tag}: {{{port}: {text}}}' or, for a child, '{tag}: [{text}]'."
            self._error(body, f"{tag} needs a mapping of ports or a list of children. {advice}")

    def _set_attribute(self, element: Element, name: str, key: Value, value: Value) -> None:
        text = _as_text(value)
        if text is None:
            problem = f"{quoted(name)} of {element.tag} needs a value or a {{key}}."
            self._error(value, f"{problem} Nodes go in a list under 'children'.")
            return
        element.attributes[name] = text
        if key.line != element.line:
            element.attribute_lines = element.attribute_lines or {}
            element.attribute_lines[name] = key.line

    def _element(self, tag: str, at: Value) -> Element:
        if len(self.placed) >= MAX_NODES:
            raise self._report.fatal(self._file, at.line, TOO_MANY)
        element = Element(tag=tag, file=self._file, line=at.line, attributes={}, children=[])
        self.placed.append((element, at.column))
        return element

    def _error(self, at: Value, message: str) -> None:
        self._report.error(self._file, at.line, message)


def _as_text(value: Value) -> str | None:
    """A port's value as XML spells it, or None if it has no such spelling."""
    content = value.content
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        items = [item.content for item in content if isinstance(item.content, str)]
        return ";".join(items) if len(items) == len(content) else None
    # To YAML, an unquoted {key} is a mapping with one key and no value.
    if [inner.content for _, inner in content.values()] == [""]:
        return f"{{{next(iter(content))}}}"
    return None
