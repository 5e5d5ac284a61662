"""Exact relations between columns, each as short as it can be."""

import numpy as np

from solvers.arrays import Array

_SAME = 1e-8


def shortest_relations(relations: Array) -> list[Array]:
    """Rewrite each relation with the help of the others while that removes terms.

    From copy = a and total = a + b, a basis may give copy = total − b.
    """
    relations = relations.copy()
    improved = relations.shape[1] > 1
    while improved:
        improved = False
        for at in range(relations.shape[1]):
            shorter = _shortened(relations[:, at], np.delete(relations, at, axis=1))
            if shorter is not None:
                relations[:, at], improved = shorter, True
    return sorted(relations.T, key=lambda weights: (*np.flatnonzero(weights)[::-1],))


def _shortened(relation: Array, others: Array) -> Array | None:
    support = np.flatnonzero(relation)
    with np.errstate(all="ignore"):
        ratios = np.sort(relation[support, None] / others[support], axis=0)
        # Only a multiple that cancels two terms at once can gain anything.
        repeats = np.abs(np.diff(ratios, axis=0)) <= _SAME * np.abs(ratios[1:])
    repeats &= np.isfinite(ratios[1:])
    for place, other in np.argwhere(repeats):
        candidate = relation - ratios[place, other] * others[:, other]
        candidate[np.abs(candidate) <= 4 * _SAME * np.abs(relation)] = 0.0
        if 0 < np.count_nonzero(candidate) < len(support):
            return candidate
    return None
