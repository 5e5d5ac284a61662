"""How often unrelated columns overlap by chance."""

import math

from geometry.distributions import beta_tail

CHANCE = 1e-3
"""How often a table of unrelated columns may raise the alarm."""


def overlap_p_value(inflation: float, own: int, others: int, df: int) -> float:
    """The chance of so large a worst inflation, between normal columns that are unrelated.

    `own` columns stand against `others` in `df` dimensions. For one column R² has a beta
    distribution. For more, this is the upper tail of the Tracy–Widom approximation to the largest
    canonical correlation (Johnstone, Annals of Statistics, 2008).
    """
    fewer, more = sorted((own, others))
    if df < own + others or not fewer or inflation <= 1:
        return 1.0
    if fewer == 1:
        return beta_tail(float(inflation) - 1, more / 2, (df - more) / 2)
    gamma, phi = (2 * math.asin(math.sqrt((count - 0.5) / df)) for count in (fewer, more))
    centre = 2 * math.log(math.tan((phi + gamma) / 2))
    sines = math.sin(phi + gamma) ** 2 * math.sin(phi) * math.sin(gamma)
    score = (math.log(inflation - 1) - centre) / (16 / df**2 / sines) ** (1 / 3)
    if score < 1:
        return 1.0
    return math.exp(-2 / 3 * score**1.5) / (4 * math.sqrt(math.pi) * score**0.75)
