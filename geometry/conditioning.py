"""Condition numbers, Belsley's condition indices and variance proportions."""

import math
from dataclasses import dataclass

import numpy as np

from geometry.columns import largest_square
from geometry.problem import Problem
from solvers import Design
from solvers.arrays import Array, column_lengths, nonzero, upper_factor
from solvers.coding import Coding
from solvers.standardise import centred


@dataclass(frozen=True, eq=False)
class Conditioning:
    """An index is infinite where the rank is lost."""

    raw: float
    """The condition number of X in its own units."""
    singular_values: Array
    """Of the columns at unit length, not centred."""
    indices: Array
    proportions: Array
    """A row per index: its share of each term's variance."""
    centred_indices: Array
    log_determinant: float
    """log₁₀ det(XᵀX)."""
    correlations: Array
    """Between the terms other than the intercept. Uncentred if there is none."""


def measure_conditioning(problem: Problem) -> Conditioning:
    """After Belsley, Kuh and Welsch, Regression Diagnostics (1980), chapter 3."""
    design = problem.design
    span = problem.span
    factor = upper_factor(design.working())
    terms = factor @ design.coding.to_working
    lengths = nonzero(column_lengths(terms))
    values, vt = _singular(terms / lengths, problem.spread * lengths[:, None], span.rank)
    shares = (vt[: span.rank] / values[: span.rank, None]) ** 2
    # A relation gives its terms infinite variance, beside which every other share is nothing.
    lost = span.relations.T * lengths
    lost = (lost / nonzero(column_lengths(lost.T))[:, None]) ** 2
    shares = np.vstack([shares * span.determined, lost])

    features = np.arange(design.count) != design.coding.intercept
    unit = problem.varying_terms[:, features]
    unit = unit / nonzero(column_lengths(unit))
    full = span.rank == design.count
    return Conditioning(
        raw=raw_condition(problem),
        singular_values=values,
        indices=_indices(values),
        proportions=shares / nonzero(shares.sum(axis=0)),
        centred_indices=_centred_indices(problem, unit),
        log_determinant=2 * float(np.log10(np.abs(np.diag(terms))).sum()) if full else -np.inf,
        correlations=unit.T @ unit,
    )


def raw_condition(problem: Problem) -> float:
    """Of X in its own units. Infinite if the rank is lost."""
    return _condition(problem, problem.design.terms(), problem.spread)


def scaled_condition(problem: Problem) -> float:
    """Of the terms at unit length."""
    terms = problem.design.terms()
    lengths = nonzero(column_lengths(terms))
    return _condition(problem, terms / lengths, problem.spread * lengths[:, None])


def _condition(problem: Problem, matrix: Array, inverse: Array) -> float:
    if problem.span.rank < problem.design.count:
        return np.inf
    # The smallest singular value may be lost in rounding, but the inverse's largest is not.
    return _largest_singular_value(matrix) * _largest_singular_value(inverse)


def _largest_singular_value(matrix: Array) -> float:
    size = float(np.abs(matrix).max())  # The squares of extreme entries would overflow or vanish.
    return size * math.sqrt(largest_square(matrix / size))


def _singular(matrix: Array, inverse: Array, rank: int) -> tuple[Array, Array]:
    count = matrix.shape[1]
    _, found, vt = np.linalg.svd(matrix, full_matrices=len(matrix) < count)
    values = np.zeros(count)
    values[:rank] = np.maximum(found[:rank], 1e-100)
    if rank == count and values[-1] < 1e-8 * values[0]:
        u, reciprocals, _ = np.linalg.svd(inverse)
        small = values < np.sqrt(values[0] / reciprocals[0])
        values[small] = 1 / reciprocals[::-1][small]
        vt[small] = u.T[::-1][small]
    return values, vt


def _indices(values: Array) -> Array:
    return np.where(values > 0, values[:1] / nonzero(values), np.inf)


def _centred_indices(problem: Problem, unit: Array) -> Array:
    if not unit.size:
        return np.zeros(0)
    rank = problem.span.rank - 1
    if not problem.has_intercept:
        with_ones = np.column_stack([problem.ones, unit])
        coding = Coding.plain(with_ones.shape[1], 0)
        rank = Design(with_ones, coding, problem.design.samples).precise_span.rank - 1
        unit = centred(unit, problem.ones)
        unit = unit / nonzero(column_lengths(unit))
    values = np.zeros(unit.shape[1])
    values[:rank] = np.linalg.svd(unit, compute_uv=False)[:rank]
    return _indices(values)
