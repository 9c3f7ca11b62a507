"""Films an episode: the whole arm, with a close-up of the peg beside it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np

from pegwright.cell.camera import Camera, Picture
from pegwright.cell.command import PERIOD
from pegwright.errors import InputError
from pegwright.runs.episode import Watcher
from pegwright.sim.bullet_client import silenced
from pegwright.sim.renderer import shared_renderer
from pegwright.sim.snapshot import Snapshot
from pegwright.sim.stage import BACKDROP, Light
from pegwright.sim.world import World
from pegwright.trees import Action, Status, Tree
from pegwright.whole_files import replacing

RATE = 15
WIDTH, HEIGHT = 640, 480
_CODECS = {".webm": "VP80", ".mp4": "mp4v"}
_LAST_FRAME_SECONDS = 0.6
_OVERVIEW = Camera(
    position=(1.2, -1.55, 0.95),
    looks_at=(0.43, 0.13, 0.32),
    vertical_view_deg=33,
    width=WIDTH,
    height=HEIGHT,
)
_CLOSE_UP = 230
_CLOSE_UP_FROM = np.array([0.32, -0.015, 0.1])
_INK = (45, 45, 45)


@contextmanager
def filming(path: Path) -> Iterator[Watcher]:
    """The file appears, or is replaced, only when the film is whole."""
    codec = _CODECS.get(path.suffix.lower())
    if codec is None:
        raise InputError(f"{path}: a video's name ends in {' or '.join(_CODECS)}.")
    with replacing(path) as unfinished:
        with closing(_Film(unfinished, codec)) as film:
            yield film
            film.hold_last_frame()
        if _count_frames(unfinished) != film.frames:  # OpenCV tells of no failure to write
            raise InputError(f"{path}: cannot be written. Is the disk full?")


def _count_frames(path: Path) -> int:
    with silenced():
        return sum(iter(cv2.VideoCapture(str(path)).grab, False))


class _Film:
    def __init__(self, path: Path, codec: str) -> None:
        with silenced():  # FFmpeg remarks on the codec's tag
            tag = cv2.VideoWriter.fourcc(*codec)
            self._writer = cv2.VideoWriter(str(path), tag, RATE, (WIDTH, HEIGHT))
        self._encoder = ThreadPoolExecutor(1)  # encodes one frame while the next is drawn
        self._before: Snapshot | None = None
        self._frame: Picture | None = None
        self.frames, self._caption = 0, ""

    def __call__(self, tree: Tree, world: World) -> None:
        now = world.snapshot()
        while (time := self.frames / RATE) <= world.time and tree.count:
            snapshot = now.towards(self._before or now, (world.time - time) / PERIOD)
            self._write(_draw(world, snapshot, f"{time:4.1f} s   {self._caption}"))
        self._before = now
        running = (n for n in tree.root.iterate() if n.status is Status.RUNNING)
        self._caption = ", ".join(node.name for node in running if isinstance(node, Action))

    def hold_last_frame(self) -> None:
        if self._frame is not None:
            for _ in range(round(_LAST_FRAME_SECONDS * RATE)):
                self._write(self._frame)

    def close(self) -> None:
        self._encoder.shutdown()
        self._writer.release()

    def _write(self, frame: Picture) -> None:
        self._encoder.submit(self._writer.write, cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
        self._frame, self.frames = frame, self.frames + 1


def _draw(world: World, snapshot: Snapshot, caption: str) -> Picture:
    renderer = shared_renderer(world.scene)
    frame = renderer.picture(snapshot, _OVERVIEW, _OVERVIEW.frame, Light())
    focus = snapshot.peg.position + (0, 0, 0.022)
    close = Camera(
        position=tuple(focus + _CLOSE_UP_FROM),
        looks_at=tuple(focus),
        vertical_view_deg=22,
        width=_CLOSE_UP,
        height=_CLOSE_UP,
    )
    left, top = WIDTH - _CLOSE_UP - 8, 8
    inset = renderer.picture(snapshot, close, close.frame, Light())
    frame[top : top + _CLOSE_UP, left : left + _CLOSE_UP] = inset
    frame[frame.min(2) == 255] = BACKDROP
    cv2.rectangle(frame, (left, top), (left + _CLOSE_UP, top + _CLOSE_UP), _INK)
    cv2.putText(
        frame, caption, (12, HEIGHT - 14), cv2.FONT_HERSHEY_SIMPLEX, 0.7, _INK, 1, cv2.LINE_AA
    )
    return frame
