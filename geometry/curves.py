"""One column as a well-known function of another or of a sum, whatever the units of each."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from geometry.columns import regress
from geometry.rounding import FIVE_DIGITS, rounding_steps
from solvers.arrays import Array, Mask, column_lengths, nonzero

Shape = Literal["linear", "log", "sqrt", "cbrt", "reciprocal", "asinh", "logit"]

_FUNCTIONS: dict[Shape, Callable[[Array], Array]] = {
    "linear": np.positive,
    "log": np.log,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "reciprocal": np.reciprocal,
    "asinh": np.arcsinh,
    "logit": lambda share: np.log(share / (1 - share)),
}
_LARGEST = 1e100
_GOLDEN_SHARE = (3 - 5**0.5) / 2
_FEWEST_TO_SHIFT = 12
"""In fewer distinct values, a logarithm with a free shift follows too many gentle curves."""


class Curve(NamedTuple):
    shape: Shape
    shift: float = 0.0
    """Added before the function is taken."""

    def at(self, values: Array) -> Array:
        """NaN or infinite outside its domain."""
        with np.errstate(all="ignore"):
            return _FUNCTIONS[self.shape](values + self.shift)


def keeps_order(columns: Array, y: Array) -> Mask:
    """For each column, whether it only rises with y or only falls. Rounding may leave ties."""
    if len(np.unique(y)) < 2:
        return np.ones(columns.shape[1], dtype=bool)
    order = np.argsort(y)
    starts = np.unique(y[order], return_index=True)[1]
    lows = np.minimum.reduceat(columns[order], starts)
    highs = np.maximum.reduceat(columns[order], starts)
    rises = (lows[1:] >= highs[:-1]).all(axis=0)
    falls = (highs[1:] <= lows[:-1]).all(axis=0)
    return np.not_equal(rises, falls)


def likely_curves(pair: Array) -> Iterator[Curve]:
    """Those by which the first column gives the second in these rows, plainest first."""
    for curve in _candidates(pair):
        if is_curve(curve, curve_columns(pair, curve), pair, len(pair)):
            yield curve


def curve_columns(pair: Array, curve: Curve) -> Array:
    """The constant, the curve, the pair, and a flag for rows in which the curve has no value."""
    curved = curve.at(pair[:, 0])
    outside = ~np.isfinite(curved)
    return np.column_stack([np.ones(len(pair)), np.where(outside, 0.0, curved), pair, outside])


def is_curve(curve: Curve, columns: Array, sample: Array, rows: int) -> bool:
    """From `curve_columns` of that many rows, or their factor. The `sample` shows the rounding."""
    if columns[:, -1].any():
        return False
    result = columns[:, 3]
    (_, weight), miss = regress(columns[:, :2], result)
    straight = regress(columns[:, [0, 2]], result)[1]
    spread = regress(columns[:, :1], result)[1]
    own_step, step = (rounding_steps(values)[0] for values in sample.T)
    moved = curve.at(sample[:, 0] + own_step) - curve.at(sample[:, 0])
    carried = min(abs(weight) * float(np.sqrt(np.mean(np.nan_to_num(moved) ** 2))), 100 * step)
    allowed = max(0.35 * np.hypot(step, carried) * rows**0.5, FIVE_DIGITS**0.5 * spread)
    # Rounding touches most rows. Noise that is far finer than a count's steps is only noise.
    is_noise = FIVE_DIGITS**0.5 * spread < miss < 0.2 * step * rows**0.5
    is_straight = curve.shape != "linear" and miss > straight / 3
    return bool(miss <= min(allowed, spread / 100) and not is_noise and not is_straight)


def undone_columns(rows: Array, undo: Callable[[Array], Array]) -> Array:
    """The constant and the columns, with a transform of the last undone."""
    with np.errstate(over="ignore"):
        undone = np.minimum(undo(rows[:, -1]), _LARGEST)
    return np.column_stack([np.ones(len(rows)), rows[:, :-1], undone])


def summands(rows: Array, undos: Sequence[Callable[[Array], Array]]) -> list[list[int] | None]:
    """For each way to undo a transform of the last column, the other columns that then sum to it.

    None where these rows cannot say.
    """
    features = rows[:, :-1] - rows[:, :-1].mean(axis=0)
    features /= nonzero(column_lengths(features))
    totals = np.column_stack([undone_columns(rows[:, -1:], undo)[:, -1] for undo in undos])
    varying = totals - totals.mean(axis=0)
    weights = np.linalg.lstsq(features, varying, rcond=1e-15)[0]
    misses = column_lengths(varying - features @ weights)
    spreads = column_lengths(varying)

    def parts(at: int) -> list[int] | None:
        if len(np.unique(totals[:, at])) <= rows.shape[1] + _FEWEST_TO_SHIFT:
            return None
        if misses[at] > spreads[at] / 100:
            return []
        least = 3 * misses[at] + 1e-6 * spreads[at]
        return np.flatnonzero(np.abs(weights[:, at]) > least).tolist()

    return [parts(at) for at in range(len(undos))]


def is_sum(factor: Array, y: Array, undo: Callable[[Array], Array], rows: int) -> bool:
    """From the factor of `undone_columns` on that many rows. `y` is a sample, for its rounding."""
    miss, spread = (regress(factor[:, :end], factor[:, -1])[1] for end in (-1, 1))
    carried = float(np.sqrt(np.mean((undo(y + rounding_steps(y)[0]) - undo(y)) ** 2)))
    return miss <= min(0.4 * carried * rows**0.5 + FIVE_DIGITS**0.5 * spread, spread / 100)


def _candidates(pair: Array) -> Iterator[Curve]:
    yield from map(Curve, _FUNCTIONS)
    yield Curve("log", 1.0)
    if len(np.unique(pair[:, 0])) >= _FEWEST_TO_SHIFT:
        yield Curve("log", _best_shift(pair))


def _best_shift(pair: Array) -> float:
    """In other units, the 1 of log(1 + x) is another number."""
    low = float(pair[:, 0].min())
    width = float(np.ptp(pair[:, 0]))

    def shift(power: float) -> float:
        return float(width * np.exp(power) - low)

    def miss(power: float) -> float:
        return regress(curve_columns(pair, Curve("log", shift(power)))[:, :2], pair[:, 1])[1] ** 2

    return shift(lowest_point(miss, -20, 1))


def lowest_point(function: Callable[[float], float], start: float, end: float) -> float:
    """Of a function with one minimum between the ends, to 1e-9, by golden-section search.

    >>> round(lowest_point(lambda x: (x - 2) ** 2, -20, 5), 8)
    2.0
    """
    best = start + _GOLDEN_SHARE * (end - start)
    lowest = function(best)
    # `end` is always the further from the best point, so the next trial goes on that side.
    while abs(end - start) > 1e-9:
        trial = best + _GOLDEN_SHARE * (end - best)
        if (height := function(trial)) < lowest:
            start = best
            best = trial
            lowest = height
        else:
            end = start
            start = trial
    return best
