"""Recursive least squares: take in one row at a time by the Sherman–Morrison update."""

import numpy as np

from solvers.arrays import Array, FitError
from solvers.design import Design
from solvers.result import Fit, make_fit

_FIRST_BLOCK_CONDITION = 30.0


def solve(design: Design, y: Array, *, forgetting: float = 1.0) -> Fit:
    """Each new row multiplies the weight of all earlier ones by `forgetting`.

    `path` holds the coefficients after the first block and after each later row.
    """
    if not 0 < forgetting <= 1:
        raise FitError(f"forgetting is {forgetting}. Pass a number above 0 and at most 1.")
    # The update works on (XᵀX)⁻¹, so run it in coordinates where that is well conditioned.
    whitener = design.span.whitener
    rows = design.working() @ whitener
    first = _first_block(rows)
    roots = np.sqrt(forgetting) ** np.arange(first)[::-1]
    start = np.linalg.pinv(rows[:first] * roots[:, None])
    gains = _gains(rows[first:], start @ start.T, forgetting)

    def follow(values: Array) -> Array:
        path = [(start * roots) @ values[:first]]
        for row, gain, value in zip(rows[first:], gains, values[first:], strict=True):
            path.append(path[-1] + np.multiply.outer(gain, value - row @ path[-1]))
        return np.array(path)

    path = follow(y)
    memory = f", forgetting by {forgetting:g} a row" if forgetting < 1 else ""
    return make_fit(
        "rls",
        design,
        y,
        solve=lambda values: whitener @ follow(values)[-1],
        note=f"Started from the first {first} rows, then took {len(gains)} one by one{memory}.",
        working=whitener @ path[-1],
        path=path @ (design.coding.to_terms @ whitener).T,
    )


def _first_block(rows: Array) -> int:
    """The number of rows it takes to determine every coefficient well."""
    size = max(rows.shape[1], 1)
    while size < len(rows) and rows.shape[1]:
        values = np.linalg.svd(rows[:size], compute_uv=False)
        if values[-1] * _FIRST_BLOCK_CONDITION > max(values[0], np.sqrt(size / len(rows)) / 30):
            break
        size += 1 + size // 4
    return min(size, len(rows))


def _gains(rows: Array, inverse_gram: Array, forgetting: float) -> Array:
    """How far each row's surprise moves the coefficients. It does not depend on y."""
    gains = np.empty_like(rows)
    with np.errstate(all="ignore"):
        for gain, row in zip(gains, rows, strict=True):
            direction = inverse_gram @ row
            spread = forgetting + row @ direction
            gain[:] = direction / spread
            # This outer product is exactly symmetric, which keeps the update from drifting.
            downdate = np.multiply.outer(direction, direction) / spread
            inverse_gram = (inverse_gram - downdate) / forgetting
    if not np.isfinite(gains).all():
        raise FitError(
            "The stream forgot a column that had stopped varying. Move forgetting closer to 1."
        )
    return gains
