"""The rewards of Liu et al. (2024), equations 10 to 20, for a batch. Lengths are in metres."""

import numpy as np

from pegwright.cell.pose import Array, Mask, Pose


def quaternion_distance(first: Pose, second: Pose) -> Array:
    """Equations 12 and 16. Of the two quaternions of an orientation, the nearer counts."""
    a, b = first.quat_xyzw, second.quat_xyzw
    distance: Array = np.minimum(np.linalg.norm(a - b, axis=1), np.linalg.norm(a + b, axis=1))
    return distance


def centre_distance(peg: Pose, hole: Pose) -> Array:
    """Equation 17."""
    distance: Array = np.linalg.norm((hole - peg)[:, :2], axis=1)
    return distance


def height_distance(peg: Pose, goal: Pose) -> Array:
    """Equations 13 and 19."""
    return np.abs(peg.position[:, 2] - goal.position[:, 2])


def reach_reward(tool: Pose, handle: Pose) -> Array:
    """Equations 10 and 11: 1 − tanh √(|Δq|² + |ΔX|²)."""
    apart = np.linalg.norm(tool.position - handle.position, axis=1)
    reward: Array = 1 - np.tanh(np.hypot(quaternion_distance(tool, handle), apart))
    return reward


def lift_reward(peg: Pose, goal: Pose) -> Array:
    """Equation 14: 10 (1 − tanh(0.6 |ΔH| + 0.4 |Δq|))."""
    distance = 0.6 * height_distance(peg, goal) + 0.4 * quaternion_distance(goal, peg)
    reward: Array = 10 * (1 - np.tanh(distance))
    return reward


def pick_reward(tool: Pose, handle: Pose, peg: Pose, goal: Pose, lifted: Mask) -> Array:
    """Equation 15."""
    return reach_reward(tool, handle) + lifted * lift_reward(peg, goal)


def align_reward(peg: Pose, hole: Pose) -> Array:
    """Equation 18: 10 (1 − tanh(|Δq| + |Δxy|))."""
    reward: Array = 10 * (1 - np.tanh(quaternion_distance(hole, peg) + centre_distance(peg, hole)))
    return reward


def insert_reward(peg: Pose, seat: Pose) -> Array:
    """Equation 20: 1 − tanh |Δz| while aligned. `seat` is the pose of a peg that is in."""
    aligned = (centre_distance(peg, seat) < 0.01) & (quaternion_distance(seat, peg) < 0.02)
    return np.where(aligned, 1 - np.tanh(height_distance(peg, seat)), 0.0)
