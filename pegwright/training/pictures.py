"""Renders the estimator's data set: of each layout, a wide window and each part's close one."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from pegwright.cell import panda
from pegwright.cell.camera import Picture, Window
from pegwright.cell.dynamics import arm_model, joints_for
from pegwright.cell.pose import Array, Ids, Mask, Pose
from pegwright.errors import InputError, make_folder
from pegwright.perception import looks
from pegwright.runs.workers import Workers, map_in_order
from pegwright.sim.clutter import draw_decor
from pegwright.sim.renderer import shared_renderer
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets, draw_setup
from pegwright.sim.snapshot import OUT_OF_SIGHT, Snapshot
from pegwright.sim.stage import Light
from pegwright.training.storage import keep, kept

LAYOUTS = 5000
_CLUTTERED_SHARE = 0.8  # of a cluttered scene's layouts; the rest keep the plain cell familiar


@dataclass
class Layout:
    """Rows are the hole's and the peg's. Pictures are grey and free of noise."""

    places: Array  # x, y, yaw
    present: Mask  # whether the part stands on the table
    windows: list[Window]  # the wide one, then each part's
    pictures: list[Picture]


@dataclass
class _Packed:
    """A layout as it is stored, with its pictures as PNG."""

    places: Array
    present: Mask
    windows: Ids
    wide: Picture
    hole: Picture
    peg: Picture

    def unpacked(self) -> Layout:
        greys = (
            cv2.imdecode(png, cv2.IMREAD_GRAYSCALE) for png in (self.wide, self.hole, self.peg)
        )
        windows = [Window(*row) for row in self.windows.tolist()]
        return Layout(self.places, self.present, windows, [np.asarray(g, np.uint8) for g in greys])


def wide_look(scene: Scene) -> looks.Look:
    return looks.wide_look(scene.part, scene.placement.centre, scene.placement.spread)


def check_in_view(scene: Scene) -> None:
    camera = scene.camera
    *scaled, ahead = camera.projection @ (*scene.placement.centre, 0, 1)
    sides = zip(scaled, (camera.width, camera.height), strict=True)
    if not all(0 < pixel < side * ahead for pixel, side in sides):
        raise InputError(
            f"The scene's camera does not see {scene.placement.centre}, where the parts stand. "
            "Change its `looks_at` or its `position`."
        )


def data_set(scene: Scene, out: Path, count: int, seed: int, workers: Workers) -> Iterator[Layout]:
    """Renders the layouts that `out` does not hold yet for this scene and seed, and yields all."""
    check_in_view(scene)
    facts = scene.model_dump_json(
        include={"arm", "part", "placement", "camera", "clutter"}
    ).encode()
    folder = out / "training" / f"pictures-{hashlib.sha256(facts).hexdigest()[:8]}-{seed}"
    make_folder(folder)
    paths = [folder / f"{index:06}.npz" for index in range(count)]
    missing = [index for index, path in enumerate(paths) if not path.exists()]
    # Workers may be on other machines, so the files are written here.
    work, due = partial(_rendered, scene, seed), set(missing)
    with closing(map_in_order(work, missing, workers, "layout {}")) as rendered:
        for index, path in enumerate(paths):
            if index in due:
                yield keep(path, next(rendered)).unpacked()
            else:
                yield kept(path, _Packed, partial(work, index)).unpacked()


def _rendered(scene: Scene, seed: int, index: int) -> _Packed:
    layout = render_layout(scene, np.random.default_rng([seed, index]))
    pngs = (cv2.imencode(".png", picture)[1] for picture in layout.pictures)
    return _Packed(layout.places, layout.present, np.array(layout.windows), *pngs)


def windows_for(scene: Scene, places: Array) -> list[Window]:
    windows = [wide_look(scene).window(scene.camera, looks.WIDE_STEP)]
    for which, place in zip(looks.PARTS, places, strict=True):
        look = looks.close_look(scene.part, which, place)
        # Room for the look to be aimed badly.
        windows.append(replace(look, span=look.span + 2 * looks.CAPTURE[0]).window(scene.camera))
    return windows


def render_layout(scene: Scene, rng: np.random.Generator) -> Layout:
    """Without noise, blur, exposure and cards: those are added afresh each time it is used."""
    snapshot, places, present = _draw_snapshot(scene, rng)
    renderer, light, decor = shared_renderer(scene), Light.draw(rng), None
    if scene.clutter and rng.random() < _CLUTTERED_SHARE:
        decor = draw_decor(scene.clutter, places[:, :2], rng)
        # Where a part is missing, something else stands, to be told from it.
        for (_, pose, _), place in zip(decor.objects, places[~present], strict=False):
            pose.vector[[0, 1, 5]] = place
    windows = windows_for(scene, places)
    pictures = [renderer.picture(snapshot, scene.camera, w, light, decor) for w in windows]
    return Layout(places, present, windows, [looks.to_grey(picture) for picture in pictures])


def _draw_snapshot(scene: Scene, rng: np.random.Generator) -> tuple[Snapshot, Array, Mask]:
    """Mostly the start of an episode, and otherwise the arm over the table, as on a second try."""
    setup = draw_setup(scene, 1, rng)
    # Parts get pushed, so they stand a little further out, and closer together, than at the start.
    peg, hole = (
        Pose(pose.vector + draw_offsets(np.array([0.022]), np.array([0.12]), rng))[0]
        for pose in (setup.peg, setup.hole)
    )
    places = np.array([hole.vector[[0, 1, 5]], peg.vector[[0, 1, 5]]])
    present = rng.random(2) > 0.06
    joints, width = scene.arm.home, panda.HAND_OPENING
    if rng.random() < 0.5:
        over = places[rng.integers(2)] + rng.normal(0, (0.03, 0.03, 0.1))
        anywhere = rng.uniform((0.3, -0.25, -0.4), (0.68, 0.25, 0.4))
        x, y, yaw = over if rng.random() < 0.6 else anywhere
        tool = Pose.at(x, y, rng.uniform(0.15, 0.3), yaw=yaw)
        if scene.arm.can_reach(tool):
            joints = joints_for(arm_model(scene.arm), tool[None])[0]
            if present[1] and rng.random() < 0.4:
                peg, width = tool.raised(-scene.part.grasp_height), scene.part.handle[1]
                present[1] = False
    if width == panda.HAND_OPENING and not present[1]:
        peg = OUT_OF_SIGHT
    return (
        Snapshot.of_one_part(joints, width, peg, hole if present[0] else OUT_OF_SIGHT),
        places,
        present,
    )
