"""The scales and grid of a picture whose axes are numbers."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hatspace.scenes.picture import Picture
from hatspace.wording import number
from solvers.arrays import Array


def segments_of(path: Array) -> Array:
    """A line through these points, as the pairs that a pen draws."""
    return np.stack([path[:-1], path[1:]], axis=1)


def clipped(segments: Array) -> Array:
    """Pairs of 2D points, cut to the square from −1 to 1 with their slopes kept."""
    for axis in (0, 1):
        places = segments[:, :, axis]
        if np.abs(places).max(initial=0) <= 1:
            continue
        segments = segments[(places.min(axis=1) <= 1) & (places.max(axis=1) >= -1)]
        run = segments[:, 1] - segments[:, 0]
        excess = segments[:, :, axis] - np.minimum(np.maximum(segments[:, :, axis], -1), 1)
        shares = excess / np.where(run[:, [axis]] == 0, 1.0, run[:, [axis]])
        segments = segments - shares[:, :, None] * run[:, None]
    return segments


def draw_axes(
    picture: Picture,
    names: list[str],
    ranges: Array,
    half: Array,
    top_colour: str = "y",
    levels: Sequence[str] = (),
) -> None:
    """`ranges` has a row of low and high for each axis, and `half` is half the box's sides.

    With `levels`, the first axis has those for its ticks, at 0, 1, 2 and so on.
    """
    scales = _scales(
        (*names,), (*ranges.ravel().tolist(),), (*half.tolist(),), top_colour, (*levels,)
    )
    picture.axes += scales.axes
    picture.labels += scales.labels
    picture.strokes |= scales.strokes


@lru_cache(maxsize=256)
def _scales(
    names: tuple[str, ...],
    limits: tuple[float, ...],
    half_sides: tuple[float, ...],
    top_colour: str,
    levels: tuple[str, ...],
) -> Picture:
    """Kept, because every frame of a drag has the same scales."""
    count = len(names)
    picture = Picture(count, "")
    half = np.array(half_sides)
    # In 3D the scales run along the edges nearest to the eye.
    edges = [[0, -1], [-1, 0]] if count == 2 else [[0, -1, -1], [1, 0, -1], [-1, -1, 0]]
    axes = []
    grid = []
    for axis, name in enumerate(names):
        low, high = limits[2 * axis : 2 * axis + 2]
        along = np.eye(count)[axis]
        middle = half * edges[axis]
        picture.axes.append({"name": f"along {name}", "along": along.tolist()})
        axes += [middle - half * along, middle + half * along]
        inward = -middle * (np.eye(count)[1 - axis] if axis < 2 else 1.0)
        ticks = _ticks(low, high, 7 if count == 2 else 4)
        for value, text in enumerate(levels) if levels and axis == 0 else ticks:
            at = middle + along * half * (2 * (value - low) / (high - low) - 1)
            picture.label(text, at, at + inward, "muted", "tick")
            grid += [at, at + (2 if axis < 2 else 0.04) * inward]
        if axis < count - 1:
            picture.label(name, middle, middle + inward, "column", "title")
        else:
            picture.label(name, middle + half * along, middle, top_colour, "top title")
    picture.stroke("grid", np.array(grid))
    picture.stroke("axis", np.array(axes))
    return picture


def _ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """
    >>> [text for _, text in _ticks(-0.3, 1.1, 4)]
    ['0', '0.5', '1']
    """
    decade = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(k * decade for k in (1, 2, 5, 10, 20) if k * decade * most >= high - low)
    digits = min(max(math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1, 4), 15)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(count * step, number(count * step, digits)) for count in counts]
