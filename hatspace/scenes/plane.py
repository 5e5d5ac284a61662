"""The column space as a sheet, ruled along the columns."""

import math

import numpy as np

from solvers.arrays import Array

_MARGIN = 0.2
_LEAST_HALF_SIZE = np.array([1.05, 0.7])
_MOST_HALF_SIZE = 3.0
_LEAST_SPACING = 0.19


def ruled_sheet(plane: Array, origin: Array, columns: Array, covered: Array) -> tuple[Array, Array]:
    """The four corners, and the grid's lines as pairs of points, all in picture coordinates."""
    # Its sides follow the picture's axes, so that it does not spin while a tip is dragged.
    along = plane[:, 0] if np.hypot(*plane[:, 0]) > 0.2 else plane[:, 1]
    along = along / np.hypot(*along)
    sides = np.array([along, [-along[1], along[0]]]) @ plane
    inside = (covered - origin) @ sides.T
    middle = -origin @ sides.T
    low = np.minimum(inside.min(axis=0) - _MARGIN, middle - _LEAST_HALF_SIZE)
    high = np.maximum(inside.max(axis=0) + _MARGIN, middle + _LEAST_HALF_SIZE)
    low, high = np.maximum(low, -_MOST_HALF_SIZE), np.minimum(high, _MOST_HALF_SIZE)
    corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
    a, b = ((columns - origin) @ sides.T).tolist()
    box = low.tolist(), high.tolist()
    outline = corners[[0, 1, 1, 2, 2, 3, 3, 0]].tolist()
    lines = [*_rulings(a, b, *box), *_rulings(b, a, *box), *outline]
    return origin + corners @ sides, origin + np.array(lines) @ sides


def _rulings(
    along: list[float], step: list[float], low: list[float], high: list[float]
) -> list[list[float]]:
    """Lines parallel to one column through multiples of the other, cut to the sheet."""
    length = math.hypot(*along)
    if length < 1e-12:
        return []
    dx, dy = along[0] / length, along[1] / length
    spacing = abs(dx * step[1] - dy * step[0])
    if spacing < 1e-14:
        return []
    spacing *= 2.0 ** math.ceil(math.log2(_LEAST_SPACING / spacing))
    offsets = [dx * y - dy * x for x in (low[0], high[0]) for y in (low[1], high[1])]
    ends = []
    for count in range(math.ceil(min(offsets) / spacing), math.floor(max(offsets) / spacing) + 1):
        start = (-dy * count * spacing, dx * count * spacing)
        spans = [
            sorted(((low[k] - start[k]) / slope, (high[k] - start[k]) / slope))
            for k, slope in enumerate((dx, dy))
            if abs(slope) > 1e-9
        ]
        distances = max(span[0] for span in spans), min(span[1] for span in spans)
        ends += [[start[0] + distance * dx, start[1] + distance * dy] for distance in distances]
    return ends
