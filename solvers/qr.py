"""Householder QR on a basis of the columns: P = QQᵀ."""

import numpy as np

from solvers.arrays import Array
from solvers.design import Design
from solvers.result import Fit, make_fit


def solve(design: Design, y: Array) -> Fit:
    """Under rank loss, the columns outside the basis get coefficients of zero."""
    basis = design.span.basis
    q, r = np.linalg.qr(design.working()[:, basis])

    def solve_for(values: Array) -> Array:
        working = np.zeros((design.count, *np.shape(values)[1:]))
        working[basis] = np.linalg.solve(r, q.T @ values)
        return working

    note = "X = QR with orthonormal Q, so P = QQᵀ and XᵀX is never formed."
    # Q(Qᵀv), not Xθ, which cancels digits when the coefficients are large.
    return make_fit("qr", design, y, solve_for, note, lambda values: q @ (q.T @ values))
