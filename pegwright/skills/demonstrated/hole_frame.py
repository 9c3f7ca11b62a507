"""The frame in which insertions are learned and repeated.

Its axes are the hole's, with z up, and every pose counts from the tool's when the peg is seated.
So a demonstration holds for a hole anywhere on the table, and for any grasp.
"""

import numpy as np

from pegwright.cell.pose import Array, Pose, turned


def pose_from_seat(tool: Pose, seated_tool: Pose) -> Array:
    """Rows of x, y, z, roll, pitch and yaw, which are all zero at the seat."""
    axes = Pose.at(yaw=seated_tool.yaw).rotation
    turn = axes.T @ tool.rotation @ seated_tool.rotation.T @ axes
    return Pose.from_matrix((tool.position - seated_tool.position) @ axes, turn).vector


def wrench_in_hole_axes(wrench_base: Array, seated_tool: Pose) -> Array:
    """Rows of force and torque."""
    return turned(wrench_base.reshape(-1, 3), -seated_tool.yaw).reshape(-1, 6)


def rates_in_base_axes(rates_hole: Array, seated_tool: Pose) -> Array:
    """Roll and pitch are about the tool's heading, which is the hole's already."""
    rates: Array = turned(rates_hole[np.newaxis], seated_tool.yaw)[0]
    return rates
