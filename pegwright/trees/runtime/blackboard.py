"""The blackboard: one for each tree, and one more for each use of a subtree."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any

UNSET: Any = object()


class Entry:
    """The place of one value. Ports hold on to it, so that a read needs no look-up."""

    __slots__ = ("has_port", "key", "value", "writes")

    def __init__(self, key: str) -> None:
        self.key = key
        self.value: Any = UNSET
        self.writes = 0
        self.has_port = False

    def write(self, value: object) -> None:
        self.value = value
        self.writes += 1


class Blackboard(MutableMapping[str, Any]):
    """Values by key. `@key` is the main tree's `key`, from any depth."""

    def __init__(self, enums: Mapping[str, object] | None = None) -> None:
        self.enums = enums or {}
        self._entries: dict[str, Entry] = {}
        self._remapped: dict[str, Entry] = {}
        self._shared_with: Blackboard | None = None
        self._main = self

    def for_subtree(
        self, keys: Mapping[str, str], literals: Mapping[str, object], autoremap: bool
    ) -> "Blackboard":
        """A subtree's blackboard. `keys` gives, for a key inside, the key here that it means."""
        inner = Blackboard(self.enums)
        inner._main = self._main
        inner._remapped = {key: self.entry(outer) for key, outer in keys.items()}
        inner.update(literals)  # before sharing starts, since a literal is always private
        inner._shared_with = self if autoremap else None
        return inner

    def entry(self, key: str) -> Entry:
        """The place of `key`, made empty if need be."""
        entry = self._entries.get(key) or self._remapped.get(key)
        if entry is not None:
            return entry
        if key.startswith("@"):
            return self._main.entry(key.lstrip("@"))
        if self._shared_with is not None and not key.startswith("_"):
            return self._shared_with.entry(key)
        entry = self._entries[key] = Entry(key)
        return entry

    def own_entries(self) -> Iterable[Entry]:
        """Without those that a subtree borrows from its callers."""
        return self._entries.values()

    def unset(self, key: str) -> None:
        """Forgets a value. As in BehaviorTree.CPP, a subtree cannot unset a remapped key."""
        if key.startswith("@"):
            self._main.unset(key.lstrip("@"))
        elif key in self._entries:
            self._entries[key].value = UNSET

    def clear(self) -> None:
        for entry in self._entries.values():
            entry.value = UNSET

    def __getitem__(self, key: str) -> Any:
        value = self.entry(key).value
        if value is UNSET:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        self.entry(key).write(value)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self.entry(key).value = UNSET

    def __iter__(self) -> Iterator[str]:
        entries = self._entries | self._remapped
        return (key for key, entry in entries.items() if entry.value is not UNSET)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"Blackboard({dict(self)})"
