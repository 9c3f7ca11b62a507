"""However a file is damaged, it is read or else refused with a message: nothing else is raised."""

import contextlib
import random
import re
from collections import Counter
from pathlib import Path
from xml.parsers import expat

import pytest

from pegwright.errors import InputError
from pegwright.sim.arm_file import load_arm
from pegwright.sim.arm_meshes import find_file
from pegwright.sim.scene_file import load_scene
from pegwright.trees import NodeError, prepare
from pegwright.trees.converting import convert
from pegwright.trees.export.drawing import draw_svg
from pegwright.trees.export.palette import read_palette

TREE = """\
# A comment
main: Main
include: [other.yaml]
trees:
  Main:  # another
    Sequence:
      - Script: {code: "n := 0x1F; s := 'a' .. n; q := '1;2'"}
      - &twice
        Repeat:
          num_cycles: 2
          _skipIf: |
            n < 1 && !true
          children:
            - SubTree: {<<: {ID: Inner}, n: "{n}", wait: 5 ms, _autoremap: false}
      - *twice
      - LoopInt: {queue: {q}, value: "{@v}", children: [SetBlackboard: {value: 1, output_key: k}]}
      - Switch2: {variable: {v}, case_1: 1, case_2: b, children: [AlwaysSuccess, *twice, *twice]}
      - Parallel: {success_count: 1, children: [WasEntryUpdated: {entry: k}, Sleep: {msec: 1}]}
  Inner:
    Precondition: {if: "n ? 1 : 0", children: [Action: {ID: Sleep, msec: "{wait}"}]}
models:
  - SubTree: {ID: Inner, children: [input_port: {name: wait, type: int, default: 1, $text: Long}]}
  - Action: {ID: Plan, children: [output_port: {name: path, type: double, $text: "[m] Far"}]}
"""
SCENE = """\
extends: paper
part: &usual
  pins:
    - {shape: ellipse, size_mm: [9, 6], at_mm: [15, -10]}
    - {shape: polygon, at_mm: [-5, 0], corners_mm: [[-3, -3], [3, -3], [3, 0], [0, 0], [0, 3]]}
  clearance_mm: 0.5
parts: {one: *usual, two: {chamfer_mm: 1}}
placement: {centre: [0.5, 0], spread: 0.18, apart: 0.12}
camera: {position: [1, 0.2, 0.9], width: 640}
clutter: {exposure: [0.6, 1.3]}
disturbances: [blackout]
arm: panda
"""
ARM = "urdf: arm.urdf\nposture: [0, -0.5, -1.2, 0, 1.7, 0]\nbase: [0.05, 0, 0]\nflange: link6\n"
URDF = find_file("pybullet_data/xarm/xarm6_robot.urdf").read_text()
PIECES = [
    *"{}[]<>\"'&*!|#:,-?@=;/\\~ \t\n\0\x1b\x85\u2028\ufeffé",
    *("", "0", "-1", "1e308", "1e-320", "nan", "inf", "9" * 5000, "x" * 300, "null", "[]", "{}"),
    *("<<", "---", "<!--", "]]>", "&#0;", r'"\0"', "children", "ID", "SubTree", "extends"),
]


def damaged(text, rng):
    """Has a word or a sign replaced, repeated or removed, or is cut short."""
    words = re.findall(r"[\w.]+|\s+|.", text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(words))
        words[at : at + rng.choice([0, 1, 1, 1, 5])] = [rng.choice(rng.choice([PIECES, words]))]
    return "".join(words[: rng.randrange(len(words))] if rng.random() < 0.05 else words)


def use_tree(path):
    with contextlib.suppress(InputError):
        read_palette(path)
    with contextlib.suppress(InputError):
        Path("converted.yaml").write_text(convert(path, "yaml"), encoding="utf-8")
        expat.ParserCreate().Parse(convert(Path("converted.yaml"), "xml"), True)
    plan = prepare(path)
    expat.ParserCreate().Parse(draw_svg(plan.root), True)
    with contextlib.suppress(NodeError), plan.build(clock=iter(range(10**9)).__next__) as tree:
        for _ in range(20):
            tree.tick()


READERS = {
    "t.yaml": use_tree,
    "t.xml": use_tree,
    "scene.yaml": load_scene,
    "arm.yaml": lambda _: load_arm("arm.yaml"),
    "arm.urdf": lambda _: load_arm("arm.yaml"),
}


def write_samples(write):
    samples = {"t.yaml": TREE, "scene.yaml": SCENE, "arm.yaml": ARM, "arm.urdf": URDF}
    for name, text in (samples | {"other.yaml": "trees: {Other: AlwaysFailure}"}).items():
        write(name, text)
    write("t.xml", convert(Path("t.yaml"), "xml"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "count"), [*zip(READERS, (150, 150, 60, 20, 20), strict=True)])
def test_a_damaged_file_is_read_or_refused_with_a_message(write, name, count):
    write_samples(write)
    path, rng, outcomes = Path(name), random.Random(0), Counter()
    whole = path.read_text(encoding="utf-8")
    for text in (whole, *(damaged(whole, rng) for _ in range(count))):
        write(name, text.encode())
        try:
            READERS[name](path)
            outcomes["read"] += 1
        except InputError as error:
            assert text != whole
            assert str(error).replace("\n", "").isprintable()
            outcomes["refused"] += 1
    assert outcomes["refused"] > count / 5
