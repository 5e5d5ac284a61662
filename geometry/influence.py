"""Leverage and Cook's distance, and what single rows do to the overlap."""

from dataclasses import dataclass

import numpy as np

from geometry.problem import Problem
from solvers.arrays import EPSILON, Array, Mask, column_lengths, nonzero
from solvers.factor import cholesky_qr


@dataclass(frozen=True, eq=False)
class RowMeter:
    """All that a pass over the rows needs from the fit. It is small enough to send to workers."""

    whitener: Array
    working: Array
    noise: float | None
    tolerance: float
    """A leverage this close to 1 is 1."""
    rank: int

    @classmethod
    def of(cls, problem: Problem) -> RowMeter:
        noise = None if problem.fits_exactly else problem.noise
        tolerance = max(1e-10, 100 * EPSILON * problem.design.span.condition)
        return cls(problem.span.whitener, problem.best.working, noise, tolerance, problem.rank)

    def leverage(self, rows: Array, absorbed: Array | float = 0.0) -> Array:
        """`absorbed` is the part that absorbed factors add."""
        whitened = self.whitener.T @ rows.T
        leverage = np.einsum("ij,ij->j", whitened, whitened) + absorbed
        leverage[leverage > 1 - self.tolerance] = 1.0
        return leverage

    def cooks_distance(self, rows: Array, y: Array, leverage: Array) -> Array:
        """NaN at leverage 1, where the fit passes through the row whatever its y."""
        if self.noise is None or not self.rank:
            return np.full(len(y), np.nan)
        gap = np.where(leverage < 1, 1 - leverage, np.nan)
        return ((y - rows @ self.working) / (self.noise * gap)) ** 2 * leverage / self.rank


def worst_inflations_without(
    problem: Problem, rows: Array, leverage: Array, weights: Array, terms: Mask
) -> Array:
    """For each of these working rows, the largest VIF among `terms` once it alone is left out.

    It follows from the Sherman–Morrison formula, and is infinite at leverage 1.
    """
    worst = np.full(len(rows), np.inf)
    can_go = leverage < 1
    rows = rows[can_go]
    weights = weights[can_go, None]
    samples = problem.design.samples
    pulls = rows @ problem.span.whitener @ problem.spread.T
    variances = column_lengths(problem.spread.T) ** 2 + pulls**2 / (1 - leverage[can_go, None])
    if problem.has_intercept:
        mean = problem.ones @ problem.design.working() / samples
        rows = (rows - weights**0.5 * mean) * np.sqrt(samples / (samples - weights))
        rows[:, problem.design.coding.intercept] = 0.0
    own_squares = (rows @ problem.design.coding.to_working) ** 2
    squares = column_lengths(problem.varying_terms) ** 2 - own_squares
    worst[can_go] = (variances * squares)[:, terms].max(axis=1, initial=1.0)
    return worst


def outlying_rows(rows: Array, least: float, most: int) -> tuple[Mask, bool]:
    """Rows taken out in turn, each of the highest leverage left, while that is `least` or more.

    Any of leverage 1 go, and at `most` so many others. Also says if the rest have full rank.
    """
    out = np.zeros(len(rows), dtype=bool)
    while True:
        axes = _orthonormal_basis(rows[~out])
        places = np.flatnonzero(~out)
        leverage = column_lengths(axes.T) ** 2
        # Without row i, the hat matrix H gains hhᵀ/(1 − hᵢ), where h is its column i.
        gains = np.zeros((0, len(axes)))
        while leverage[top := int(np.argmax(leverage))] <= 1 - 1e-9:
            if leverage[top] < least or most <= 0:
                return out, axes.shape[1] == rows.shape[1]
            gain = (axes @ axes[top] + gains[:, top] @ gains) / np.sqrt(1 - leverage[top])
            gains = np.vstack([gains, gain])
            leverage += gain**2
            leverage[top] = -np.inf
            out[places[top]] = True
            most -= 1
        out[places[leverage > 1 - 1e-9]] = True
        if np.count_nonzero(~out) <= rows.shape[1]:
            return out, False


def _orthonormal_basis(matrix: Array) -> Array:
    unit = matrix / nonzero(column_lengths(matrix))
    if factors := cholesky_qr(unit):
        return factors[0]
    u, values, _ = np.linalg.svd(unit, full_matrices=False)
    return u[:, values > 1e-11]
