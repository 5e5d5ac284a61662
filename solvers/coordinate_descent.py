"""Coordinate descent: project the residual onto one column at a time. A step visits them all."""

from collections.abc import Iterator

import numpy as np

from solvers.arrays import Array, column_lengths, nonzero
from solvers.design import Design
from solvers.iteration import MOST_STEPS, Valley, iterate
from solvers.result import Fit


def solve(
    design: Design,
    y: Array,
    *,
    steps: int = MOST_STEPS,
    tolerance: float = 1e-14,
    standardise: bool = True,
) -> Fit:
    """This is Gauss–Seidel on the normal equations, so it has no rate to tune."""
    return iterate("cd", design, y, _sweep, steps, tolerance, standardise)


def _sweep(valley: Valley, targets: Array) -> Iterator[Array]:
    reachable = valley.q.T @ targets
    # A whole sweep is one forward substitution with the lower triangle of XᵀX.
    lower = np.tril(valley.r.T @ valley.r, -1) + np.diag(nonzero(column_lengths(valley.r)) ** 2)
    sweep = np.linalg.solve(lower, valley.r.T)
    position = np.zeros_like(sweep @ reachable)
    while True:
        position = position + sweep @ (reachable - valley.r @ position)
        yield position
