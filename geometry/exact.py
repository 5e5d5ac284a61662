"""Least squares in exact fractions: for homework, and as a judge that is free of rounding."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

Fractions = NDArray[Any]


@dataclass(frozen=True, eq=False)
class ExactFit:
    X: Fractions
    y: Fractions
    gram: Fractions
    xty: Fractions
    """Xᵀy."""
    inverse: Fractions
    """(XᵀX)⁻¹, with zeros for columns that add nothing to those before them."""
    rank: int

    @property
    def coefficients(self) -> Fractions:
        """θ = (XᵀX)⁻¹Xᵀy."""
        return self.inverse @ self.xty

    @property
    def projector(self) -> Fractions:
        """P = X(XᵀX)⁻¹Xᵀ, which is m×m. It takes no account of weights."""
        return self.X @ self.inverse @ self.X.T

    @property
    def fitted(self) -> Fractions:
        return self.X @ self.coefficients


def as_fractions(values: Sequence[Any] | NDArray[Any]) -> Fractions:
    """An array of objects. A float gives its exact binary value."""
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object)))


def exact_fit(
    X: Fractions, y: Fractions, weights: Fractions | None = None, penalties: Any = 0
) -> ExactFit:
    """`weights` go with rows. `penalties` go with columns, and are added to XᵀX's diagonal."""
    columns = np.column_stack([X, y])
    # Whole numbers multiply far faster than fractions do.
    scales = np.array([lcm(*(cell.denominator for cell in column)) for column in columns.T], object)
    whole = np.frompyfunc(lambda cell, scale: cell.numerator * (scale // cell.denominator), 2, 1)
    integers = whole(columns, scales)
    weighed = integers.T if weights is None else integers.T * weights
    products = as_fractions(weighed @ integers) / np.outer(scales, scales)
    count = X.shape[1]
    gram = products[:-1, :-1] + np.eye(count, dtype=int).astype(object) * penalties

    table = np.hstack([gram, as_fractions(np.eye(count, dtype=int))])
    independent = []
    for column in range(count):
        if pivot := table[column, column]:
            row = table[column] / pivot
            table = table - np.outer(table[:, column], row)
            table[column] = row
            independent.append(column)
    kept = np.isin(np.arange(count), independent).astype(int).astype(object)
    inverse = table[:, count:] * np.outer(kept, kept)
    return ExactFit(X, y, gram, products[:-1, -1], inverse, len(independent))


def correct_digits(found: Sequence[float] | NDArray[Any], exact: Fractions) -> float:
    """In the worst coefficient, from 0 to 16. A true zero is judged against the largest."""
    if not np.isfinite(found).all():
        return 0.0
    largest = max(map(abs, exact)) or 1
    pairs = zip(found, exact, strict=True)
    worst = max(abs(Fraction(value) - true) / (abs(true) or largest) for value, true in pairs)
    return abs(float(np.log10(float(min(max(worst, Fraction(1, 10**16)), 1)))))
