"""The joint confidence region of two coefficients: a circle around Py, and so an ellipse."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geometry.distributions import f_quantile, f_tail
from geometry.frame import Frame
from geometry.inference import CONFIDENCE
from geometry.problem import Problem
from solvers.arrays import Array, column_lengths

MOST_REFITS = 500
_TURNS = np.linspace(0, 2 * np.pi, 97)


@dataclass(frozen=True, eq=False)
class Region:
    """Points of the plane are given as two coordinates, measured from Py."""

    problem: Problem
    frame: Frame
    noise: float

    @property
    def columns(self) -> Array:
        """The two columns, as rows of coordinates in the plane."""
        return self.frame.arrows @ self.frame.plane.T

    @property
    def estimates(self) -> Array:
        return self.problem.best.coefficients[self.frame.drawn]

    @property
    def radius(self) -> float:
        """s·√(2·F), with F's quantile on 2 and the residual degrees of freedom."""
        return self.noise * (2 * f_quantile(CONFIDENCE, 2, self.problem.residual_df)) ** 0.5

    @property
    def circle(self) -> Array:
        """Points on the region's edge, a row for each."""
        return self.radius * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])

    @property
    def standard_errors(self) -> Array:
        return self.noise * column_lengths(np.linalg.inv(self.columns))

    @property
    def margins(self) -> Array:
        """Half the width of each coefficient's own interval."""
        return self.standard_errors * f_quantile(CONFIDENCE, 1, self.problem.residual_df) ** 0.5

    @property
    def t(self) -> Array:
        """For each coefficient, against 0."""
        return self.estimates / self.standard_errors

    @property
    def f(self) -> float:
        """For the hypothesis that both coefficients are zero."""
        return float(np.sum((self.estimates @ self.columns) ** 2)) / 2 / self.noise**2

    @property
    def p_values(self) -> list[float]:
        """Of the two t, and then of F."""
        df = self.problem.residual_df
        return [*(f_tail(t**2, 1, df) for t in self.t), f_tail(self.f, 2, df)]

    @property
    def expected_inside(self) -> float:
        """The share of refits. It exceeds the confidence level, as their noise's size is known."""
        return float(-np.expm1(-((self.radius / self.noise) ** 2) / 2))

    def as_coefficients(self, points: Array) -> Array:
        """Points of the plane, read in the slanted coordinates of the two columns."""
        return self.estimates + np.linalg.solve(self.columns.T, points.T).T

    def refits(self, count: int) -> Array:
        """Where Py lands when normal noise of the estimated size is added to it."""
        draws = _draws(len(self.problem.y))[:count]
        return self.noise * draws @ self.frame.axes @ self.frame.plane.T


def find_region(problem: Problem, frame: Frame) -> Region | None:
    """None without two determined coefficients and some noise to measure."""
    if len(frame.drawn) != 2 or not problem.span.determined[frame.drawn].all():
        return None
    if len(frame.plane) != 2 or not problem.noise or problem.fits_exactly:
        return None
    return Region(problem, frame, problem.noise)


@lru_cache(maxsize=4)
def _draws(rows: int) -> Array:
    return np.random.default_rng(0).standard_normal((MOST_REFITS, rows))
