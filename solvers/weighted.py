"""Weighted least squares: minimise Σ wᵢeᵢ², an oblique projection."""

import numpy as np
from numpy.typing import ArrayLike

from solvers import auto
from solvers.arrays import Array, FitError, checked_vector
from solvers.design import Design
from solvers.result import Fit, make_fit


def solve(design: Design, y: Array, *, weights: ArrayLike | None = None) -> Fit:
    """`weights` has one entry for each row, and only their ratios matter."""
    if weights is None:
        raise FitError("The method 'weighted' needs weights. Pass weights=, one per row.")
    checked = checked_vector(weights, len(y), "weights")
    if checked.min() < 0 or checked.max() == 0:
        raise FitError("Weights are negative or all zero. Pass weights ≥ 0, some of them above 0.")
    roots = np.sqrt(checked / checked.max())
    samples = max(1, round(design.samples * float(np.mean(roots**2))))
    inner = auto.solve(Design(design.working() * roots[:, None], design.coding, samples), roots * y)
    return make_fit(
        "weighted",
        design,
        y,
        solve=lambda values: inner.solve((roots * np.transpose(values)).T),
        note="Each squared residual counts by its weight.",
        working=inner.working,
        coefficients=inner.coefficients,
        determined=inner.determined,
        rank=inner.rank,
    )
