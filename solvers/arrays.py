"""Array types, and the checks that callers' arrays pass on the way in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)


class FitError(ValueError):
    """The problem cannot be solved as posed. The message gives the cause and the next step."""


def column_lengths(matrix: Array) -> Array:
    """The Euclidean length of each column, with no temporary copy of the matrix."""
    return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))


def upper_factor(matrix: Array) -> Array:
    """R of one Householder QR."""
    return np.linalg.qr(matrix, mode="r")


def nonzero(lengths: Array) -> Array:
    """Lengths that are safe to divide by: a zero column stays zero."""
    return np.where(lengths > 0, lengths, 1.0)


def checked_matrix(values: ArrayLike) -> NDArray[Any]:
    """X in its own number type: converting a large one would double the memory in use."""
    matrix = _numbers(values, "X")
    if matrix.size == 0:
        raise FitError(f"X is empty (shape {matrix.shape}). Pass at least one row and one column.")
    if matrix.ndim != 2:
        raise FitError(
            f"X has shape {matrix.shape}, but needs one row per sample and one column per term. "
            "For a single column, pass X.reshape(-1, 1)."
        )
    return matrix


def checked_vector(values: ArrayLike, rows: int, name: str) -> Array:
    """Finite float64 of shape (rows,). `name` is what an error calls it."""
    vector = _numbers(values, name)
    if vector.shape not in ((rows,), (rows, 1)):
        raise FitError(
            f"{name} has shape {vector.shape}, but X has {rows} rows. "
            f"Pass one value per row, as shape ({rows},) or ({rows}, 1)."
        )
    vector = vector.reshape(rows).astype(np.float64, copy=False)
    require_finite(vector, name)
    return vector


def require_finite(values: NDArray[Any], name: str) -> None:
    """Raise a `FitError` that names the first NaN or infinity by its index."""
    finite = np.isfinite(values)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), values.shape)
        kind = "NaN" if np.isnan(values[place]) else "infinity"
        raise FitError(
            f"{name}[{', '.join(map(str, place))}] is {kind}. Drop or fill that row, "
            "or use hatspace.diagnose, which leaves incomplete rows out."
        )


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise FitError(f"{name} has masked entries. Drop or fill those rows first.")
    try:
        array = np.asarray(values)
        if array.dtype == object:
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise FitError(
            f"{name} is not a rectangular array of numbers. "
            "Give every row the same length, and replace text and missing values."
        ) from error
    if array.dtype.kind not in "fiub":
        raise FitError(f"{name} holds {array.dtype} values. Convert them to real numbers first.")
    return array
