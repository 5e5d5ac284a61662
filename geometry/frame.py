"""An exact 3D picture of a problem of any size (Frisch–Waugh–Lovell).

Hold all but two columns fixed by projecting them out. What is left of those two and of y spans
three dimensions, where lengths, angles, both coefficients and the residual are the full model's.
"""

from dataclasses import dataclass

import numpy as np

from geometry.problem import Problem
from solvers import Design
from solvers.arrays import Array, column_lengths, nonzero
from solvers.coding import Coding
from solvers.rank import CUT_OFF

_MOST_ARROWS = 5


@dataclass(frozen=True, eq=False)
class Frame:
    axes: Array
    """Three orthonormal columns. A column is zero where the space has run out."""
    drawn: list[int]
    """The terms that have arrows, the chosen pair first."""
    arrows: Array
    """One row of coordinates per drawn term."""
    plane: Array
    """Orthonormal rows that span the arrows: none, one, two, or with three samples three."""
    held: Array
    """An orthonormal basis of the columns that are held fixed."""
    axes_are_samples: bool
    smaller: Array | None = None
    """In a frame with no arrows, the 3×3 projector onto the smaller of two models."""
    held_columns: Array | None = None
    """The working columns that `held` was made from."""

    def coordinates(self, vector: Array) -> Array:
        """On the three axes, of a vector with an entry for each row of the problem."""
        return vector @ self.axes


def find_frame(
    problem: Problem,
    pair: list[int],
    movable_rows: int,
    release: bool = True,
    earlier: Frame | None = None,
) -> Frame:
    """Spare axes are taken from the first `movable_rows`, which are single samples.

    With `release`, columns in an exact relation with the pair are drawn, not held.
    An `earlier` frame lends its basis of the held columns, if those are the same.
    """
    design = problem.design
    rows = len(problem.y)
    if design.samples == rows <= 3:
        drawn = [*pair, *(term for term in range(design.count) if term not in pair)]
        axes = np.eye(rows, 3)
        arrows = design.terms()[:, drawn].T @ axes
        working = design.working()[:, problem.span.basis].T @ axes
        plane = np.linalg.qr(working.T)[0].T
        return Frame(axes, drawn, arrows, plane, np.zeros((rows, 0)), True)

    drawn = _with_released(problem, pair) if release else pair
    columns, fixed = split_terms(problem, drawn)
    if earlier and earlier.held_columns is not None and np.array_equal(earlier.held_columns, fixed):
        held = earlier.held
    else:
        held = np.linalg.qr(fixed)[0] if fixed.size else fixed
    dimension = min(max(problem.span.rank - held.shape[1], 0), 2)
    left = columns - held @ (held.T @ columns)
    widest = np.linalg.svd(left / nonzero(column_lengths(columns)), full_matrices=False)[0]
    residual = problem.best.residual
    off_plane = [residual] if problem.least_squares > CUT_OFF**2 * (problem.y @ problem.y) else []
    spare = spare_directions(rows, movable_rows)
    wanted = np.column_stack([held, widest[:, :dimension], *off_plane, spare])
    found = np.linalg.qr(wanted[:, : held.shape[1] + 3])[0][:, held.shape[1] :]
    axes = found @ np.eye(found.shape[1], 3)
    arrows = left.T @ axes
    arrows[:, dimension:] = 0.0
    arrows[column_lengths(left) <= CUT_OFF * column_lengths(columns)] = 0.0
    return Frame(axes, drawn, arrows, np.eye(dimension, 3), held, False, held_columns=fixed)


def spare_directions(rows: int, movable_rows: int) -> Array:
    """Three columns in no special direction, for where the data span too few."""
    spare = np.zeros((rows, 3))
    spare[:movable_rows] = np.cos(np.outer(np.arange(movable_rows) ** 2 + 1, [1.0, 2.3, 3.7]))
    return spare


def angle_between(a: Array, b: Array) -> float | None:
    """In degrees. Unlike an arc cosine, it is accurate for tiny angles too."""
    lengths = np.sqrt(a @ a), np.sqrt(b @ b)
    if not all(lengths):
        return None
    apart = a / lengths[0] - b / lengths[1]
    together = a / lengths[0] + b / lengths[1]
    return float(np.degrees(2 * np.arctan2(np.sqrt(apart @ apart), np.sqrt(together @ together))))


def level_rotation(frame: Frame, y: Array) -> Array:
    """Turns coordinates so that the plane is the floor, y is above it, and Py lies along x."""
    plane = frame.plane[:2]
    fitted = y @ plane.T @ plane
    in_plane = _orthonormal([fitted, *frame.arrows[:2] @ plane.T @ plane, *plane], len(plane))
    axes = _orthonormal([*in_plane, y, *np.eye(3)], 3)
    up = axes.pop(len(plane))
    # The first column goes in front, where it is easiest to tell from Py.
    first = frame.arrows[0] if frame.drawn else np.eye(3)[0]
    side = -axes[1] if first @ axes[1] > 0 else axes[1]
    return np.column_stack([axes[0], side, up])


def nearest_rotation(points: Array, anchors: Array) -> Array:
    """The rigid turn that brings points closest to their anchors (orthogonal Procrustes)."""
    u, _, vt = np.linalg.svd(points.T @ anchors)
    return u @ vt


def _orthonormal(candidates: list[Array], count: int) -> list[Array]:
    found: list[Array] = []
    for candidate in candidates:
        left = candidate - sum((candidate @ axis) * axis for axis in found)
        if len(found) < count and left @ left > 1e-14 * (candidate @ candidate):
            found.append(left / np.sqrt(left @ left))
    return found


def split_terms(problem: Problem, drawn: list[int]) -> tuple[Array, Array]:
    """The drawn terms up to a part that is held fixed, and a basis of the held terms.

    Both are built from working columns, so that offsets cost no digits.
    """
    design = problem.design
    coding = problem.design.coding
    others = [term for term in range(design.count) if term not in drawn]
    working = design.working()
    to_terms = coding.to_terms[drawn]
    columns = working[:, drawn] @ np.linalg.inv(to_terms[:, drawn])
    fixed = working[:, others] - columns @ to_terms[:, others]
    if others and problem.span.rank < design.count:
        plain = Coding.plain(len(others), 0 if coding.intercept == others[0] else None)
        plain.rounding[:] = coding.rounding[others]
        fixed = fixed[:, Design(fixed, plain, design.samples).precise_span.basis]
    return columns, fixed


def _with_released(problem: Problem, pair: list[int]) -> list[int]:
    """Holding the rest of an exact relation fixed would flatten the pair, so draw one too."""
    drawn = list(pair)
    for relation in problem.span.relations.T[:_MOST_ARROWS]:
        outside = set(np.flatnonzero(relation).tolist()) - {*drawn, problem.design.coding.intercept}
        if outside and relation[pair].any() and len(drawn) < _MOST_ARROWS:
            trial = [*drawn, max(outside)]
            if problem.span.rank - split_terms(problem, trial)[1].shape[1] <= 2:
                drawn = trial
    return drawn
