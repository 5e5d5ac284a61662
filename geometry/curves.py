"""One column as a well-known function of another, whatever the units of each."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from geometry.columns import regress
from geometry.rounding import FIVE_DIGITS, rounding_steps
from solvers.arrays import Array, Mask

Shape = Literal["log", "sqrt", "cbrt", "reciprocal", "asinh", "logit"]

_FUNCTIONS: dict[Shape, Callable[[Array], Array]] = {
    "log": np.log,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "reciprocal": np.reciprocal,
    "asinh": np.arcsinh,
    "logit": lambda share: np.log(share / (1 - share)),
}
_FEWEST_TO_SHIFT = 12
"""In fewer distinct values, a logarithm with a free shift follows too many gentle curves."""


class Curve(NamedTuple):
    shape: Shape
    shift: float = 0.0
    """Added before the function is taken."""

    def at(self, values: Array) -> Array:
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
    return bool(miss <= min(allowed, straight / 3, spread / 100))


def _candidates(pair: Array) -> Iterator[Curve]:
    yield from (Curve("log"), Curve("log", 1.0))
    yield from (Curve(shape) for shape in _FUNCTIONS if shape != "log")
    if len(np.unique(pair[:, 0])) >= _FEWEST_TO_SHIFT:
        yield Curve("log", _best_shift(pair))


def _best_shift(pair: Array) -> float:
    """In other units, the 1 of log(1 + x) is another number."""
    from scipy.optimize import minimize_scalar  # Slow to import.

    low, width = float(pair[:, 0].min()), float(np.ptp(pair[:, 0]))

    def shift(power: float) -> float:
        return float(width * np.exp(power) - low)

    def miss(power: float) -> float:
        return regress(curve_columns(pair, Curve("log", shift(power)))[:, :2], pair[:, 1])[1] ** 2

    return shift(minimize_scalar(miss, bounds=(-20, 1), options={"xatol": 1e-9}).x)
