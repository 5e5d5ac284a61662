"""Exact dependencies between whole features, whatever the base levels of their factors."""

from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np

from geometry.columns import Bases, closeness, side_by_side
from solvers.arrays import Array

_ABSENT = 1e-7
"""A feature whose weights in a unit relation are smaller than this is no part of it."""
_SPANNED = 1e-10


class Redundancy:
    """Features and the relations among them, from which repeated directions are shed in turn."""

    def __init__(self, bases: Bases, involved: Collection[str], rank: int) -> None:
        """`involved` are the features with an undetermined term, and `rank` is that of all."""
        self.bases = {name: basis for name, basis in bases.items() if basis.shape[1]}
        self.weights: dict[str, Array] = {}
        """For each feature in a relation: a row for each basis column, a column per relation."""
        lost = sum(basis.shape[1] for basis in self.bases.values()) - rank
        tied = {name: basis for name, basis in self.bases.items() if name in involved}
        if lost > 0 and tied:
            matrix, places = side_by_side(tied)
            relations = np.linalg.svd(matrix)[2][-lost:].T
            self._keep({name: relations[place] for name, place in places.items()})

    def is_implied(self, name: str) -> bool:
        """Whether the other features span all that this one does."""
        return name in self.weights and not _kernel(self.weights[name].T).size

    def count_within(self, group: Collection[str]) -> int:
        """The independent relations that need no feature outside the group."""
        return int(self._within(group).shape[1])

    def smallest_group(self) -> list[str]:
        """Features that are related, and would not be without any one of them."""
        for pair in combinations(self.weights, 2):
            touching = closeness(*(self.bases[name] for name in pair)) > 1 - 1e-9
            if touching and self.count_within(pair):
                return list(pair)
        group = list(self.weights)
        for name in reversed(group.copy()):
            if self.count_within(rest := [other for other in group if other != name]):
                group = rest
        return group

    def shed(self, name: str, group: Collection[str] | None = None) -> None:
        """Take from a feature what the rest of `group`, or else all the others, imply."""
        if name not in self.weights:
            return
        own = self.weights[name]
        remaining = _kernel((own if group is None else own @ self._within(group)).T)
        if remaining.shape[1] == len(own):  # Its part in the group is too small to tell.
            remaining = _kernel(own.T)
        leaving = _kernel(remaining.T)
        relations = _kernel(leaving.T @ own)
        self.bases[name] = self.bases[name] @ remaining
        if not remaining.size:
            del self.bases[name]
        weights = self.weights | {name: remaining.T @ own}
        self._keep({other: rows @ relations for other, rows in weights.items()})

    def remove(self, name: str) -> None:
        """The whole feature, and not only what the others imply of it."""
        self.shed(name)
        self.bases.pop(name, None)
        self.weights.pop(name, None)

    def _within(self, group: Collection[str]) -> Array:
        """The mixes of the relations that need no feature outside the group."""
        count = next((rows.shape[1] for rows in self.weights.values()), 0)
        outside = [rows for name, rows in self.weights.items() if name not in group]
        return _kernel(np.vstack([np.zeros((0, count)), *outside]))

    def _keep(self, weights: dict[str, Array]) -> None:
        self.weights = {
            name: rows for name, rows in weights.items() if np.linalg.norm(rows) > 2 * _ABSENT
        }


def independent_parts(bases: Bases) -> Bases:
    """Of each feature, the contrasts that those before it do not span."""
    return {name: part for name, part, _ in _in_turn(bases) if part.size}


def gains_in_turn(bases: Bases, y: Array) -> dict[str, float]:
    """The sum of squares of y that each feature explains after those before it."""
    return {name: float(np.sum((y @ axes) ** 2)) for name, _, axes in _in_turn(bases)}


def _in_turn(bases: Bases) -> Iterator[tuple[str, Array, Array]]:
    """Each feature's new contrasts, and orthonormal axes for what they add."""
    axes = np.zeros((max(map(len, bases.values()), default=0), 0))
    for name, basis in bases.items():
        added = basis
        for _ in range(2):  # Twice, since once leaves its own rounding.
            added = added - axes @ (axes.T @ added)
        u, values, vt = np.linalg.svd(added, full_matrices=False)
        new = values > _SPANNED
        yield name, basis @ vt[new].T, u[:, new]
        axes = np.hstack([axes, u[:, new]])


def _kernel(matrix: Array) -> Array:
    """Orthonormal columns that the matrix sends to zero."""
    if not matrix.size:
        return np.eye(matrix.shape[1])
    _, values, vt = np.linalg.svd(matrix, full_matrices=len(matrix) < matrix.shape[1])
    return vt[np.count_nonzero(values > _ABSENT) :].T
