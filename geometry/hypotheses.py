"""F tests of linear hypotheses, and what the data still determine where terms overlap."""

from dataclasses import dataclass

import numpy as np

from geometry.distributions import f_tail
from geometry.overlap import ALARM
from geometry.problem import Problem
from solvers.arrays import Array, Mask, column_lengths, nonzero, upper_factor

_CANCELS = 1e-7
_ROUNDING_COST = 1.25
"""Plainer weights may make a combination's standard error this many times as large."""
_SLIGHT = 0.1
"""A term with less than this share of a combination's largest is left out of it if it can be."""


@dataclass(frozen=True)
class FTest:
    f: float
    df: int
    residual_df: int

    @property
    def p(self) -> float:
        return f_tail(self.f, self.df, self.residual_df)


@dataclass(frozen=True)
class Combination:
    """A weighted sum of coefficients."""

    weights: dict[int, float]
    """By term."""
    estimate: float
    standard_error: float


def has_noise(problem: Problem) -> bool:
    """Without it there is no test."""
    return bool(problem.noise) and not problem.fits_exactly


def joint_test(problem: Problem, terms: list[int]) -> FTest | None:
    """Against the model without these whole features. None if that fits the same."""
    added = problem.added_by(terms)
    return _f_test(problem, problem.squares_along(added), added.shape[1]) if added.size else None


def linear_test(problem: Problem, weights: Array, values: Array) -> FTest:
    """Of `weights` θ = `values`, whose rows are independent and determined."""
    misses = weights @ problem.best.coefficients - values
    whitened = np.linalg.solve(upper_factor((weights @ problem.spread).T).T, misses)
    return _f_test(problem, float(whitened @ whitened), len(weights))


def is_determined(problem: Problem, weights: Array) -> Mask:
    """For each row: whether that sum of coefficients is the same in all the fits that tie."""
    relations = problem.span.relations
    return (np.abs(weights @ relations) <= _CANCELS * (np.abs(weights) @ np.abs(relations))).all(1)


def is_tied_outside(problem: Problem, terms: list[int], allowed: list[int]) -> bool:
    """Whether an exact relation ties these terms to any beyond themselves and those `allowed`."""
    relations = problem.span.relations * nonzero(column_lengths(problem.design.terms()))[:, None]
    relations = relations / nonzero(column_lengths(relations))
    outside = np.delete(relations, [*terms, *allowed], axis=0)
    inside = relations[terms]
    return _rank(inside @ _null_space(outside)) < _rank(inside)


def independent_rows(matrix: Array) -> list[int]:
    """The first that span them all."""
    matrix = matrix / nonzero(column_lengths(matrix))
    matrix = matrix / nonzero(column_lengths(matrix.T))[:, None]
    kept: list[int] = []
    for at in range(len(matrix)):
        if _rank(matrix[[*kept, at]]) > len(kept):
            kept.append(at)
    return kept


def combination(problem: Problem, weights: Array) -> Combination:
    """wᵀθ, with its standard error s·√(wᵀ(XᵀX)⁻¹w). `weights` has one for each term."""
    error = float(np.linalg.norm(weights @ problem.spread)) * (problem.noise or 0.0)
    used = {int(term): float(weights[term]) for term in np.flatnonzero(weights)}
    return Combination(used, float(weights @ problem.best.coefficients), error)


def steady_combination(problem: Problem, terms: list[int]) -> Combination | None:
    """The sum of these coefficients with about the least variance, in plain weights.

    It is the effect of the terms moving together as they do in the data. Sums are compared on
    standardised terms, where the variance is a VIF. None if even the best would raise an alarm.
    """
    lengths = column_lengths(problem.whole_terms)
    terms = [term for term in terms if lengths[term]]
    if len(terms) < 2:
        return None
    lengths = lengths[terms]
    choice = np.eye(problem.design.count)[terms]

    def inflation(weights: Array) -> float:
        if not is_determined(problem, weights[None] @ choice)[0]:
            return np.inf
        spread = weights @ problem.spread[terms]
        return float(spread @ spread / np.sum((weights / lengths) ** 2))

    if problem.span.determined[terms].all():
        best = np.linalg.svd(problem.spread[terms] * lengths[:, None])[0][:, -1] * lengths
    else:
        sums = _determined_sums(problem.span.relations[terms] * lengths[:, None]) * lengths
        if not len(sums):
            return None
        best = min(sums, key=lambda weights: float(f"{inflation(weights):.6g}"))
    shares = np.abs(best / lengths) / np.abs(best / lengths).max()
    best = best / best[np.argmax(shares > 0.5)]
    allowed = min(_ROUNDING_COST**2 * inflation(best), ALARM)
    rounded = ([float(f"{weight:.{digits}g}") for weight in best] for digits in range(1, 10))
    for weights in map(np.array, (np.sign(best), *rounded)):
        for candidate in (np.where(shares > _SLIGHT, weights, 0.0), weights):
            if inflation(candidate) <= allowed:
                return combination(problem, candidate @ choice)
    return None


def _f_test(problem: Problem, squares: float, df: int) -> FTest:
    return FTest(
        squares / df / (problem.least_squares / problem.residual_df), df, problem.residual_df
    )


def _determined_sums(relations: Array) -> Array:
    """A basis of the weights that no relation touches, with few terms in each row."""
    relations = relations / nonzero(column_lengths(relations))
    last = len(relations) - 1
    pivots = [last - at for at in independent_rows(relations[::-1])]
    free = [at for at in range(len(relations)) if at not in pivots]
    sums = np.eye(len(relations))[free]
    sums[:, pivots] = -np.linalg.lstsq(relations[pivots].T, relations[free].T)[0].T
    return np.where(np.abs(sums) > 1e-9, sums, 0.0)


def _rank(matrix: Array) -> int:
    return int(np.count_nonzero(np.linalg.svd(matrix, compute_uv=False) > 1e-9))


def _null_space(matrix: Array) -> Array:
    return np.linalg.svd(matrix)[2][_rank(matrix) :].T
