"""Sources that come typed: Parquet, data frames and dicts of arrays."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from hatspace import progress
from hatspace.errors import InputError
from hatspace.tables.batch import Batch
from hatspace.tables.cleaner import Cleaner, RawColumns
from hatspace.tables.header import Header, name_columns
from hatspace.tables.options import ReadOptions
from hatspace.tables.table import Table
from solvers.arrays import Array

_BATCH_CELLS = 2**20


def read_parquet(path: Path, options: ReadOptions) -> Table:
    files = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"The folder {path.name!r} holds no .parquet files.")
    try:
        scan = pl.scan_parquet(files, glob=False, hive_partitioning=path.is_dir())
        header = name_columns(dict(enumerate(scan.collect_schema().names())), options)
        rows, step = scan.select(pl.len()).collect().item(), 4 * _batch_rows(header)

        def parts() -> Iterator[list[pl.Series]]:
            for at in range(0, rows, step):
                progress.report("Reading", at / rows)
                yield scan.slice(at, step).collect().get_columns()

        return _table(parts(), rows, header, options, store=None)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(
            f"The Parquet data cannot be read: {str(error).splitlines()[0]}"
        ) from error


def read_frame(data: Any, options: ReadOptions) -> Table:
    names, columns = frame_columns(data)
    header = name_columns(dict(enumerate(names)), options)
    rows, step = len(columns[0]), _batch_rows(header)
    for name, column in zip(names, columns, strict=True):
        if len(column) != rows:
            raise InputError(
                f"Column {name!r} has {len(column)} rows, but {names[0]!r} has {rows}."
            )
    parts = ([column[at : at + step] for column in columns] for at in range(0, rows, step))
    # The batches are views of the caller's memory, so there is nothing to gain from the disk.
    return _table(parts, rows, header, options, store=[])


def frame_columns(data: Any) -> tuple[list[str], list[pl.Series | Array]]:
    if isinstance(data, Mapping):
        return list(map(str, data)), [_column(str(name), cells) for name, cells in data.items()]
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return data.columns, list(data.get_columns())
    try:
        frame = nw.from_native(data, eager_only=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError("More than one column of the frame has the same name.") from error
    except TypeError as error:
        raise InputError(
            f"A {type(data).__name__} is no table. Pass a path, a dict of arrays or a data frame."
        ) from error
    return list(map(str, frame.columns)), [_series(series) for series in frame.iter_columns()]


def named(header: Header, columns: Iterable[pl.Series | Array]) -> RawColumns:
    return dict(zip(header.names.values(), columns, strict=True))


def _batch_rows(header: Header) -> int:
    return max(_BATCH_CELLS // header.width, 4096)


def _table(
    parts: Iterable[Iterable[pl.Series | Array]],
    rows: int,
    header: Header,
    options: ReadOptions,
    store: list[Batch] | None,
) -> Table:
    if not rows:
        raise InputError("The table has no rows.")
    cleaner = Cleaner(options)
    table = Table.of((cleaner.clean(named(header, part)) for part in parts), store)
    table = replace(table, columns=cleaner.with_units(table.columns))
    return replace(table, notes=tuple(cleaner.notes()), set_aside=header.set_aside)


def _series(series: nw.Series[Any]) -> pl.Series | Array:
    if series.dtype.is_numeric() or series.dtype == nw.Boolean:
        floats = series if series.dtype == nw.Float64 else series.cast(nw.Float64)
        return np.asarray(floats.to_numpy(), dtype=np.float64)
    if series.dtype == nw.Datetime:
        ticks = series.dt.timestamp("us").cast(nw.Float64).to_numpy()
        return pl.Series(ticks, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("us"))
    if series.dtype == nw.Duration:
        return pl.Series(series.to_numpy())
    missing = series.is_null().to_list()
    text = pl.Series(
        [None if gap else str(cell) for cell, gap in zip(series.to_list(), missing, strict=True)],
        dtype=pl.String,
    )
    return text.cast(pl.Categorical) if series.dtype in (nw.Categorical, nw.Enum) else text


def _column(name: str, cells: Any) -> pl.Series | Array:
    if isinstance(cells, pl.Series):
        return cells
    if nw.dependencies.is_into_series(cells):
        return _series(nw.from_native(cells, series_only=True))
    values = (
        np.array(cells, dtype=object) if isinstance(cells, list | tuple) else np.ma.asarray(cells)
    )
    if values.ndim != 1:
        raise InputError(f"Column {name!r} has shape {values.shape}. Pass one value per row.")
    if values.dtype.kind in "fiub":
        return np.ma.filled(values.astype(np.float64, copy=False), np.nan)
    if values.dtype.kind == "M":
        return pl.Series(np.asarray(values).astype("datetime64[us]"))
    listed = values.tolist()
    if all(isinstance(cell, Real | None) for cell in listed):
        return np.array(listed, dtype=np.float64)
    return pl.Series([None if cell is None else str(cell) for cell in listed], dtype=pl.String)
