"""Bare arrays as tables, for those who hold X and y apart."""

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
    if np.ndim(target) == 0:
        return data, None if target is None else str(target)

    from hatspace.tables.frames import frame_columns

    names, columns = frame_columns(data)
    name = distinct(str(getattr(target, "name", None) or "y"), set(names))
    return {**dict(zip(names, columns, strict=True)), name: target}, name


def _columns_of(array: np.ndarray) -> dict[str, Any]:
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    if array.ndim != 2:
        raise InputError(f"The array has shape {array.shape}. Pass a row for each sample.")
    return {f"x{at}": array[:, at] for at in range(array.shape[1])}
