"""Gradient descent's walk, and the valley that it walks in, seen along two coefficients."""

from dataclasses import dataclass

import numpy as np

from geometry.problem import Problem
from solvers import Design, Fit, gradient_descent
from solvers.arrays import Array
from solvers.coding import Coding
from solvers.standardise import standardiser

STEPS = 200
TOLERANCE = 1e-6
_RING_SIZES = (0.1, 0.25, 0.45, 0.7, 1.0, 1.35, 1.75)
"""As multiples of the contour through the start."""


@dataclass(frozen=True, eq=False)
class Descent:
    fit: Fit
    fitted: Array
    """Xθ at each step, as rows."""
    path: Array
    best: Array
    """Both in the pair's coefficients, standardised if the walk was."""
    curvatures: Array
    directions: Array
    """The valley's two axes as columns, with the other coefficients at their best."""

    @property
    def half_width(self) -> float:
        """The distance from the start to the answer."""
        return float(np.linalg.norm(self.best)) or 1.0

    def contours(self) -> list[Array]:
        """Rings of equal loss around the answer, one of them through the start."""
        start = float(self.curvatures @ (self.best @ self.directions) ** 2)
        start = max(start, 1e-3 * self.half_width**2 * self.curvatures.max()) or 1.0
        return [self._contour(start * size**2, 30 * self.half_width) for size in _RING_SIZES]

    def _contour(self, excess: float, half_width: float) -> Array:
        """Where the loss is this far above its least. A flat direction ends at `half_width`."""
        radii = np.sqrt(excess / np.maximum(self.curvatures, excess / half_width**2))
        angles = np.linspace(0, 2 * np.pi, 181)
        return (
            self.best
            + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ self.directions.T
        )


def descend(
    problem: Problem, pair: list[int], rate: float, standardise: bool, steps: int = STEPS
) -> Descent:
    """Gradient descent on all the terms, seen in the plane of the coefficients of `pair`."""
    design = problem.design
    working = problem.design.working()
    columns = working @ (standardiser(design, working) if standardise else design.coding.to_working)
    plain = Design(columns, Coding.plain(design.count), design.samples)
    fit = gradient_descent.solve(
        plain, problem.y, rate=rate, steps=steps, tolerance=TOLERANCE, standardise=False
    )
    assert fit.path is not None
    others = np.delete(columns, pair, axis=1)
    left = columns[:, pair] - others @ np.linalg.lstsq(others, columns[:, pair])[0]
    curvatures, directions = np.linalg.eigh(left.T @ left)
    best = np.linalg.lstsq(left, problem.y)[0]
    return Descent(fit, fit.path @ columns.T, fit.path[:, pair], best, curvatures, directions)
