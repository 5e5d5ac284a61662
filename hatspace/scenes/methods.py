"""The methods as the pages offer them."""

from typing import Any

import numpy as np

from geometry.problem import Problem
from geometry.remedies import tuned_penalty
from hatspace.scenes.scene import Method, MethodName
from solvers import METHODS, Fit
from solvers.arrays import Array

TITLES: dict[MethodName, str] = {
    "auto": "Auto (rank-safe)",
    "qr": "QR",
    "svd": "SVD",
    "cholesky": "Cholesky",
    "inverse": "Textbook inverse",
    "ridge": "Ridge",
    "pcr": "Principal components",
    "weighted": "Weighted",
    "gd": "Gradient descent",
    "sgd": "Stochastic descent",
    "cd": "Coordinate descent",
    "rls": "Recursive (streaming)",
}
LEAST_SQUARES = ("auto", "qr", "svd", "cholesky", "inverse", "rls")
"""Those that give the least-squares fit outright."""
ITERATIVE = ("gd", "sgd", "cd")
SHRINKING = ("ridge", "pcr")


def method_options(problem: Problem, method: Method) -> dict[str, Any]:
    """The keywords for this method's solver. An unset ridge penalty is tuned here."""
    if method.name == "ridge":
        return {"penalty": tuned_penalty(problem) if method.penalty is None else method.penalty}
    if method.name == "pcr":
        return {"components": method.components}
    if method.name in ITERATIVE:
        rate = {} if method.name == "cd" else {"rate": method.rate}
        return {"steps": method.steps, "standardise": method.standardise, **rate}
    return {}


def run_method(problem: Problem, method: Method, weights: Array | None = None) -> Fit:
    """`weights` are for the first rows. Any others weigh 1."""
    if method.name == "auto":
        return problem.best
    options = method_options(problem, method)
    if method.name == "weighted":
        given = np.ones(0) if weights is None else weights
        options["weights"] = np.append(given, np.ones(len(problem.y) - len(given)))
    return METHODS[method.name](problem.design, problem.y, **options)
