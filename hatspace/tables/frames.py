"""Data frames and dicts of arrays. The types that they declare are kept."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import polars as pl
from narwhals.exceptions import DuplicateError

from hatspace.errors import InputError
from hatspace.tables.cells import Raw, Typed
from hatspace.tables.header import Header, name_columns
from hatspace.tables.numerals import DOUBTFUL_NUMBER
from hatspace.tables.options import ReadOptions
from hatspace.tables.survey import Grid, Source, Tallies, local_sweep

_DOUBTFUL = re.compile(DOUBTFUL_NUMBER)
_BATCH_CELLS = 2**20
_FEWEST_BATCH_ROWS = 4096


def open_frame(data: Any, options: ReadOptions) -> Source:
    """From a dict of arrays, or any frame that narwhals knows."""
    names, columns = frame_columns(data)
    header = name_columns(dict(enumerate(names)), options)
    rows = len(columns[0])
    step = batch_rows(header)
    for name, column in zip(names, columns, strict=True):
        if len(column) != rows:
            raise InputError(
                f"Column {name!r} has {len(column)} rows, but {names[0]!r} has {rows}."
            )

    def grids(_: Tallies) -> Iterator[Grid]:
        for at in range(0, rows, step):
            yield grid_of(header, [column[at : at + step] for column in columns], at)

    # The batches are views of the caller's memory, so there is nothing to gain from the disk.
    return Source(header, local_sweep(grids, in_memory=True))


def frame_columns(data: Any) -> tuple[list[str], list[Raw]]:
    """The names, and each column as numbers, times or text."""
    if isinstance(data, Mapping):
        return list(map(str, data)), [_column(str(name), cells) for name, cells in data.items()]
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return data.columns, list(data.get_columns())
    try:
        frame = nw.from_native(data, eager_only=True)
    except DuplicateError as error:
        raise InputError("More than one column of the frame has the same name.") from error
    except TypeError as error:
        raise InputError(
            f"A {type(data).__name__} is no table. Pass a path, a dict of arrays or a data frame."
        ) from error
    return list(map(str, frame.columns)), [_series(series) for series in frame.iter_columns()]


def grid_of(header: Header, columns: Iterable[Raw], lines_before: int) -> Grid:
    """`columns` are in the header's order, and follow `lines_before` other rows."""
    named = dict(zip(header.names.values(), columns, strict=True))
    return Grid(named, lines_before + 1 + np.arange(len(named[header.names[0]])))


def batch_rows(header: Header) -> int:
    """About a million cells' worth, but enough rows that a wide table is not slow."""
    return max(_BATCH_CELLS // header.width, _FEWEST_BATCH_ROWS)


def as_category(cells: pl.Series, levels: Iterable[object]) -> pl.Series:
    """Any value that is not among `levels` comes after them."""
    text = cells.cast(pl.String)
    known = list(dict.fromkeys(map(str, levels)))
    if not known:
        return text.cast(pl.Categorical)
    return text.cast(pl.Enum([*known, *sorted(set(text.drop_nulls().unique()) - set(known))]))


def unknown(rows: int, type_name: str) -> Typed:
    """An empty stand-in for a column of a type that cannot be read."""
    return Typed(np.full(rows, np.nan), unknown_type=type_name)


def _series(series: nw.Series[Any]) -> Raw:
    dtype = series.dtype
    if dtype.is_numeric() or dtype == nw.Boolean:
        floats = series if dtype == nw.Float64 else series.cast(nw.Float64)
        return np.asarray(floats.to_numpy(), dtype=np.float64)
    if dtype == nw.Datetime:
        ticks = series.dt.timestamp("us").cast(nw.Float64).to_numpy()
        return pl.Series(ticks, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("us"))
    if dtype == nw.Duration:
        return _array(series.to_numpy())
    # narwhals also calls a column of objects String if its first cells are text.
    if dtype == nw.String and str(getattr(series.to_native(), "dtype", "")) != "object":
        return series.to_polars()
    missing = series.is_null().to_list()
    cells = [None if gap else cell for cell, gap in zip(series.to_list(), missing, strict=True)]
    if dtype in (nw.Categorical, nw.Enum):
        return as_category(_spelt(cells), _levels(series))
    return _spelt(cells) if dtype == nw.String else _objects(cells)


def _levels(series: nw.Series[Any]) -> Iterable[object]:
    if nw.dependencies.is_pandas_like_series(native := series.to_native()):
        return native.cat.categories
    return series.cat.get_categories().to_list()


def _column(name: str, cells: Any) -> Raw:
    if isinstance(cells, pl.Series):
        return cells
    if nw.dependencies.is_into_series(cells):
        return _series(nw.from_native(cells, series_only=True))
    if hasattr(cells, "categories"):
        return as_category(_spelt([None if x != x else x for x in cells]), cells.categories)
    values = (
        np.array(cells, dtype=object) if isinstance(cells, list | tuple) else np.ma.asarray(cells)
    )
    if values.ndim != 1:
        raise InputError(f"Column {name!r} has shape {values.shape}. Pass one value per row.")
    return _array(values)


def _array(values: Any) -> Raw:
    if values.dtype.kind in "fiub":
        return np.ma.filled(values.astype(np.float64, copy=False), np.nan)
    if values.dtype.kind in "Mm":
        return pl.Series(np.asarray(values).astype(f"{values.dtype.kind}8[us]"))
    return _objects(values.tolist())


def _objects(cells: list[Any]) -> Raw:
    types = set(map(type, cells)) - {type(None)}
    if types and all(issubclass(kind, Real | Decimal) for kind in types):
        return np.array(cells, dtype=np.float64)
    for kind in types:
        if issubclass(kind, list | tuple | set | dict | bytes | complex | np.ndarray):
            return unknown(len(cells), kind.__name__)
    return as_text(cells)


def as_text(cells: list[Any]) -> pl.Series:
    """With an exponent, the number 1.234 cannot be taken for text that means 1,234."""
    return _spelt(
        f"{cell}e0" if isinstance(cell, float | Decimal) and _DOUBTFUL.match(str(cell)) else cell
        for cell in cells
    )


def _spelt(cells: Iterable[Any]) -> pl.Series:
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
