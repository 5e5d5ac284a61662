"""Least-squares methods: arrays in, one `Fit` out."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from solvers import (
    auto,
    cholesky,
    coordinate_descent,
    gradient_descent,
    inverse,
    principal_components,
    qr,
    recursive,
    ridge,
    stochastic_descent,
    svd,
    weighted,
)
from solvers.arrays import FitError, checked_vector
from solvers.design import Design
from solvers.result import Fit

__all__ = ["METHODS", "ConvergenceWarning", "Design", "Fit", "FitError", "fit"]

METHODS: dict[str, Callable[..., Fit]] = {
    "auto": auto.solve,
    "qr": qr.solve,
    "svd": svd.solve,
    "cholesky": cholesky.solve,
    "inverse": inverse.solve,
    "ridge": ridge.solve,
    "pcr": principal_components.solve,
    "weighted": weighted.solve,
    "gd": gradient_descent.solve,
    "sgd": stochastic_descent.solve,
    "cd": coordinate_descent.solve,
    "rls": recursive.solve,
}


class ConvergenceWarning(RuntimeWarning):
    """An iteration stopped early or diverged, so its coefficients are not the answer."""


def fit(X: ArrayLike | Design, y: ArrayLike, method: str = "auto", **options: Any) -> Fit:
    """Fit y by the columns of X. No column is added.

    >>> fit([[1, -1], [1, 0], [1, 1]], [0, 3, 3]).coefficients
    array([2. , 1.5])
    """
    if method not in METHODS:
        raise FitError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if options:
        known = list(inspect.signature(METHODS[method]).parameters)[2:]
        if unknown := sorted(options.keys() - known):
            raise FitError(
                f"The method {method!r} has no option {unknown[0]!r}. "
                f"It takes {', '.join(known) or 'none: choose the method that has it'}."
            )
    design = X if isinstance(X, Design) else Design.of(X)
    targets = checked_vector(y, len(design.values), "y")
    _ = design.span  # Factoring finds NaN and infinity in X without a pass of its own.
    result = METHODS[method](design, targets, **options)
    if not result.converged:
        warnings.warn(result.note, ConvergenceWarning, stacklevel=2)
    return result
