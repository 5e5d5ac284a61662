"""How well the data pin each coefficient down."""

from dataclasses import dataclass

import numpy as np

from geometry.problem import Problem
from solvers.arrays import Array, Mask, column_lengths, upper_factor

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Estimates:
    """By term, with NaN for what the data do not determine."""

    coefficients: Array
    standard_errors: Array
    margins: Array
    """Half the width of each confidence interval."""
    inflation: Array
    """The variance inflation factor."""


def estimate(problem: Problem, coefficients: Array, spread: Array, known: Mask) -> Estimates:
    """For any method that is linear in y. `spread` times its transpose is the unit covariance."""
    from scipy.special import stdtrit  # Slow to import.

    lengths = np.where(known, column_lengths(spread.T), np.nan)
    errors = lengths * (np.nan if problem.noise is None else problem.noise)
    reach = stdtrit(max(problem.spare_rows, 1), (1 + CONFIDENCE) / 2)
    inflation = (lengths * column_lengths(problem.varying_terms)) ** 2
    if problem.has_intercept:
        inflation[problem.design.coding.intercept] = np.nan
    return Estimates(np.where(known, coefficients, np.nan), errors, reach * errors, inflation)


def least_squares_estimates(problem: Problem) -> Estimates:
    return estimate(problem, problem.best.coefficients, problem.spread, problem.span.determined)


def generalized_inflation(problem: Problem, terms: list[int]) -> float:
    """Fox and Monette's VIF of a factor, which is the same for any choice of base level."""
    if not problem.span.determined[terms].all():
        return np.nan
    volumes = (problem.varying_terms[:, terms], problem.spread[terms].T)
    diagonals = [np.diag(upper_factor(columns)) for columns in volumes]
    return float(np.prod((diagonals[0] * diagonals[1]) ** 2))
