"""Terms, their working columns, and the coding that turns one into the other."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatspace.models.expressions import columns_of, values_of
from hatspace.tables.batch import Batch, Column, Labels, has_level, is_missing
from solvers.arrays import Array, Mask
from solvers.doubled import Pair, multiply, two_sum

GAP_LEVEL = "(missing)"


class Term(NamedTuple):
    """A column of X: a level's dummy, a power of a variable, or a product of several of those.

    A power's working column is (x − shift)·((x − centre)/scale)^(power − 1). The shift is the
    centre with an intercept and zero without, so the span is that of the powers.
    """

    column: str | None
    """The feature that it belongs to. None for the intercept."""
    level: str | None = None
    power: int = 1
    shift: float = 0.0
    centre: float = 0.0
    scale: float = 1.0
    source: str | None = None
    """How x is worked out, unless it is the table's column of that name."""
    parts: tuple[Term, ...] = ()
    """What an interaction multiplies."""

    @property
    def factors(self) -> tuple[Term, ...]:
        """What it multiplies: an interaction's parts, or else itself alone."""
        return self.parts or (self,)

    @property
    def is_number(self) -> bool:
        """Whether it is neither the intercept nor a main effect's dummy."""
        return self.column is not None and self.level is None

    @property
    def is_column(self) -> bool:
        """Whether its variable is a column of numbers in the table, which can be edited."""
        return self.is_number and self.source is None and not self.parts

    @property
    def is_plain(self) -> bool:
        """Whether it is such a column itself, less its shift, and no power of it."""
        return self.power == 1 and self.is_column

    @property
    def reads(self) -> set[str]:
        """The table's columns that it is made from."""
        return {name for f in self.factors if f.column for name in columns_of(f.column, f.source)}

    @property
    def unshifted(self) -> Term:
        """The one whose working column is the term itself."""
        return self._replace(shift=0.0, centre=0.0, scale=1.0)

    @property
    def name(self) -> str:
        """Such as x^2, town[Bath] or educ:female. `Plan.names` makes them distinct."""
        if self.parts:
            return ":".join(part.name for part in self.parts)
        if self.column is None:
            return "intercept"
        if self.level is not None:
            return f"{self.column}[{self.level}]"
        return self.column if self.power == 1 else f"{self.column}^{self.power}"

    def working(self, values: Array) -> Array:
        """From the values of its variable."""
        column = values - self.shift
        if self.power > 1:
            column *= ((values - self.centre) / self.scale) ** (self.power - 1)
        return column


INTERCEPT = Term(None)


def encode(batch: Batch, terms: Sequence[Term]) -> Array:
    """The working columns for these rows."""
    variables: dict[tuple[str, str | None], Column] = {}

    def column_of(factor: Term) -> Array | Mask | float:
        if factor.column is None:
            return 1.0
        if (key := (factor.column, factor.source)) not in variables:
            variables[key] = values_of(batch, *key)
        values = variables[key]
        if factor.level == GAP_LEVEL:
            return is_missing(values) | has_level(values, GAP_LEVEL)
        if factor.level is not None:
            return has_level(values, factor.level)
        assert not isinstance(values, Labels)
        return factor.working(values)

    matrix = np.empty((len(batch), len(terms)), order="F")
    for column, term in zip(matrix.T, terms, strict=True):
        if term.is_plain:  # Most are, and need no temporary copy.
            np.subtract(batch.numbers(str(term.column)), term.shift, out=column)
            continue
        first, *others = term.factors
        column[:] = column_of(first)
        for factor in others:
            column[:] *= column_of(factor)
    return matrix


def exact_columns(
    batch: Batch, terms: Sequence[Term], as_exact: Callable[[Array], NDArray[Any]]
) -> NDArray[Any]:
    """The terms' own columns in fractions, with powers and products that are not rounded."""

    def exact(term: Term) -> NDArray[Any]:
        bases = encode(batch, [factor.unshifted._replace(power=1) for factor in term.factors])
        powers = np.array([factor.power for factor in term.factors], dtype=object)
        return np.prod(as_exact(bases) ** powers, axis=1)

    return np.column_stack([exact(term) for term in terms])


def rounding_errors(batch: Batch, terms: Sequence[Term], encoded: Array) -> Array:
    """What `encode` lost. NIST's Filip has 14 digits with it and 8 without."""

    def doubled(factor: Term) -> Pair:
        if factor.is_column:
            values = batch.numbers(str(factor.column))
        else:
            values = encode(batch, [factor.unshifted._replace(power=1)])[:, 0]
        exact = two_sum(values, -factor.shift)
        for _ in range(factor.power - 1):
            high, low = two_sum(values, -factor.centre)
            exact = multiply(exact, (high / factor.scale, low / factor.scale))
        return exact

    errors = np.zeros_like(encoded)
    plain = [at for at, term in enumerate(terms) if term.is_plain]
    if plain:  # All at once, since there may be hundreds.
        values = np.transpose([batch.numbers(str(terms[at].column)) for at in plain])
        errors[:, plain] = two_sum(values, -np.array([terms[at].shift for at in plain]))[1]
    for at, term in enumerate(terms):
        if term.is_number and not term.is_plain:
            high, low = reduce(multiply, map(doubled, term.factors))
            errors[:, at] = (high - encoded[:, at]) + low
    return errors


def expansion(term: Term, origin: Fraction, unit: float) -> list[Fraction]:
    """The working column as a polynomial in t, from the constant up.

    t is the feature as users see it: x − shift = origin + unit·t.
    """
    start = origin
    step = Fraction(unit)
    inner = start + Fraction(term.shift) - Fraction(term.centre)
    degree = term.power - 1
    scale = Fraction(term.scale)
    power = [
        math.comb(degree, k) * step**k * inner ** (degree - k) / scale**degree
        for k in range(degree + 1)
    ]
    zero = [Fraction(0)]
    return [start * a + step * b for a, b in zip(power + zero, zero + power, strict=True)]
