"""The beta distribution, and Fisher's F, Student's t and χ², which all follow from it.

scipy has these, but it cannot be had in a browser, where a published site runs.
"""

import math
from functools import lru_cache
from itertools import count

_ENDLESS = 1e20
"""With this many residual degrees of freedom, F is χ² / df to within rounding."""
_STIRLING_SERIES = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def f_tail(f: float, df: float, residual_df: float) -> float:
    """The p value of an F statistic. For a t statistic, pass t² with `df` 1.

    >>> round(f_tail(3, 2, 2), 12)
    0.25
    """
    if not (f >= 0 and df > 0 and residual_df > 0):
        return math.nan
    return beta_tail(float(f) * float(df / residual_df), float(df / 2), float(residual_df / 2))


@lru_cache(maxsize=256)
def f_quantile(share: float, df: float, residual_df: float) -> float:
    """By bisection on a logarithmic scale, until the two ends are neighbouring floats."""
    if not (df > 0 and residual_df > 0):
        return math.nan
    low = 1e-150
    high = 1e150
    while low < (middle := math.sqrt(low * high)) < high:
        if f_tail(middle, df, residual_df) > 1 - share:
            low = middle
        else:
            high = middle
    return high


def t_critical(confidence: float, df: float) -> float:
    """Half the width of a confidence interval, in standard errors.

    >>> round(t_critical(0.95, 10), 3)
    2.228
    """
    return math.sqrt(f_quantile(confidence, 1, df))


def chi_squared_quantile(share: float, df: float) -> float:
    """The value that this share of χ² lies below."""
    return df * f_quantile(share, df, _ENDLESS)


def beta_tail(odds: float, a: float, b: float) -> float:
    """The chance that B / (1 − B) exceeds `odds`, for B from Beta(a, b).

    The odds give both B and 1 − B to full precision, which neither does for the other.
    """
    if odds <= 0:
        return 1.0
    if odds == math.inf:
        return 0.0
    x = odds / (1 + odds)
    y = 1 / (1 + odds)
    if odds < a / b:
        return 1 - _below_the_mean(a, b, x, y)
    return _below_the_mean(b, a, y, x)


def _below_the_mean(a: float, b: float, x: float, y: float) -> float:
    """The regularised incomplete beta function, for y = 1 − x.

    This continued fraction loses no digits to a large a or b (DiDonato and Morris, ACM
    Transactions on Mathematical Software, 1992). It is summed by Lentz's method.
    """
    shortfall = a * y - b * x
    fraction = a * (shortfall + 1) / (a + 1)
    upper = fraction
    lower = 0.0
    for k in count(1):
        shared = k * (b - k) * x / (a + 2 * k - 1)
        numerator = shared * x * (a + k - 1) * (a + b + k - 1) / (a + 2 * k - 1)
        denominator = k + shared + (a + k) * (shortfall + 1 + k * (1 + y)) / (a + 2 * k + 1)
        upper = denominator + numerator / upper
        lower = 1 / (denominator + numerator * lower)
        fraction *= upper * lower
        if not abs(upper * lower - 1) > 4e-16:
            break
    return _kernel(a, b, x, y) / fraction


def _kernel(a: float, b: float, x: float, y: float) -> float:
    """xᵃyᵇ / B(a, b), arranged so that no large logarithms cancel."""
    total = a + b
    shortfall = a * y - b * x
    exponent = (
        a * _log_of_ratio(x * total / a, -shortfall / a)
        + b * _log_of_ratio(y * total / b, shortfall / b)
        + _stirling_error(total)
        - _stirling_error(a)
        - _stirling_error(b)
    )
    return math.sqrt(a * b / (math.tau * total)) * math.exp(exponent)


def _log_of_ratio(ratio: float, excess: float) -> float:
    """`excess` is the ratio less 1, known more exactly than by that subtraction."""
    return math.log1p(excess) if excess > -0.5 else math.log(ratio)


def _stirling_error(z: float) -> float:
    """log Γ(z), less Stirling's approximation to it."""
    if z < 12:
        return math.log(math.gamma(z) * math.exp(z) / (z**z * math.sqrt(math.tau / z)))
    return sum(weight / z ** (2 * k + 1) for k, weight in enumerate(_STIRLING_SERIES))
