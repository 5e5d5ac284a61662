"""How well the data pin each coefficient down."""

from dataclasses import dataclass

import numpy as np

from geometry.columns import largest_square
from geometry.distributions import t_critical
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
    spread: Array
    """Times its transpose, the covariance of the coefficients for noise of size 1."""


def estimate(problem: Problem, coefficients: Array, spread: Array, known: Mask) -> Estimates:
    """For any method that is linear in y. `spread` times its transpose is the unit covariance."""
    lengths = np.where(known, column_lengths(spread.T), np.nan)
    errors = lengths * (np.nan if problem.noise is None else problem.noise)
    critical = t_critical(CONFIDENCE, max(problem.residual_df, 1))
    inflation = (lengths * column_lengths(problem.whole_terms)) ** 2
    if problem.has_intercept:
        inflation[problem.design.coding.intercept] = np.nan
    return Estimates(
        np.where(known, coefficients, np.nan), errors, critical * errors, inflation, spread
    )


def least_squares_estimates(problem: Problem) -> Estimates:
    return estimate(problem, problem.best.coefficients, problem.spread, problem.span.determined)


def generalized_inflation(problem: Problem, terms: list[int]) -> tuple[float, float]:
    """Fox and Monette's VIF of a feature, for any base level, and that to the power 1/(2·df)."""
    if not problem.span.determined[terms].all():
        return np.nan, np.nan
    coding = problem.design.coding
    # Working columns, with those of its main effects mixed in where centring has done so.
    mix = coding.to_working[:, terms] @ coding.to_terms[np.ix_(terms, terms)]
    mix[terms] = np.eye(len(terms))
    volumes = (
        problem.whole_working @ mix,
        (problem.own_coefficients(terms) @ problem.span.whitener).T,
    )
    diagonals = [np.diag(upper_factor(columns)) for columns in volumes]
    logs = np.log(np.abs(diagonals[0] * diagonals[1]))
    with np.errstate(over="ignore"):
        return float(np.exp(2 * logs.sum())), float(np.exp(logs.mean()))


def worst_inflation(problem: Problem, estimates: Estimates, terms: list[int]) -> float:
    """Of any contrast among these terms, for any linear method. Infinite if one is not known."""
    if np.isnan(estimates.inflation[terms]).any():
        return np.inf
    return largest_square(upper_factor(problem.whole_terms[:, terms]) @ estimates.spread[terms])
