"""The normal equations XᵀXθ = Xᵀy, solved through XᵀX = RᵀR."""

import numpy as np

from solvers.arrays import Array
from solvers.design import Design
from solvers.normal_equations import solve_with
from solvers.result import Fit, LinearMap

_BLOCK = 32


def solve(design: Design, y: Array) -> Fit:
    """XᵀX = LLᵀ, then two triangular solves. It needs full rank, and loses digits as κ²."""
    return solve_with("cholesky", design, y, _invert, "Two triangular solves with XᵀX = RᵀR.")


def _invert(gram: Array) -> LinearMap:
    upper = np.linalg.cholesky(gram, upper=True)
    # Rᵀ is upper triangular too, with its rows and columns in reverse.
    reversed_lower = upper.T[::-1, ::-1].copy()

    def solve_normal(xty: Array) -> Array:
        halfway = _back_substitute(reversed_lower, xty[::-1])[::-1]
        return _back_substitute(upper, halfway)

    return solve_normal


def _back_substitute(upper: Array, values: Array) -> Array:
    """In blocks, since numpy's `solve` would take n³ steps even on a triangular matrix."""
    solution = values.copy()
    for start in reversed(range(0, len(upper), _BLOCK)):
        block = slice(start, start + _BLOCK)
        known = upper[block, block.stop :] @ solution[block.stop :]
        solution[block] = np.linalg.solve(upper[block, block], solution[block] - known)
    return solution
