"""The triangular factor R of a tall matrix: the one small summary that replaces its rows."""

from collections.abc import Iterable

import numpy as np

from solvers.arrays import Array, column_lengths, nonzero, upper_factor

GRAM_LIMIT = 1e6
"""Up to this condition number, XᵀX keeps enough digits to certify full rank and be refined."""
_ONE_PASS_LIMIT = 30.0
_ORTHONORMAL_AT_ONCE = 5.0
_OVERLAPPING = 0.1
"""A column overlaps those before it if they leave less than this share of its squares."""
_SMALL_ENTRIES = 20_000
_LEAF_ROWS = 2048
_PANEL = 32


def condition_number(factor: Array) -> float:
    """Of the columns at unit length, so that units play no part."""
    values = np.linalg.svd(factor / nonzero(column_lengths(factor)), compute_uv=False)
    if len(values) < factor.shape[1] or values[-1] < 1e-150:
        return np.inf
    return float(values[0] / values[-1])


def gram_factor(gram: Array) -> tuple[Array, float]:
    """R with RᵀR = XᵀX and its condition number, which is infinite if there is no such R."""
    try:
        factor = np.linalg.cholesky(gram).T
        lengths = np.sqrt(np.diag(gram))
        # XᵀX has lost what an SVD of R would keep, and its eigenvalues take half as long.
        values = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
    except np.linalg.LinAlgError:
        return gram, np.inf
    return factor, float(np.sqrt(values[-1] / values[0])) if values[0] > 0 else np.inf


def triangular_inverse(upper: Array) -> Array:
    """By back substitution in panels, since numpy's `inv` would work through the zeros too."""
    if len(upper) <= _PANEL:
        return np.linalg.inv(upper)
    inverse = np.eye(len(upper))
    for start in reversed(range(0, len(upper), _PANEL)):
        end = start + _PANEL
        inverse[start:end, end:] = -upper[start:end, end:] @ inverse[end:, end:]
        diagonal_block = upper[start:end, start:end]
        inverse[start:end, start:] = np.linalg.solve(diagonal_block, inverse[start:end, start:])
    return inverse


def householder_factor(matrix: Array) -> Array:
    """Factored as a tree of short blocks, so that rounding does not grow with the rows."""
    leaf = max(_LEAF_ROWS, 8 * matrix.shape[1])
    if len(matrix) <= leaf:
        return upper_factor(matrix)
    return merge(householder_factor(matrix[at : at + leaf]) for at in range(0, len(matrix), leaf))


def merge(factors: Iterable[Array]) -> Array:
    """The factor of all the rows behind several factors. Memory does not grow with their number."""
    pending: list[Array] = []
    for factor in factors:
        pending.append(factor)
        if len(pending) == 8:
            pending = [upper_factor(np.vstack(pending))]
    return pending[0] if len(pending) == 1 else upper_factor(np.vstack(pending))


def orthonormal_factors(matrix: Array) -> tuple[Array, Array]:
    """Q and R, by the fastest route that the conditioning allows."""
    return cholesky_qr(matrix) or np.linalg.qr(matrix)


def cholesky_qr(matrix: Array) -> tuple[Array, Array] | None:
    """Q and R by Cholesky applied twice, which is as good as Householder and faster.

    None if the matrix is too small to gain by it, or XᵀX does not certify its full rank.
    """
    if matrix.size <= _SMALL_ENTRIES:
        return None
    first, condition = gram_factor(matrix.T @ matrix)
    if condition > GRAM_LIMIT:
        return None
    q = matrix @ triangular_inverse(first)
    if condition <= _ORTHONORMAL_AT_ONCE:
        return q, first
    second = np.linalg.cholesky(q.T @ q).T
    return q @ triangular_inverse(second), second @ first


def triangular_factor(matrix: Array) -> Array:
    """R about as accurate as Householder's, by the fastest route that the conditioning allows."""
    if matrix.size <= _SMALL_ENTRIES:
        return householder_factor(matrix)
    gram = matrix.T @ matrix
    first, condition = gram_factor(gram)
    if condition <= _ONE_PASS_LIMIT:
        return first
    if condition > GRAM_LIMIT:
        return householder_factor(matrix)
    inverse = triangular_inverse(first)
    overlapping = np.flatnonzero(np.diag(first) ** 2 < _OVERLAPPING * np.diag(gram))
    if 0 < len(overlapping) <= len(gram) // 4:
        # A second pass over these columns alone, each less its fit on those before it.
        change = np.eye(len(gram))
        change[:, overlapping] = inverse[:, overlapping]
        residuals = change[:, overlapping].T @ matrix.T
        products = residuals @ matrix
        products[:, overlapping] = residuals @ residuals.T
        gram[overlapping] = products
        gram[:, overlapping] = products.T
        second, condition_left = gram_factor(gram)
        if condition_left**2 <= condition:  # Cholesky then loses no more than Householder would.
            return second @ triangular_inverse(change)
    nearly_orthonormal = matrix @ inverse
    return np.linalg.cholesky(nearly_orthonormal.T @ nearly_orthonormal).T @ first
