"""A relation with its numbers rounded as far as they can be while it still holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from geometry.columns import Columns
from solvers.arrays import upper_factor

_NEAR = 1.04
"""A rounded formula may miss by this many times as much as the best one."""
_DRIFT = 0.05
"""How far rounding may move a weight, as a share of it. Further would misstate the relation."""


@dataclass(frozen=True)
class Formula:
    """The regressand is the weighted sum of the terms, plus the constant."""

    regressand: int
    terms: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    miss: float
    """The root mean square by which it misses."""

    @property
    def digits(self) -> int:
        """How much there is to read."""
        return sum(map(_digits, (*self.weights, self.constant)))


def plain_formula(columns: Columns, regressand: int, terms: Sequence[int], exact: bool) -> Formula:
    """Each number is rounded in turn, and those that remain are refitted to make up for it."""
    weights, best = columns.regress(regressand, terms)
    dust = columns.dust[regressand] + np.abs(weights) @ columns.dust[list(terms)]
    allowed = 1.5 * best + dust if exact else _NEAR * best
    formula = _rounded(columns, regressand, terms, best, allowed, False)
    if not (formula.constant and terms):
        return formula
    bare = _rounded(columns, regressand, terms, best, allowed, True)
    holds = bare.miss <= columns.size(allowed)
    faithful = np.allclose(bare.weights, weights, rtol=2 * _DRIFT, atol=0)
    return bare if holds and faithful and bare.digits <= formula.digits else formula


def holds_nearly(columns: Columns, regressand: int, terms: Sequence[int], miss: float) -> bool:
    """Whether a formula with this miss is about as good as the best in the same columns."""
    return miss <= _NEAR * columns.size(columns.regress(regressand, terms)[1])


def _rounded(
    columns: Columns,
    regressand: int,
    terms: Sequence[int],
    best: float,
    allowed: float,
    no_constant: bool,
) -> Formula:
    root = columns.samples**0.5
    # Without a constant the means must be matched too, which is one more row to fit.
    means = np.array(
        [float(columns.means[term]) * root * no_constant for term in (*terms, regressand)]
    )
    matrix = np.vstack([columns.terms[:, [*terms, regressand]], means])

    def level(weights: Sequence[float]) -> Fraction:
        pairs = zip(weights, terms, strict=True)
        return columns.means[regressand] - sum(Fraction(w) * columns.means[t] for w, t in pairs)

    def spread(weights: Sequence[float]) -> float:
        return float(np.linalg.norm(matrix[:-1, -1] - matrix[:-1, :-1] @ np.array(weights)))

    # In this factor, what later weights can make up for lies in the first rows.
    factor = upper_factor(matrix[:, [*reversed(range(len(terms))), -1]])
    left = factor[:, -1]
    weights: list[float] = []
    for done, at in enumerate(reversed(range(len(terms)))):
        column = factor[at:, at]
        weight = column @ left[at:] / (column @ column)
        reached = float(np.linalg.norm(left[at:] - weight * column))
        share = max(best, reached) + (allowed - max(best, reached)) / (len(terms) + 1 - done)
        for candidate in _roundings(float(weight)):
            limit = allowed if abs(candidate) == 1 else share
            if np.linalg.norm(left[at:] - candidate * column) <= limit:
                break
        weights.append(candidate)
        left = left - candidate * factor[:, at]

    needed = level(weights)
    varying = spread(weights)
    for constant in [0.0] if no_constant else [0.0, *_roundings(float(needed))]:
        miss = float(np.hypot(varying, root * float(needed - Fraction(constant))))
        if miss <= allowed:
            break
    return Formula(regressand, tuple(terms), tuple(weights), constant, miss / root)


def _roundings(value: float) -> Iterator[float]:
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return (short for short in rounded if abs(short - value) <= _DRIFT * abs(value))


def _digits(value: float) -> int:
    """A weight of 1 is not written."""
    figures = f"{abs(value):.14e}".partition("e")[0].replace(".", "").rstrip("0")
    return 0 if abs(value) == 1 else len(figures)
