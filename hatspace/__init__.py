"""Least squares as an orthogonal projection: fit it, diagnose it, and drag it."""

from hatspace.api import diagnose, explore, prune, remedy
from hatspace.errors import AmbiguousError, InputError
from solvers import ConvergenceWarning, Fit, FitError, fit

__all__ = [
    "AmbiguousError",
    "ConvergenceWarning",
    "Fit",
    "FitError",
    "InputError",
    "diagnose",
    "explore",
    "fit",
    "prune",
    "remedy",
]
