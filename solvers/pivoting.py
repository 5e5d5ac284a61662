"""The order in which QR with column pivoting takes the columns. numpy's QR does not pivot."""

import numpy as np

from solvers.arrays import Array, Indices

_PANEL = 48
"""Columns taken between updates of the rest, which are quick only as one matrix product."""
_CANCELLED = 1e-4
"""Squared lengths are kept up by subtraction, and measured afresh once they shrink this much."""
_TIE = 1e-10
"""Among lengths this close the first column wins, so that rounding does not choose."""


def pivot_order(columns: Array, rank: int) -> Indices:
    """Each of the first `rank` is the farthest from the span of those before. The rest follow.

    >>> pivot_order(np.array([[1.0, 3, 0], [0, 0, 2]]), 2).tolist()
    [1, 2, 0]
    """
    rest = columns.T
    places = np.arange(len(rest))
    order: list[int] = []
    while len(order) < rank:
        taken, directions, components = _panel(rest, min(_PANEL, rank - len(order)))
        order.extend(places[taken])
        places = np.delete(places, taken)
        rest = np.delete(rest, taken, axis=0)
        rest -= np.delete(components, taken, axis=1).T @ directions
    return np.array([*order, *places], dtype=np.intp)


def _panel(vectors: Array, most: int) -> tuple[list[int], Array, Array]:
    """Gram–Schmidt on rows: those taken, their directions, and every row's part along each."""
    squares = np.einsum("ij,ij->i", vectors, vectors)
    floor = _CANCELLED * squares.max()
    directions = np.empty((most, vectors.shape[1]))
    components = np.empty((most, len(vectors)))
    taken: list[int] = []
    while (done := len(taken)) < most and (longest := squares.max()) >= floor:
        pivot = int(np.argmax(squares >= (1 - _TIE) * longest))
        earlier = directions[:done]
        new = vectors[pivot] - components[:done, pivot] @ earlier
        new -= (earlier @ new) @ earlier  # A second pass makes it orthogonal to within rounding.
        directions[done] = new / np.sqrt(new @ new)
        components[done] = vectors @ directions[done]
        squares -= components[done] ** 2
        squares[pivot] = -np.inf
        taken.append(pivot)
    return taken, directions[: len(taken)], components[: len(taken)]
