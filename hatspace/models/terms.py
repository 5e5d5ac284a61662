"""Terms, their working columns, and the coding that turns one into the other."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatspace.tables.batch import Batch, has_level
from solvers.arrays import Array
from solvers.doubled import multiply, two_sum


class Term(NamedTuple):
    """Its working column is (x − lead)·((x − centre)/scale)^(power − 1), or a level's dummy.

    The lead is the centre with an intercept and zero without, so the span is that of the powers.
    """

    column: str | None
    level: str | None = None
    power: int = 1
    lead: float = 0.0
    centre: float = 0.0
    scale: float = 1.0

    @property
    def is_number(self) -> bool:
        return self.column is not None and self.level is None

    @property
    def name(self) -> str:
        if self.column is None:
            return "intercept"
        if self.level is not None:
            return f"{self.column}[{self.level}]"
        return self.column if self.power == 1 else f"{self.column}^{self.power}"


INTERCEPT = Term(None)


def encode(batch: Batch, terms: Sequence[Term]) -> Array:
    """The working columns for these rows."""
    matrix = np.empty((len(batch), len(terms)), order="F")
    for column, term in zip(matrix.T, terms, strict=True):
        if term.column is None:
            column[:] = 1.0
        elif term.level is not None:
            column[:] = has_level(batch.columns[term.column], term.level)
        else:
            values = batch.numbers(term.column)
            np.subtract(values, term.lead, out=column)
            if term.power > 1:
                column[:] *= ((values - term.centre) / term.scale) ** (term.power - 1)
    return matrix


def exact_columns(
    batch: Batch, terms: Sequence[Term], as_exact: Callable[[Array], NDArray[Any]]
) -> NDArray[Any]:
    """The terms' own columns in fractions, with powers that are not rounded."""
    bases = encode(batch, [term._replace(power=1, lead=0.0) for term in terms])
    return as_exact(bases) ** np.array([term.power for term in terms], dtype=object)


def rounding_errors(batch: Batch, terms: Sequence[Term], encoded: Array) -> Array:
    """What `encode` lost. NIST's Filip has 14 digits with it and 8 without."""
    errors = np.zeros_like(encoded)
    for at, term in enumerate(terms):
        if term.column is not None and term.level is None:
            values = batch.numbers(term.column)
            exact = two_sum(values, -term.lead)
            for _ in range(term.power - 1):
                high, low = two_sum(values, -term.centre)
                exact = multiply(exact, (high / term.scale, low / term.scale))
            errors[:, at] = (exact[0] - encoded[:, at]) + exact[1]
    return errors


def expansion(term: Term, origin: float, unit: float) -> list[Fraction]:
    """The working column as a polynomial in t, from the constant up.

    t is the feature as users see it: x − lead = origin + unit·t.
    """
    start, step = Fraction(origin), Fraction(unit)
    inner = start + Fraction(term.lead) - Fraction(term.centre)
    degree, scale = term.power - 1, Fraction(term.scale)
    power = [
        math.comb(degree, k) * step**k * inner ** (degree - k) / scale**degree
        for k in range(degree + 1)
    ]
    zero = [Fraction(0)]
    return [start * a + step * b for a, b in zip(power + zero, zero + power, strict=True)]
