"""A problem's columns as the search for dependencies sees them: centred, and compressed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from geometry.problem import Problem
from solvers.arrays import EPSILON, Array, column_lengths, nonzero
from solvers.factor import householder_factor
from solvers.rank import CUT_OFF
from solvers.standardise import centred

Bases = dict[str, Array]
"""Orthonormal columns for each feature. A factor's span the same whatever its base level."""

TARGET = -1
"""The place of y, after the terms."""


@dataclass(frozen=True, eq=False)
class Columns:
    terms: Array
    """A column for each term, and y last."""
    working: Array
    """The same spans, with powers that are not all but parallel."""
    means: list[Fraction]
    """Exact, since constants come of their differences. All 0 unless `centred`."""
    dust: Array
    """For each column, the length that float64's rounding alone can leave of it."""
    samples: int
    centred: bool

    @classmethod
    def of(cls, problem: Problem, centre: bool) -> Columns:
        """`centre` says that the model spans the constant, by an intercept or a factor."""
        design = problem.design
        ones = problem.ones
        shift = float(ones @ problem.y / (ones @ ones)) if centre else 0.0
        given = np.column_stack([design.working(), problem.y - shift * ones])
        dust = _dust(given, np.append(design.coding.rounding, abs(shift)), design.samples)
        to_working = np.eye(design.count + 1)
        to_working[:-1, :-1] = design.coding.to_working
        means = [Fraction(0)] * (design.count + 1)
        if centre:
            rest = ones @ given / (ones @ ones)
            shifts = np.append(np.zeros(design.count), shift)
            if (intercept := design.coding.intercept) is not None:
                shifts += to_working[intercept]
                rest[intercept] = 0.0
            means = [
                Fraction(a) + Fraction(b) for a, b in zip(shifts, rest @ to_working, strict=True)
            ]
            given = centred(given, ones)
            if intercept is not None:
                given[:, intercept] = dust[intercept] = 0.0
        working = householder_factor(given)
        dust = dust @ np.abs(to_working)
        return cls(working @ to_working, working, means, dust, design.samples, centre)

    @classmethod
    def of_rows(cls, rows: Array, shifts: Array, offsets: Array, centre: bool) -> Columns:
        """`shifts` have been taken from the rows. `offsets` are as `Coding.rounding`."""
        rest = rows.mean(axis=0) if centre else np.zeros(rows.shape[1])
        means = [Fraction(a) + Fraction(b) for a, b in zip(shifts, rest, strict=True)]
        factor = householder_factor(rows - rest)
        return cls(factor, factor, means, _dust(rows, offsets, len(rows)), len(rows), centre)

    @cached_property
    def lengths(self) -> Array:
        return column_lengths(self.terms)

    def length(self, term: int) -> float:
        return float(self.lengths[term])

    def varies(self, term: int) -> bool:
        """By more than float64's rounding."""
        return bool(self.length(term) > self.dust[term])

    def is_flag(self, term: int) -> bool:
        """Whether it has the mean square that a column of 0 and 1 would."""
        mean = float(self.means[term])
        return math.isclose(self.size(self.length(term)) ** 2, mean * (1 - mean), rel_tol=1e-5)

    def regress(self, regressand: int, others: Sequence[int]) -> tuple[Array, float]:
        """The weights of `others` that come closest to `regressand`, and the length of the miss."""
        return regress(self.terms[:, list(others)], self.terms[:, regressand])

    def size(self, length: float) -> float:
        """A length as a root mean square."""
        return length / self.samples**0.5


def _dust(columns: Array, offsets: Array, samples: int) -> Array:
    return 64 * EPSILON * column_lengths(columns) + 2 * EPSILON * offsets * np.sqrt(samples)


def regress(columns: Array, vector: Array) -> tuple[Array, float]:
    """The least-squares weights of the columns, and the length of the residual."""
    lengths = nonzero(column_lengths(columns))
    weights = np.linalg.lstsq(columns / lengths, vector, rcond=1e-15)[0] / lengths
    return weights, float(np.linalg.norm(vector - columns @ weights))


def basis_of(problem: Problem, columns: Columns, terms: list[int]) -> Array:
    """A constant has no columns, and the powers of a flag have one."""
    block = columns.working[:, terms]
    if len(terms) == 1:
        length = np.linalg.norm(block)
        varies = problem.span.determined[terms[0]] or length > columns.dust[terms[0]]
        return block / length if varies and length else block[:, :0]
    scales = nonzero(problem.span.lengths[terms])
    u, values, _ = np.linalg.svd(block / scales, full_matrices=False)
    return u[:, values > CUT_OFF]


def side_by_side(bases: Bases) -> tuple[Array, dict[str, slice]]:
    """All the bases as one matrix, and where each feature's columns lie in it."""
    places = {}
    start = 0
    for name, basis in bases.items():
        places[name] = slice(start, start + basis.shape[1])
        start += basis.shape[1]
    return np.hstack(list(bases.values())), places


def closeness(first: Array, second: Array) -> float:
    """The largest squared canonical correlation between two bases."""
    return min(largest_square(first.T @ second), 1.0)


def largest_square(matrix: Array) -> float:
    """The square of the largest singular value."""
    if min(matrix.shape) < 2:
        return float(np.vdot(matrix, matrix))
    # Squaring loses digits only of the small singular values.
    gram = matrix @ matrix.T if len(matrix) < matrix.shape[1] else matrix.T @ matrix
    return float(np.linalg.eigvalsh(gram)[-1])


def settled(value: float) -> float:
    """To six digits, so that a change of units or row order cannot break a tie."""
    return float(f"{value:.6g}")
