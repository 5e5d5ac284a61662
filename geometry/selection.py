"""Which features a vector needs, and what leaving one out costs."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geometry.columns import Bases, largest_square, settled, side_by_side
from solvers.arrays import Array
from solvers.factor import triangular_inverse


@dataclass(frozen=True, eq=False)
class Dual:
    """The dual basis of independent features: R⁻¹, where their bases side by side are QR.

    A feature's rows span what it alone adds to the others. The longer they are, the less that is.
    """

    bases: Bases
    rows: dict[str, Array]
    """For each feature, one for each column of its basis."""
    axes: Array
    """Q. The `rows` are in these coordinates."""

    @classmethod
    def of(cls, bases: Bases) -> Dual:
        if not bases:
            return cls({}, {}, np.zeros((0, 0)))
        matrix, places = side_by_side(bases)
        axes, factor = np.linalg.qr(matrix)
        diagonal = np.diag(factor)
        np.fill_diagonal(factor, np.where(np.abs(diagonal) > 1e-16, diagonal, 1e-16))
        inverse = triangular_inverse(factor)
        return cls(dict(bases), {name: inverse[place] for name, place in places.items()}, axes)

    @cached_property
    def inflations(self) -> dict[str, float]:
        """Of each feature's worst contrast: 1/(1 − ρ²) for the largest canonical correlation."""
        return {name: max(largest_square(rows), 1.0) for name, rows in self.rows.items()}

    def inflation_without(self, name: str, other: str) -> float:
        """That of the feature `name`, once `other` has left the model."""
        return max(largest_square(_orthogonal_to(self.rows[name], _axes(self.rows[other]))), 1.0)

    def worst_contrast(self, name: str) -> Array:
        """As weights on the feature's basis."""
        return np.linalg.svd(self.rows[name], full_matrices=False)[0][:, 0]

    def cost(self, name: str, coordinates: Array) -> float:
        """The rise in a vector's residual sum of squares without this feature."""
        along = coordinates @ _axes(self.rows[name])
        return float(along @ along)

    def without(self, names: Collection[str]) -> Dual:
        """The dual basis of the other features, in the same axes."""
        bases = {name: basis for name, basis in self.bases.items() if name not in names}
        if not bases or not names:
            return Dual(bases, {name: self.rows[name] for name in bases}, self.axes)
        leaving = _axes(np.vstack([self.rows[name] for name in names]))
        staying, places = side_by_side({name: self.rows[name].T for name in bases})
        rows = _orthogonal_to(staying.T, leaving)
        return Dual(bases, {name: rows[place] for name, place in places.items()}, self.axes)


def needed_features(
    bases: Bases, vector: Array, df: int, allowed: float, kept: frozenset[str] = frozenset()
) -> list[str]:
    """Few features that leave `vector` a residual variance of at most `allowed`.

    Backward elimination, since a forward search misses columns that matter only together.
    """
    dual = Dual.of(bases)
    coordinates = vector @ dual.axes
    squares = float(np.sum((vector - dual.axes @ coordinates) ** 2))
    residual_df = df - len(coordinates)

    def can_go(name: str, cost: float) -> bool:
        return squares + cost <= allowed * (residual_df + bases[name].shape[1])

    while len(dual.bases) > 1:
        costs = {name: dual.cost(name, coordinates) for name in dual.bases if name not in kept}
        idle = [name for name, cost in costs.items() if can_go(name, cost)]
        if not idle:
            break
        # Ranking them all afresh for each removal is slow, so the idlest third go in one round.
        idle.sort(key=lambda name: settled(costs[name] / bases[name].shape[1]))
        gone: list[str] = []
        lost_axes = np.zeros((len(coordinates), 0))
        for name in idle[: max(len(idle) // 3, 1)]:
            rows = dual.rows[name]
            if gone:  # Twice, since once leaves its own rounding.
                rows = _orthogonal_to(_orthogonal_to(rows, lost_axes), lost_axes)
            own_axes = _axes(rows)
            along = coordinates @ own_axes
            cost = float(along @ along)
            if cost <= 2 * costs[name] + squares / 100 and can_go(name, cost):
                squares += cost
                residual_df += bases[name].shape[1]
                gone.append(name)
                lost_axes = np.hstack([lost_axes, own_axes])
        dual = dual.without(gone)
    return list(dual.bases)


def _axes(rows: Array) -> Array:
    """Orthonormal columns that span these rows."""
    return rows.T / math.sqrt(np.vdot(rows, rows)) if len(rows) == 1 else np.linalg.qr(rows.T)[0]


def _orthogonal_to(rows: Array, axes: Array) -> Array:
    return rows - (rows @ axes) @ axes.T
