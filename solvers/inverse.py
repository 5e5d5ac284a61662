"""The textbook formula θ = (XᵀX)⁻¹Xᵀy, with nothing done to protect it."""

import numpy as np

from solvers.arrays import Array
from solvers.design import Design
from solvers.normal_equations import solve_with
from solvers.result import Fit, LinearMap


def solve(design: Design, y: Array) -> Fit:
    """θ = (XᵀX)⁻¹Xᵀy as textbooks write it. It needs full rank, and loses digits as κ²."""
    return solve_with("inverse", design, y, _invert, "The textbook formula (XᵀX)⁻¹Xᵀy.")


def _invert(gram: Array) -> LinearMap:
    inverse = np.linalg.inv(gram)
    return lambda xty: inverse @ xty
