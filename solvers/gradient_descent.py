"""Gradient descent: step straight downhill on the residual sum of squares."""

from collections.abc import Iterator

import numpy as np

from solvers.arrays import Array
from solvers.design import Design
from solvers.iteration import MOST_STEPS, Valley, iterate, require_rate
from solvers.result import Fit


def solve(
    design: Design,
    y: Array,
    *,
    rate: float = 1.0,
    steps: int = MOST_STEPS,
    tolerance: float = 1e-14,
    standardise: bool = True,
) -> Fit:
    """The step is `rate` over the largest eigenvalue of XᵀX, so any rate below 2 is stable."""
    require_rate(rate)

    def descend(valley: Valley, targets: Array) -> Iterator[Array]:
        reachable = valley.q.T @ targets
        downhill = valley.r.T * (rate / valley.steepest)
        position = np.zeros_like(downhill @ reachable)
        while True:
            position = position + downhill @ (reachable - valley.r @ position)
            yield position

    return iterate("gd", design, y, descend, steps, tolerance, standardise)
