"""Finds the mistakes in a user's task, and says where they are."""

import difflib
import inspect
import re
from typing import Annotated, Any, get_type_hints

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import ArrayLike
from pydantic import TypeAdapter, ValidationError

from pegwright.cell.pose import Array
from pegwright.errors import InputError, quoted
from pegwright.skills.interface import Interface
from pegwright.skills.observations import TERMS
from pegwright.training.task import Budget, Task, Verdict, terms_in

TAKEN_NAMES = ("policies", "locate", "training")  # by `pegwright train` and its folder
_SETTINGS = tuple(Task.__annotations__)
_Spread = Annotated[float, Ge(0), Le(1)]
_NUMBERS: dict[str, Any] = {
    "periods": Annotated[int, Ge(2)],
    "first_hand_action": Annotated[float, Ge(-100), Le(100)],
    "grasp_spread": tuple[_Spread, _Spread, _Spread],
    "grasp_rise": Annotated[float, Ge(-0.1), Le(0.1)],
}
_LARGEST = 1e12  # and its inverse the least: the graph computes in float32
_NEED_A_GOAL = {"goal_error", "tip_height", "goal_pose", "goal_position"}
_NEED_THE_PEG = {"goal_error", "grasp_error", "tip_height", "peg_pose"}


def place_of(kind: type[Task], method: str = "") -> str:
    """`file:line: Class`, or the same of one of its methods."""
    name = f"{kind.__name__}.{method}" if method else kind.__name__
    source = getattr(kind, method) if method else kind
    try:
        return f"{inspect.getfile(source)}:{inspect.getsourcelines(source)[1]}: {name}"
    except (OSError, TypeError):  # typed at a prompt
        return name


def check_task(kind: type[Task]) -> None:
    """What can be told from the class alone."""
    if mistake := _mistake_in(kind) or _mistake_in_numbers(kind) or _mistake_in_scales(kind):
        raise InputError(f"{place_of(kind)} {mistake}")


def _mistake_in(kind: type[Task]) -> str | None:
    for name, value in vars(kind).items():
        if name.startswith("_") or hasattr(Task, name) or name in _SETTINGS or callable(value):
            continue
        if name in Interface.model_fields:
            return f"sets {name}, which belongs inside interface = Interface(...)."
        if name in Budget.__dataclass_fields__:
            return f"sets {name}, which belongs inside budget = Budget(...)."
        unset = [setting for setting in _SETTINGS if setting not in vars(kind)]
        for near in difflib.get_close_matches(name, unset, n=1, cutoff=0.8):
            return f"sets '{name}', which nothing reads. Did you mean '{near}'?"
    if inspect.isabstract(kind):
        lacks = " or ".join(sorted(kind.__abstractmethods__))
        return f"has no {lacks}. A task needs start(self, ids) and judge(self)."
    if not isinstance(getattr(kind, "interface", None), Interface):
        example = 'Interface(observes=("goal_error",), largest_step=per_axis(0.005, 0.02))'
        return f"needs an interface, such as: interface = {example}"
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", str(kind.name)) or kind.name in TAKEN_NAMES:
        return (
            f"cannot have the name {quoted(kind.name)}. Set name to a word of letters, digits, "
            f"- and _, other than {', '.join(TAKEN_NAMES)}."
        )
    if not isinstance(kind.budget, Budget):
        return f"has the budget {quoted(kind.budget)}. Write budget = Budget(samples=200_000)."
    return None


def _mistake_in_numbers(kind: type[Task]) -> str | None:
    settings = [(name, hint, getattr(kind, name)) for name, hint in _NUMBERS.items()]
    hints = get_type_hints(Budget, include_extras=True)
    settings += [(f"budget.{name}", hints[name], v) for name, v in vars(kind.budget).items()]
    for name, hint, value in settings:
        try:
            # Strictly, or 2e5 would pass for a count. A list serves for a tuple.
            given = tuple(value) if isinstance(value, list) else value
            TypeAdapter(hint).validate_python(given, strict=True)
        except ValidationError as invalid:
            return f"has {name} = {quoted(value)}. {invalid.errors()[0]['msg']}."
    return None


def _mistake_in_scales(kind: type[Task]) -> str | None:
    if not isinstance(kind.scales, dict):
        return 'needs scales to map terms to rows, as in {"tool_height": [[0.03]]}.'
    if not isinstance(kind.centres, dict):
        return 'needs centres to map terms to a row, as in {"tool_height": [0.1]}.'
    mistakes = [mistake_in_scale(key, rows) for key, rows in kind.scales.items()]
    mistakes += [mistake_in_centre(key, row) for key, row in kind.centres.items()]
    return next(filter(None, mistakes), None)


def _size_of(key: object) -> int:
    """0 for an unknown term. A difference is as long as the shorter of its two."""
    return min(TERMS[name].size if name in TERMS else 0 for name in terms_in(str(key)))


def _numbers_in(values: object) -> Array:
    """Empty unless they are numbers of a sane size, in rows of one length."""
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError):
        return np.zeros(0)
    return numbers if (np.abs(numbers) < _LARGEST).all() else np.zeros(0)


def mistake_in_scale(key: str, rows: object) -> str | None:
    if not (size := _size_of(key)):
        return f"has scales for {quoted(key)}, which is not one of: {', '.join(TERMS)}."
    sizes = _numbers_in(rows)
    if sizes.shape[1:] != (size,) or not (sizes > 1 / _LARGEST).all():
        return (
            f"has the scales {quoted(rows)} for {key}. Give a list of rows, "
            f"each of {size} positive numbers."
        )
    return None


def mistake_in_centre(key: str, row: object) -> str | None:
    if not (size := _size_of(key)):
        return f"has a centre for {quoted(key)}, which is not one of: {', '.join(TERMS)}."
    if _numbers_in(row).shape != (size,):
        return f"has the centre {quoted(row)} for {key}. Give {size} numbers."
    return None


def check_batch(kind: type[Task], cells: int) -> None:
    budget = kind.budget
    if cells * budget.horizon < budget.minibatches:
        raise InputError(
            f"{kind.name}: {cells} cells and a horizon of {budget.horizon} cannot fill "
            f"{budget.minibatches} minibatches. Give more cells, or fewer minibatches."
        )


def check_started(task: Task) -> None:
    cells, observes = task.sim.cells, set(task.interface.observes)
    if not cells.recent:
        mistake = "reset no cell. Call self.start_holding(...) or self.sim.reset(ids, setup)."
    elif observes & _NEED_A_GOAL and not task.aim.goal.vector.any():
        mistake = "set no goal. Set self.aim.goal.vector[ids] to where the peg should end."
    elif observes & _NEED_THE_PEG and np.isnan(cells.now.peg).any():
        mistake = "left the peg's pose unknown. Call self.sim.cells.believe_peg_at(ids, pose)."
    else:
        return
    raise InputError(f"{place_of(type(task), 'start')} {mistake}")


def check_verdict(task: Task, verdict: object) -> None:
    if mistake := _mistake_in_verdict(verdict, len(task.aim.periods)):
        raise InputError(f"{place_of(type(task), 'judge')} {mistake}")


def _mistake_in_verdict(verdict: object, cells: int) -> str | None:
    if not isinstance(verdict, Verdict):
        return f"gave {quoted(verdict)}. Return Verdict(progress=..., succeeded=...)."
    for name in ("progress", "succeeded", "failed", "cost", "score"):
        value = getattr(verdict, name)
        if np.shape(value) != (cells,) and (np.ndim(value) or name in ("progress", "succeeded")):
            return f"gave {name} of shape {np.shape(value)}. Give one for each cell: ({cells},)."
        if name in ("succeeded", "failed") and getattr(value, "dtype", None) != np.bool_:
            return f"gave {name} that is not an array of booleans. Give a comparison's result."
    truth = verdict.truth
    if truth is not None and (np.shape(truth)[:1] != (cells,) or np.ndim(truth) > 2):
        return f"gave truth of shape {np.shape(truth)}. Give a row for each cell: ({cells}, k)."
    return None


def check_finite(task: Task, values: ArrayLike, what: str) -> None:
    if not np.isfinite(values).all():
        raise InputError(
            f"{place_of(type(task), 'judge')} gave NaN or infinity as {what}. "
            "Look for a division by zero, or a believed pose of a peg that was never located."
        )
