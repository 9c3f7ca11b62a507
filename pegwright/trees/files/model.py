"""What a tree file says, and where it says it."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

CATEGORIES = ("Action", "Condition", "Control", "Decorator")
"""Tags that name the node in their `ID` attribute."""

MAIN = "main_tree_to_execute"
"""The root's attribute that names the tree to run."""


class Element(BaseModel):
    """A node, a tree, an include, a node's model or a whole file, shaped as in the XML format.

    Values stay text until a port says what type they have.
    """

    tag: str
    file: str
    line: int
    attributes: dict[str, str]
    children: list["Element"]
    text: str = ""
    comments: tuple[str, ...] = ()
    """The comments just before the element."""
    closing_comments: tuple[str, ...] = ()
    """The comments after its last child."""
    attribute_lines: dict[str, int] | None = Field(default=None, repr=False)

    @property
    def node_tag(self) -> str:
        """`Pick`, for both `<Pick/>` and `<Action ID="Pick"/>`."""
        return self.attributes.get("ID", self.tag) if self.tag in CATEGORIES else self.tag

    @property
    def length(self) -> int:
        """The characters in its attributes."""
        return sum(map(len, self.attributes)) + sum(map(len, self.attributes.values()))

    def line_of(self, attribute: str) -> int:
        return (self.attribute_lines or {}).get(attribute, self.line)

    def tagged(self, tag: str) -> list["Element"]:
        """The children that have `tag`."""
        return [child for child in self.children if child.tag == tag]

    def walk(self) -> Iterator["Element"]:
        """This element and all below it, in the order of the file."""
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending.extend(reversed(element.children))


def key_in_braces(value: str, port: str) -> str | None:
    """The key that `value` points at, if it is written `{key}`. `{=}` is the port's own name."""
    value = value.strip()
    if value == "=":
        return port
    if len(value) < 3 or value[0] != "{" or value[-1] != "}":
        return None
    key = value[1:-1].strip()
    return port if key == "=" else key or None
