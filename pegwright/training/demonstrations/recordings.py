"""Takes a demonstration from what a recorded run sensed, estimated and commanded.

A recording also holds the truth and the referee's verdict. A real cell has neither, so neither is
read.
"""

from pathlib import Path

import numpy as np

from pegwright.cell.pose import Pose
from pegwright.errors import InputError
from pegwright.runs.recording import read_recording
from pegwright.runs.recording.messages import Command, Estimate, State
from pegwright.training.demonstrations.demonstration import Demonstration


def read_recorded(path: Path) -> Demonstration:
    """The last time that the peg was carried, up to the moment at which the hand lets go."""
    recording = read_recording(path)
    if recording.verdict is None or recording.verdict.status != "SUCCESS":
        raise InputError(f"{path}: its tree did not end in SUCCESS. Leave it out.")
    holes = [found.pose for found in recording.all(Estimate) if found.part == "hole"]
    if not holes:
        raise InputError(f"{path}: its tree never found the hole. Record one with LocateHole.")
    states, parts = recording.all(State), list(recording.scene.kit.values())
    part = parts[states[-1].part if states else 0]  # of a kit, the last that was put in
    tool = np.array([state.tool for state in states]).reshape(-1, 6)
    # A command holds for the period that follows its state.
    widths = [command.hand_width for command in recording.all(Command)]
    gripping = np.array([np.inf, *widths])[: len(states)] < part.handle[1]
    from_hole = (Pose(np.array(holes[-1])).inverse() @ Pose(tool)).position
    over_block = (np.abs(from_hole[:, :2]) < part.block[:2] / 2).all(1)
    in_bores = over_block & (from_hole[:, 2] < part.grasp_height - part.pin_length / 2)
    if not (gripping & in_bores).any():
        raise InputError(f"{path}: the peg never goes into the hole. Leave it out.")
    end = np.flatnonzero(gripping & in_bores)[-1] + 1
    carried = slice(np.flatnonzero(~gripping[:end])[-1] + 1, end)
    times = np.array([state.t for state in states[carried]])
    wrench = np.array([state.wrench for state in states[carried]])
    if not np.isfinite([tool[carried], wrench]).all() or not (np.diff(times) > 0).all():
        raise InputError(f"{path}: its readings are damaged. Leave it out.")
    return Demonstration(path, times, Pose(tool[carried]), wrench, part.pin_length)
