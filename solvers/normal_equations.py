"""What the two methods that form XᵀX from the raw columns share."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array, FitError
from solvers.design import Design
from solvers.result import Fit, LinearMap, make_fit


def solve_with(
    method: str, design: Design, y: Array, invert: Callable[[Array], LinearMap], note: str
) -> Fit:
    """`invert` takes XᵀX and returns the map from Xᵀy to the coefficients."""
    advice = "Use the method 'auto', which handles that."
    if design.span.rank < design.count:
        raise FitError(
            f"XᵀX has no inverse: X has {design.count} columns but rank {design.span.rank}. "
            + advice
        )
    X = design.terms()
    try:
        with np.errstate(over="raise", invalid="raise"):
            solve_normal = invert(X.T @ X)
            coefficients = solve_normal(X.T @ y)
    except (np.linalg.LinAlgError, FloatingPointError) as error:
        raise FitError(f"Rounding has left XᵀX without an inverse. {advice}") from error
    return make_fit(
        method,
        design,
        y,
        solve=lambda values: design.coding.to_working @ solve_normal(X.T @ values),
        project=lambda values: X @ solve_normal(X.T @ values),
        note=f"{note} Forming XᵀX squares the condition number.",
        coefficients=coefficients,
    )
