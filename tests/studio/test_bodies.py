"""The arms that reports and the studio draw."""

import numpy as np
import pytest

from pegwright.cell.arm import Visual
from pegwright.cell.panda import PANDA
from pegwright.sim.scene_file import load_scene
from pegwright.studio.bodies import arm_meshes


def base_of(visual):
    return arm_meshes(PANDA.model_copy(update={"base_visuals": (visual,)}), coarse=True)[0]


def test_a_mesh_is_scaled_and_placed_as_its_urdf_says(tmp_path):
    (tmp_path / "base.obj").write_text("v 0 0 0\nv 100 0 0\nv 100 0 200\nv 0 0 200\nf 1 2 3 4\n")
    origin, scale = (1, 0, 0, 0, 0, np.pi / 2), (0.001, 0.001, 0.001)
    (mesh,) = base_of(Visual(file=str(tmp_path / "base.obj"), origin=origin, scale=scale))
    assert len(mesh.faces) == 2
    assert mesh.vertices.max(0) == pytest.approx([1, 0.1, 0.2])


@pytest.mark.parametrize("content", ["", "v 1 2\nf 7 8 9", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"])
def test_a_link_whose_file_is_damaged_is_a_bar(tmp_path, content):
    (tmp_path / "base.obj").write_text(content)
    (mesh,) = base_of(Visual(file=str(tmp_path / "base.obj")))
    (bar,) = base_of(Visual(file=str(tmp_path / "none.obj")))
    assert np.array_equal(mesh.vertices, bar.vertices)


def test_a_reports_arm_has_the_size_of_its_meshes_with_a_fraction_of_their_triangles():
    arm = load_scene("xarm6").arm
    (fine,), (coarse,) = (arm_meshes(arm, coarse)[2] for coarse in (False, True))
    assert len(fine.faces) == (1_305_984 - 84) / 50  # link2.stl's bytes
    assert len(coarse.faces) < len(fine.faces) / 5
    assert np.ptp(coarse.vertices, axis=0) == pytest.approx(np.ptp(fine.vertices, axis=0), abs=0.01)
