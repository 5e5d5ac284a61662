"""How coarsely a column's values were rounded, and whether that explains a miss."""

from decimal import Decimal

import numpy as np

from solvers.arrays import EPSILON, Array

FIVE_DIGITS = 1e-10
"""A share of variance so small that it counts as rounding, however the values are written."""
_UNIFORM = 12**-0.5
"""The standard deviation of the error that rounding to a step of 1 leaves."""


def rounding_steps(values: Array) -> tuple[float, float]:
    """The typical size of the last digit, and its largest. Flags and small counts are exact."""
    distinct = np.unique(values)
    if len(distinct) < 3:
        return 0.0, 0.0
    some = np.append(distinct[:: len(distinct) // 100 + 1], distinct[-1])
    steps = np.maximum(_grid_step(distinct), _last_digits(some))
    typical = float(np.sqrt(np.mean(steps**2)))
    return (typical, float(steps.max())) if typical < values.std() / 5 else (0.0, 0.0)


def is_within(steps: Array, miss: float, worst: float, df: int) -> bool:
    """Whether rounding to `steps`, each already times its weight, can leave misses so large.

    `steps` has a row of typical steps and one of the coarsest.
    `miss` is the misses' root mean square, and `worst` the largest.
    """
    typical = np.linalg.norm(steps[0]) * _UNIFORM * (1.1 + _doubt(df))
    return bool(miss <= typical and worst <= steps[1].sum() * (0.55 + _doubt(df)))


def is_widespread(steps: Array, miss: float, df: int) -> bool:
    """Rounding touches most rows. A rule that a few rows break misses by less on the whole."""
    finest = steps[0][steps[0] > 0].min(initial=np.inf)
    return bool(miss >= finest * _UNIFORM * max(0.9 - 1.5 * _doubt(df), 0.1))


def _doubt(df: int) -> float:
    return 2 / max(df, 1) ** 0.5


def _grid_step(distinct: Array) -> float:
    """The greatest common divisor of the gaps, which follows a change of units. 0 if none."""
    dust = 8 * EPSILON * float(np.abs(distinct).max())
    differences = np.unique(np.diff(distinct))
    gaps = differences[differences > 100 * dust].tolist()
    step = gaps[0] if gaps else 0.0
    error = dust
    for gap in gaps[1:]:
        # Euclid's algorithm, with a bound on each remainder's error.
        larger = gap
        larger_error = dust
        while step > 2 * error:
            times = round(larger / step)
            remainder = abs(larger - times * step)
            remainder_error = larger_error + times * error
            larger = step
            larger_error = error
            step = remainder
            error = remainder_error
        if larger < 100 * larger_error:
            return 0.0
        times = round(gap / larger)
        step = gap / times
        error = dust / times
    return step


def _last_digits(values: Array) -> Array:
    """For values kept to some significant figures, or in float32."""
    values = values[values != 0]
    written = [Decimal(repr(value)) for value in values.tolist()]
    leading_places = np.array([value.adjusted() for value in written])
    last_places = np.array([value.normalize().as_tuple().exponent for value in written])
    longest = (leading_places - last_places).max()
    steps = 10.0 ** np.maximum(last_places.min(), leading_places - longest)
    if np.abs(values).max() < 1e38 and (values == values.astype(np.float32)).all():
        steps = np.maximum(steps, np.spacing(np.abs(values).astype(np.float32)))
    return steps
