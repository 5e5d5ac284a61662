"""The normal equations XᵀXθ = Xᵀy, solved through XᵀX = RᵀR."""

from solvers.arrays import Array
from solvers.design import Design
from solvers.normal_equations import solve_with
from solvers.result import Fit, LinearMap


def solve(design: Design, y: Array) -> Fit:
    return solve_with("cholesky", design, y, _invert, "Two triangular solves with XᵀX = RᵀR.")


def _invert(gram: Array) -> LinearMap:
    from scipy.linalg import cho_factor, cho_solve  # Slow to import.

    factor = cho_factor(gram)
    return lambda shadows: cho_solve(factor, shadows)
