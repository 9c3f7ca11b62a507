"""A node of a tree file once it has been checked."""

from dataclasses import dataclass, field

from pegwright.trees.catalogue import NodeType
from pegwright.trees.files.model import Element
from pegwright.trees.script import Program


@dataclass(slots=True, eq=False)
class Blueprint:
    element: Element
    type: NodeType
    children: list["Blueprint"]
    literals: dict[str, object] = field(default_factory=dict)
    """Values by port, converted to the port's type."""
    keys: dict[str, str] = field(default_factory=dict)
    """Blackboard keys by port."""
    guards: dict[str, Program] = field(default_factory=dict)
    subtree: "Definition | None" = None
    """For a SubTree, what it runs. `literals` and `keys` are then by the subtree's own keys."""
    autoremap: bool = False

    @property
    def name(self) -> str:
        default = self.subtree.name if self.subtree else self.type.tag
        return self.element.attributes.get("name") or default

    @property
    def below(self) -> list["Blueprint"]:
        """The children; for a SubTree, the root of what it runs."""
        return [self.subtree.root] if self.subtree and self.subtree.root else self.children


@dataclass(eq=False)
class Definition:
    """One named tree."""

    name: str
    element: Element
    root: Blueprint | None = None
    nodes: list[Blueprint] = field(default_factory=list)
    """Its own nodes, children before parents, without those of its subtrees."""
    calls: list[tuple[Blueprint, int]] = field(default_factory=list)
    """Its SubTree nodes, each with its depth."""
    depth: int = 0
    declared_ports: dict[str, Element] = field(default_factory=dict)
    """What a `TreeNodesModel` says that a caller passes."""
