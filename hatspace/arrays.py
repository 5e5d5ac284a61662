"""Bare arrays as tables, for those who hold X and y apart."""

import os
from typing import Any

import numpy as np

from hatspace.errors import InputError
from hatspace.tables.header import distinct


def named(data: Any, target: Any) -> tuple[Any, str | None]:
    """Data that the reader takes, and the name of its target.

    An array's columns are x0, x1 and so on. Its target may be a column's place. Any data in memory
    may have the target's values beside it.
    """
    if isinstance(data, np.ndarray | list | tuple):
        data = _columns_of(data if isinstance(data, np.ndarray) else np.array(data, dtype=object))
        if isinstance(target, int | np.integer) and -len(data) <= target < len(data):
            target = list(data)[target]
    return with_column(data, target, "y")


def with_column(data: Any, given: Any, default: str) -> tuple[Any, str | None]:
    """The data and a column's name, from that name or from values that are to stand beside them."""
    if np.ndim(given) == 0:
        return data, None if given is None else str(given)

    if isinstance(data, str | os.PathLike):
        raise InputError(f"With a file, give the name of its column for {default}, not values.")

    from hatspace.tables.frames import frame_columns

    names, columns = frame_columns(data)
    name = distinct(str(getattr(given, "name", None) or default), set(names))
    return {**dict(zip(names, columns, strict=True)), name: given}, name


def _columns_of(array: np.ndarray) -> dict[str, Any]:
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    if array.ndim != 2:
        raise InputError(f"The array has shape {array.shape}. Pass a row for each sample.")
    return {f"x{at}": array[:, at] for at in range(array.shape[1])}
