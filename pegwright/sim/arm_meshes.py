"""What an arm looks like: its mesh files, or plain bars where it has none."""

from pathlib import Path

import numpy as np
import pybullet_data

from pegwright.cell.arm import Arm, Visual
from pegwright.cell.panda import MESHES
from pegwright.cell.pose import Array
from pegwright.errors import is_file
from pegwright.sim import meshes

HAND_VISUALS = tuple(Visual(file=f"{MESHES}/visual/{n}.obj") for n in ("hand", "finger", "finger"))
_PACKAGE = "pybullet_data/"
_BAR_RADIUS = 0.04


def find_file(name: str, folder: Path = Path()) -> Path:
    """A name that starts with `pybullet_data/` is in that package, wherever it is installed."""
    if name.startswith(_PACKAGE):
        return Path(pybullet_data.getDataPath()) / name.removeprefix(_PACKAGE)
    return folder / name


def portable_name(path: Path) -> str:
    path, package = path.resolve(), Path(pybullet_data.getDataPath()).resolve()
    inside = path.is_relative_to(package)
    return _PACKAGE + path.relative_to(package).as_posix() if inside else str(path)


def link_visuals(arm: Arm) -> list[tuple[Visual, ...]]:
    """For the base and each link, those whose files are on this machine."""
    listed = arm.base_visuals, *(joint.visuals for joint in arm.joints)
    return [tuple(v for v in visuals if is_file(find_file(v.file))) for visuals in listed]


def collision_file(visual: Visual) -> Path:
    """The coarse twin of one of the Panda's meshes."""
    return find_file(visual.file.replace("/visual/", "/collision/"))


def link_bars(arm: Arm) -> list[Array]:
    """For the base and each link: a hub round its joint, and a bar to the next."""
    first, *ends = (np.array(o[:3]) for o in (*(joint.origin for joint in arm.joints), arm.hand))
    axis = np.array([0, 0, _BAR_RADIUS])
    bars = [meshes.strut_mesh(first * (1, 1, 0), first, 1.4 * _BAR_RADIUS)]
    for end in ends:
        hub = meshes.strut_mesh(-axis, axis * (end is not ends[-1]), 1.15 * _BAR_RADIUS)
        bars.append(np.vstack([hub, meshes.strut_mesh(np.zeros(3), end, 0.8 * _BAR_RADIUS)]))
    return bars
