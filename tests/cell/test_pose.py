import math

import cv2
import numpy as np
import pytest

from pegwright.cell.pose import Pose


def test_a_quarter_turn_of_yaw_takes_x_to_y():
    assert Pose.at(1, 2, 3, yaw=math.pi / 2).apply((1, 0, 0)) == pytest.approx((1, 3, 3))


def test_angles_apply_as_roll_then_pitch_then_yaw():
    roll, pitch, yaw = (cv2.Rodrigues(np.diag([0.3, -0.5, 1.1])[k])[0] for k in range(3))
    assert Pose.at(0, 0, 0, 0.3, -0.5, 1.1).rotation == pytest.approx(yaw @ pitch @ roll)


def test_the_quaternion_is_the_axis_and_half_angle():
    pose = Pose.at(0, 0, 0, 0.3, -0.5, 1.1)
    turn = cv2.Rodrigues(pose.rotation)[0].ravel()
    angle = np.linalg.norm(turn)
    assert pose.quat_xyzw == pytest.approx([*turn / angle * np.sin(angle / 2), np.cos(angle / 2)])


def test_a_batch_of_poses_times_its_inverse_is_nothing():
    poses = Pose(np.random.default_rng(0).uniform(-1, 1, (20, 6)))
    assert (poses @ poses.inverse()).vector == pytest.approx(np.zeros((20, 6)), abs=1e-12)


@pytest.mark.parametrize("pitch", [math.pi / 2, -math.pi / 2, math.pi / 2 - 1e-7])
def test_a_rotation_survives_a_pitch_of_a_quarter_turn(pitch):
    roll, tip, yaw = (cv2.Rodrigues(np.diag([0.3, pitch, 1.1])[k])[0] for k in range(3))
    rotation = yaw @ tip @ roll
    assert Pose.from_matrix((0, 0, 0), rotation).rotation == pytest.approx(rotation, abs=1e-6)


def test_angles_differ_the_short_way_round():
    assert (Pose.at(yaw=3.1) - Pose.at(yaw=-3.1))[5] == pytest.approx(6.2 - 2 * math.pi)


@pytest.mark.parametrize(
    "text",
    [
        "0.5;-0.1;0.12;0.5",
        "0.5; -100 mm; 12 cm; 0.5 rad;",
        "[0.5, -0.1, 0.12, 0.5]",
        "0.5 -0.1 0.12 0 0 0.5",
        "500 mm -100 mm 120 mm 0.5",
    ],
)
def test_poses_read_as_people_type_them(text):
    assert Pose.from_text(text).vector == pytest.approx([0.5, -0.1, 0.12, 0, 0, 0.5])


@pytest.mark.parametrize("text", ["", "1;2", "1;2;3 deg", "1;2;nan", "0,5 0,1 0,2"])
def test_what_is_not_a_pose_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        Pose.from_text(text)
