"""Householder QR on a basis of the columns: P = QQᵀ."""

import numpy as np

from solvers.arrays import Array
from solvers.design import Design
from solvers.result import Fit, make_fit


def solve(design: Design, y: Array) -> Fit:
    """Under rank loss, the columns outside the basis get coefficients of zero.

    Blocks of rows that fit in the processor's cache are factored first, and then their stacked
    triangles. Q is the product of the two stages, and is never multiplied out.
    """
    basis = design.span.basis
    blocks = list(design.blocks())
    leaves = [np.linalg.qr(design.working(rows)[:, basis]) for rows in blocks]
    top, r = np.linalg.qr(np.vstack([leaf.R for leaf in leaves]))
    ends = np.cumsum([len(leaf.R) for leaf in leaves])

    def coordinates(values: Array) -> Array:
        """Qᵀv."""
        values = np.asarray(values)
        parts = [leaf.Q.T @ values[rows] for leaf, rows in zip(leaves, blocks, strict=True)]
        return top.T @ np.concatenate(parts)

    def project(values: Array) -> Array:
        """Q(Qᵀv), not Xθ, which cancels digits when the coefficients are large."""
        parts = np.split(top @ coordinates(values), ends[:-1])
        return np.concatenate([leaf.Q @ part for leaf, part in zip(leaves, parts, strict=True)])

    def solve_for(values: Array) -> Array:
        working = np.zeros((design.count, *np.shape(values)[1:]))
        working[basis] = np.linalg.solve(r, coordinates(values))
        return working

    note = "X = QR with orthonormal Q, so P = QQᵀ and XᵀX is never formed."
    return make_fit("qr", design, y, solve_for, note, project)
