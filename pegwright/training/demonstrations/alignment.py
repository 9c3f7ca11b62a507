"""Brings insertions to one timing, by dynamic time warping."""

import math
from collections.abc import Sequence

import numpy as np
from dtaidistance import dtw_ndim  # type: ignore[import-untyped]

from pegwright.cell.pose import Array
from pegwright.training.demonstrations.demonstration import SCALES, VELOCITY

_MOST_COMPARED = 100  # periods of each, in finding the typical one: a pair costs their square


def align(insertions: Sequence[Array]) -> Array:
    """To shape (insertions, periods, columns), in the timing of the one nearest to all others.

    They are matched by pose and wrench. Velocities stay as they were shown.
    """
    series = [np.ascontiguousarray((rows / SCALES)[:, : VELOCITY.start]) for rows in insertions]
    stride = math.ceil(max(map(len, series)) / _MOST_COMPARED)
    thinned = [np.ascontiguousarray(rows[::stride]) for rows in series]
    distances = dtw_ndim.distance_matrix_fast(thinned, parallel=False)
    reference = series[np.argmin(distances.sum(0))]
    aligned = np.zeros((len(series), len(reference), len(SCALES)))
    for warped, rows, matched in zip(aligned, insertions, series, strict=True):
        periods, own = np.transpose(dtw_ndim.warping_path(reference, matched, use_c=True))
        np.add.at(warped, periods, rows[own])
        warped /= np.bincount(periods)[:, None]
    return aligned
