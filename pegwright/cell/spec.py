"""The base of settings that are read from files."""

from pydantic import BaseModel, ConfigDict


class Spec(BaseModel):
    """Settings read from a file, where an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # pydantic's own comparison would trip over the arrays that properties have cached.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[object, ...]:
        values = (getattr(self, name) for name in type(self).model_fields)
        return tuple(tuple(v.items()) if isinstance(v, dict) else v for v in values)
