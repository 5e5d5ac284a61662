"""The singular value decomposition: P = UUᵀ, and the shortest θ among those that fit."""

import numpy as np

from solvers.arrays import Array, column_lengths, nonzero
from solvers.design import Design
from solvers.factor import orthonormal_factors
from solvers.result import Fit, make_fit


def solve(design: Design, y: Array) -> Fit:
    """The rank is the design's own, so no singular value is cut off here."""
    span = design.span
    coding = design.coding
    columns = design.working()
    q, r = orthonormal_factors(columns if span.rank == design.count else columns[:, span.basis])
    lengths = nonzero(column_lengths(r))
    u, values, vt = np.linalg.svd(r / lengths)
    to_working = np.zeros((design.count, span.rank))
    to_working[span.basis] = vt.T / values / lengths[:, None]
    # The shortest solution has no part along any relation between the columns.
    null = np.linalg.qr(span.relations)[0]
    to_working -= coding.to_working @ (null @ (null.T @ (coding.to_terms @ to_working)))
    return make_fit(
        "svd",
        design,
        y,
        solve=lambda v: to_working @ (u.T @ (q.T @ v)),
        project=lambda v: q @ (u @ (u.T @ (q.T @ v))),
        note="X = UΣVᵀ, so P = UUᵀ. Where many θ fit alike, this is the shortest.",
    )
