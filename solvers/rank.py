"""The one place that decides rank, and which coefficients the data determine."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solvers.arrays import Array, Indices, Mask, column_lengths, nonzero, upper_factor
from solvers.coding import Coding
from solvers.factor import condition_number, triangular_inverse
from solvers.pivoting import pivot_order

CUT_OFF = 1e-13
"""Exact decimal sums miss by up to 1e-14 of a column's length; NIST's Filip is free at 2e-10."""
_OFFSET_SHARE = 0.04
"""An offset is removed before factoring, so it brings only its entries' rounding: 4e-15."""


@dataclass(frozen=True, eq=False)
class Span:
    """The column space of a design."""

    basis: Indices
    """Working columns that span it."""
    whitener: Array
    """Working columns times this are an orthonormal basis."""
    factor: Array
    """The triangular factor of the basis columns."""
    relations: Array
    """One column per lost rank: weights on the terms that sum to zero, with no needless term."""
    lengths: Array
    """Of all the working columns."""
    known_condition: float | None = None

    @cached_property
    def condition(self) -> float:
        """Of the basis columns at unit length. It takes an SVD, which most callers can spare."""
        return self.known_condition or (condition_number(self.factor) if self.rank else 1.0)

    @property
    def rank(self) -> int:
        return len(self.basis)

    @cached_property
    def determined(self) -> Mask:
        """By term: whether it takes part in no relation, so that its coefficient is unique."""
        return np.count_nonzero(self.relations, axis=1) == 0


def find_span(factor: Array, rows: int, coding: Coding, condition: float | None = None) -> Span:
    """From the triangular factor of the working columns, and its condition number if known."""
    count = factor.shape[1]
    lengths = column_lengths(factor)
    scales = nonzero(lengths + _OFFSET_SHARE * np.sqrt(rows) * coding.rounding)
    scaled = factor / scales
    if len(factor) == count and np.abs(np.diag(scaled)).min() > CUT_OFF:
        with np.errstate(over="ignore", invalid="ignore"):
            inverse = triangular_inverse(factor)
            # The smallest singular value is at least 1 over the Frobenius norm of the inverse.
            is_full_rank = np.linalg.norm(inverse * scales[:, None]) < 1 / CUT_OFF
        if is_full_rank:
            return Span(np.arange(count), inverse, factor, np.zeros((count, 0)), lengths, condition)

    rank = int((np.linalg.svd(scaled, compute_uv=False) > CUT_OFF).sum())
    order = _pivot_order(scaled, rank, coding.intercept)
    basis = np.sort(order[:rank])
    spare = np.sort(order[rank:])
    reduced = upper_factor(factor[:, np.concatenate([basis, spare])])[:rank]
    whitener = np.zeros((count, rank))
    whitener[basis] = triangular_inverse(reduced[:, :rank])
    null = np.eye(count)[:, spare]
    null[basis] = -np.linalg.solve(reduced[:, :rank], reduced[:, rank:])

    # A term is in a relation just when doing without it opens a gap wider than rounding.
    # The size of its weight alone would mislead: end = start + duration in epoch seconds.
    relations = coding.to_terms @ null
    slack = column_lengths((coding.to_terms @ whitener).T)
    allowed = CUT_OFF * column_lengths(null * scales[:, None])
    relations[np.abs(relations) <= np.outer(slack, allowed)] = 0.0
    return Span(basis, whitener, reduced[:, :rank], relations, lengths)


def _pivot_order(scaled: Array, rank: int, intercept: int | None) -> Indices:
    favoured = scaled.copy()
    if intercept is not None:
        favoured[:, intercept] *= 2
    return pivot_order(favoured, rank)
