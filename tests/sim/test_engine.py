import pytest

from pegwright.errors import InputError
from pegwright.sim.engine import open_engine
from pegwright.sim.scene_file import load_scene


def test_a_misspelt_engine_is_not_taken_for_the_other_one():
    scene = load_scene("paper")
    with pytest.raises(InputError, match="no engine 'pybullet'"):
        open_engine("pybullet", scene.arm, [scene.part], 1)
