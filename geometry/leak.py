"""The fewest features that give y."""

from itertools import combinations
from math import comb

import numpy as np

from geometry.chance import CHANCE, overlap_p_value
from geometry.columns import Bases
from geometry.selection import needed_features
from solvers.arrays import Array

_MOST_TRIES = 3000


def unexplained(bases: list[Array], y: Array) -> tuple[float, int]:
    """The residual sum of squares of y on these bases, and their rank."""
    matrix = np.hstack(bases)
    weights, _, rank, _ = np.linalg.lstsq(matrix, y, rcond=1e-13)
    return float(np.sum((y - matrix @ weights) ** 2)), int(rank)


def fewest_features(
    independent: Bases, stand_ins: Bases, y: Array, df: int, allowed: float
) -> list[str]:
    """Those that leave y a variance of at most `allowed`, by more than chance. Else none.

    Elimination from the `independent` features finds one such set. Features that overlap with
    others, the `stand_ins`, may make a smaller one, so small sets of them are tried too.
    """
    found = needed_features(independent, y, df, allowed) if independent else []
    pool = {name: independent[name] for name in found} | stand_ins

    def gives_y(names: tuple[str, ...]) -> bool:
        squares, rank = unexplained([pool[name] for name in names], y)
        if squares > allowed * (df - rank):
            return False
        p_value = overlap_p_value(float(y @ y) / max(squares, 1e-300), 1, rank, df)
        return p_value < CHANCE / min(comb(len(independent | stand_ins), len(names)), 1e12)

    sizes = range(1, len(found) or 2)
    tries = [size for size in sizes if size < 5 and comb(len(pool), size) <= _MOST_TRIES]
    for size in tries:
        if smaller := next(filter(gives_y, combinations(pool, size)), None):
            return list(smaller)
    return found if found and gives_y(tuple(found)) else []
