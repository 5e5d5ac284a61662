"""Iterative refinement: solve for what the last answer left over, and add it on."""

import math
from typing import NamedTuple

import numpy as np

from solvers.arrays import EPSILON, Array
from solvers.design import Design
from solvers.doubled import Pair, add, transposed_product, two_sum

_MOST_STEPS = 14
_PLAIN_GRADIENT_CONDITION = 10.0


class Refined(NamedTuple):
    working: Pair
    fitted: Array
    residual: Array


def refine_plainly(design: Design, targets: Array) -> Refined:
    """Solve for each column of `targets`, passing over X a block at a time."""
    working = _first_answer(design, targets)
    steps = _steps(design, accuracy=1e-17)
    for step in range(1, steps + 1):
        # Rounding in the last Xᵀe stays in the answer, magnified by κ².
        careful = step == steps and design.span.condition > _PLAIN_GRADIENT_CONDITION
        gradient = (np.zeros_like(working), np.zeros_like(working))
        for rows in design.blocks():
            block = design.working(rows)
            residual = targets[rows] - block @ working
            if careful:
                gradient = add(gradient, transposed_product(block, design.span.lengths, residual))
            else:
                gradient[0][:] += block.T @ residual
        working += _correction(design, gradient[0] + gradient[1])
    fitted = np.empty(targets.shape)
    for rows in design.blocks():
        fitted[rows] = design.working(rows) @ working
    return Refined((working, np.zeros_like(working)), fitted, targets - fitted)


def refine_doubled(design: Design, targets: Array) -> Refined:
    """The same with residuals and coefficients in doubled precision, which gives every digit."""
    high = _first_answer(design, targets)
    low = np.zeros_like(high)
    residual = np.empty(targets.shape)
    residual_low = np.empty(targets.shape)
    for _ in range(_steps(design, accuracy=1e-27)):
        gradient = None
        for rows in design.blocks():
            block = design.sliced(rows)
            fitted, fitted_low = block.times((high, low))
            left, error = two_sum(targets[rows], -fitted)
            residual[rows], residual_low[rows] = left_over = two_sum(left, error - fitted_low)
            part = block.transposed_times(left_over)
            gradient = part if gradient is None else add(gradient, part)
        assert gradient is not None
        correction = _correction(design, gradient[0] + gradient[1])
        high, low = two_sum(high, low + correction)
    for rows in design.blocks():
        residual_low[rows] -= design.working(rows) @ correction
    return Refined((high, low), (targets - residual) - residual_low, residual + residual_low)


def _first_answer(design: Design, targets: Array) -> Array:
    xty = np.zeros((design.count, targets.shape[1]))
    for rows in design.blocks():
        xty += design.working(rows).T @ targets[rows]
    return _correction(design, xty)


def _correction(design: Design, gradient: Array) -> Array:
    return design.span.whitener @ (design.span.whitener.T @ gradient)


def _steps(design: Design, accuracy: float) -> int:
    """Each step shrinks the error by the factor's own error: κ·ε from QR, κ²·ε from XᵀX."""
    condition = design.span.condition
    shrink = min(4 * EPSILON * condition ** (1 if design.gram is None else 2), 0.1)
    # Xᵀy is rounded before the first answer, which so loses κ² by either route.
    start = 4 * EPSILON * condition**2
    return min(max(math.ceil(math.log(accuracy / start, shrink)), 1), _MOST_STEPS)
