"""Exact relations between single columns, each as short as it can be."""

import numpy as np

from geometry.columns import Columns
from solvers.arrays import Array, column_lengths, upper_factor
from solvers.coding import Coding
from solvers.rank import find_span

_SAME = 1e-8


def parallel_sets(columns: Columns, terms: list[int]) -> list[list[int]]:
    """The terms, gathered into sets that differ only in scale and offset. Most have one member."""
    lengths = column_lengths(columns.terms[:, terms])
    unit = columns.terms[:, terms] / lengths
    dust = columns.dust[terms] / lengths
    cosines = unit.T @ unit
    sets: dict[int, list[int]] = {}
    for at, term in enumerate(terms):
        home = at
        for first in np.flatnonzero(np.abs(cosines[at, :at]) > 1 - 1e-6).tolist():
            gap = np.linalg.norm(unit[:, at] - np.sign(cosines[at, first]) * unit[:, first])
            if first in sets and gap <= 4 * (dust[at] + dust[first]):
                home = first
                break
        sets.setdefault(home, []).append(term)
    return list(sets.values())


def relations_among(columns: Array, rows: int, offsets: Array) -> list[Array]:
    """Weights that sum the columns to zero, shortest first. `offsets` are as in `Coding`.

    They depend on the order of the columns, but not on their units or on the order of the rows.
    """
    coding = Coding.plain(columns.shape[1])
    coding.rounding[:] = offsets
    relations = find_span(upper_factor(columns), rows, coding).relations
    lengths = column_lengths(columns)[:, None]
    shortest = _shortest(_echelon(relations * lengths)) / lengths
    return sorted(
        shortest.T, key=lambda weights: (np.count_nonzero(weights), *np.flatnonzero(weights))
    )


def less(relation: Array, multiple: Array) -> Array:
    """Their difference, with no dust where weights cancel."""
    difference = relation - multiple
    difference[np.abs(difference) <= 4 * _SAME * np.abs(relation)] = 0.0
    return difference


def _echelon(relations: Array) -> Array:
    """The one basis in which each relation gives a late column from earlier, independent ones."""
    free = np.ones(relations.shape[1], dtype=bool)
    for row in reversed(range(len(relations))):
        candidates = np.abs(relations[row]) * free
        if candidates.any():
            pivot = int(np.argmax(candidates / np.maximum(column_lengths(relations), 1e-300)))
            free[pivot] = False
            others = np.flatnonzero(relations[row])
            others = others[others != pivot]
            multiples = np.outer(
                relations[:, pivot], relations[row, others] / relations[row, pivot]
            )
            relations[:, others] = less(relations[:, others], multiples)
    last = [np.flatnonzero(weights)[-1] for weights in relations.T if weights.any()]
    return relations[:, relations.any(axis=0)][:, np.argsort(last)]


def _shortest(relations: Array) -> Array:
    """Rewrite each relation with the help of the others while that removes terms.

    From total = a + b and more = a + b + c comes more = total + c.
    """
    improved = relations.shape[1] > 1
    while improved:
        improved = False
        for at in range(relations.shape[1]):
            shorter = _shortened(relations[:, at], np.delete(relations, at, axis=1))
            if shorter is not None:
                relations[:, at] = shorter
                improved = True
    return relations


def _shortened(relation: Array, others: Array) -> Array | None:
    support = np.flatnonzero(relation)
    with np.errstate(all="ignore"):
        ratios = np.sort(relation[support, None] / others[support], axis=0)
        # Only a multiple that cancels two terms at once can gain anything.
        repeats = np.abs(np.diff(ratios, axis=0)) <= _SAME * np.abs(ratios[1:])
    repeats &= np.isfinite(ratios[1:])
    candidates = [
        less(relation, ratios[place, other] * others[:, other])
        for other, place in np.argwhere(repeats.T)
    ]
    shorter = [weights for weights in candidates if 0 < np.count_nonzero(weights) < len(support)]
    return min(
        shorter,
        key=lambda weights: (np.count_nonzero(weights), *np.flatnonzero(weights)),
        default=None,
    )
