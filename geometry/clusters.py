"""Which things hang together, and an order that puts alike things side by side."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array, Indices, Mask


def connected_components(linked: Mask) -> tuple[int, Indices]:
    """The number of groups in a symmetric matrix of links, and the group of each member.

    >>> count, labels = connected_components(np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]]) > 0)
    >>> count, labels.tolist()
    (2, [0, 1, 0])
    """
    one, other = np.nonzero(linked)
    firsts, labels = np.unique(first_of_group(one, other, len(linked)), return_inverse=True)
    return len(firsts), labels


def first_of_group(one: Indices, other: Indices, members: int) -> Indices:
    """For each member, the lowest that it can reach, where one[k] is linked to other[k].

    Groups merge in rounds, as in Shiloach and Vishkin (1982), so a long chain takes few rounds.

    >>> first_of_group(np.array([3, 1]), np.array([2, 3]), 5).tolist()
    [0, 1, 1, 1, 4]
    """
    firsts = np.arange(members)
    while (apart := one != other).any():
        one = one[apart]
        other = other[apart]
        np.minimum.at(firsts, np.maximum(one, other), np.minimum(one, other))
        while (firsts[firsts] != firsts).any():
            firsts = firsts[firsts]
        one = firsts[one]
        other = firsts[other]
    return firsts


@dataclass(frozen=True, eq=False)
class _Cluster:
    members: list[int]
    lengths: Array
    """Of the shortest walk through all the members, by the places of its first and last."""
    halves: tuple[_Cluster, _Cluster] | None = None


def leaf_order(distances: Array) -> Indices:
    """Cluster by average linkage, and turn each branch so that neighbours are closest in sum.

    That is the optimal leaf ordering of Bar-Joseph, Gifford and Jaakkola (Bioinformatics, 2001).

    >>> spots = np.array([0.0, 9, 1, 7])
    >>> leaf_order(np.abs(spots - spots[:, None])).tolist()
    [0, 2, 3, 1]
    """
    clusters = [_Cluster([at], np.zeros((1, 1))) for at in range(len(distances))]
    apart = distances + np.diag(np.full(len(distances), np.inf))
    for _ in range(len(distances) - 1):
        kept, gone = sorted(np.unravel_index(np.argmin(apart), apart.shape))
        sizes = [len(clusters[at].members) for at in (kept, gone)]
        apart[kept] = apart[:, kept] = (sizes[0] * apart[kept] + sizes[1] * apart[gone]) / sum(
            sizes
        )
        apart[gone] = apart[:, gone] = np.inf
        clusters[kept] = _joined(clusters[kept], clusters[gone], distances)
    whole = clusters[0]
    first, last = np.unravel_index(np.argmin(whole.lengths), whole.lengths.shape)
    return np.array(_walk(whole, int(first), int(last), distances), dtype=np.intp)


def _joined(left: _Cluster, right: _Cluster, distances: Array) -> _Cluster:
    steps = distances[np.ix_(left.members, right.members)]
    across = _shortest_chain(_shortest_chain(left.lengths, steps), right.lengths)
    # A walk cannot end in the half where it began.
    split = len(across)
    lengths = np.full((sum(across.shape),) * 2, np.inf)
    lengths[:split, split:] = across
    lengths[split:, :split] = across.T
    return _Cluster(left.members + right.members, lengths, (left, right))


def _shortest_chain(first: Array, second: Array) -> Array:
    return (first[:, :, None] + second).min(axis=1)


def _walk(cluster: _Cluster, first: int, last: int, distances: Array) -> list[int]:
    if cluster.halves is None:
        return cluster.members
    if first > last:
        return _walk(cluster, last, first, distances)[::-1]
    left, right = cluster.halves
    last -= len(left.members)
    steps = distances[np.ix_(left.members, right.members)]
    lengths = left.lengths[first][:, None] + steps + right.lengths[last]
    leaves, enters = np.unravel_index(np.argmin(lengths), lengths.shape)
    return _walk(left, first, int(leaves), distances) + _walk(right, int(enters), last, distances)
