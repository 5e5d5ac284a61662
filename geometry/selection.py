"""Which features a vector needs, and what leaving one out costs."""

from dataclasses import dataclass

import numpy as np

from geometry.columns import Bases, largest_square, settled, side_by_side
from solvers.arrays import Array


@dataclass(frozen=True, eq=False)
class Dual:
    """The dual basis of independent features.

    A feature's rows span what it alone adds to the others. The longer they are, the less that is.
    """

    rows: Array
    places: dict[str, slice]
    axes: Array
    """Orthonormal. `rows` are in these coordinates."""

    @classmethod
    def of(cls, bases: Bases) -> Dual:
        matrix, places = side_by_side(bases)
        axes, factor = np.linalg.qr(matrix)
        diagonal = np.diag(factor)
        np.fill_diagonal(factor, np.where(np.abs(diagonal) > 1e-16, diagonal, 1e-16))
        return cls(np.linalg.inv(factor), places, axes)

    def inflation(self, name: str) -> float:
        """Of the feature's worst contrast: 1/(1 − ρ²) for the largest canonical correlation."""
        return max(largest_square(self.rows[self.places[name]]), 1.0)

    def inflation_without(self, name: str, other: str) -> float:
        rows = self.rows[self.places[name]]
        leaving = self.own_axes(other)
        return max(largest_square(rows - rows @ leaving @ leaving.T), 1.0)

    def worst_contrast(self, name: str) -> Array:
        """As weights on the feature's basis."""
        return np.linalg.svd(self.rows[self.places[name]], full_matrices=False)[0][:, 0]

    def own_axes(self, name: str) -> Array:
        rows = self.rows[self.places[name]]
        return rows.T / np.linalg.norm(rows) if len(rows) == 1 else np.linalg.qr(rows.T)[0]

    def cost(self, name: str, coordinates: Array) -> float:
        """The rise in a vector's residual sum of squares without this feature."""
        along = coordinates @ self.own_axes(name)
        return float(along @ along)

    def without(self, name: str) -> Dual:
        leaving = self.own_axes(name)
        places = {other: place for other, place in self.places.items() if other != name}
        rows = (self.rows @ leaving) @ -leaving.T
        rows += self.rows
        return Dual(rows, places, self.axes)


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

    while len(dual.places) > 1:
        costs = {name: dual.cost(name, coordinates) for name in dual.places if name not in kept}
        idle = [name for name, cost in costs.items() if can_go(name, cost)]
        if not idle:
            break
        # Ranking them all afresh for each removal is slow, so the idlest third go in one round.
        idle.sort(key=lambda name: settled(costs[name] / bases[name].shape[1]))
        for name in idle[: max(len(idle) // 3, 1)]:
            cost = dual.cost(name, coordinates)
            if cost <= 2 * costs[name] + squares / 100 and can_go(name, cost):
                squares += cost
                residual_df += bases[name].shape[1]
                dual = dual.without(name)
    return list(dual.places)
