"""A Parquet file, or a folder of them as Spark and Dask write it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from hatspace import progress
from hatspace.errors import InputError
from hatspace.tables.cells import Raw
from hatspace.tables.frames import as_category, batch_rows, grid_of, unknown
from hatspace.tables.header import name_columns
from hatspace.tables.options import ReadOptions
from hatspace.tables.survey import Grid, Source, Tallies, local_sweep

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_WIDEST_DECIMAL = 38


def open_parquet(path: Path, options: ReadOptions) -> Source:
    """A column that only some of a folder's files have is missing in the others' rows."""
    files = _files_under(path) if path.is_dir() else {path: {}}
    with _faults_named():
        scans = [
            pl.scan_parquet(file, glob=False, hive_partitioning=False).with_columns(
                pl.lit(value, pl.String).alias(key) for key, value in keys.items()
            )
            for file, keys in files.items()
        ]
        types = pl.concat(scans, how="diagonal_relaxed").collect_schema()
        sizes = [scan.select(pl.len()).collect().item() for scan in scans]
        levels = _declared_levels(next(iter(files)), types)
    header = name_columns(dict(enumerate(types)), options)
    step = 4 * batch_rows(header)
    readable = [name for name, kind in types.items() if _is_readable(kind)]

    def column(part: pl.DataFrame, name: str, rows: int) -> Raw:
        if name not in readable:
            kind = types[name]
            is_named = isinstance(kind, pl.Extension)
            return unknown(rows, kind.ext_name() if is_named else kind.base_type().__name__)  # type: ignore[attr-defined]
        if name not in part:
            return pl.repeat(None, rows, dtype=types[name], eager=True)
        cells = part[name].cast(types[name])
        return as_category(cells, levels[name]) if name in levels else cells

    def grids(_: Tallies) -> Iterator[Grid]:
        done = 0
        for scan, size in zip(scans, sizes, strict=True):
            for at in range(0, size, step):
                progress.report("Reading", done / sum(sizes))
                with _faults_named():
                    wanted = pl.selectors.by_name(readable, require_all=False)
                    part = scan.select(wanted).slice(at, step).collect()
                    rows = min(step, size - at)
                    columns = [column(part, name, rows) for name in types]
                yield grid_of(header, columns, done)
                done += rows

    return Source(header, local_sweep(grids))


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(
            f"The Parquet data cannot be read: {str(error).splitlines()[0]}"
        ) from error


def _files_under(folder: Path) -> dict[Path, dict[str, str | None]]:
    """Each with the columns that its path gives, as in year=2024/part-0.parquet."""
    files = {}
    for file in sorted(folder.rglob("*.parquet")):
        parts = file.relative_to(folder).parts
        # Writers hide unfinished work and their own records behind these characters.
        is_hidden = any(part[0] == "." or (part[0] == "_" and "=" not in part) for part in parts)
        if file.is_file() and not is_hidden:
            pairs = (map(unquote, part.split("=", 1)) for part in parts[:-1] if "=" in part)
            files[file] = {key: None if text == _NULL_PARTITION else text for key, text in pairs}
    if not files:
        raise InputError(f"The folder {folder.name!r} holds no .parquet files.")
    return files


def _is_readable(kind: pl.DataType) -> bool:
    if isinstance(kind, pl.Decimal):
        return kind.precision <= _WIDEST_DECIMAL
    return not (kind.is_nested() or isinstance(kind, pl.BaseExtension | pl.Binary | pl.Object))


def _declared_levels(file: Path, types: pl.Schema) -> dict[str, list[object]]:
    """The categories that pandas or R wrote. Polars forgets their order, and those of numbers."""
    described = json.loads(pl.read_parquet_metadata(file).get("pandas", "{}")).get("columns", [])
    levels: dict[str, list[object]] = {
        column["field_name"]: []
        for column in described
        if column.get("pandas_type") == "categorical" and column.get("field_name") in types
    }
    if names := [name for name, kind in types.items() if kind == pl.Categorical]:
        import pyarrow.parquet  # Slow to import.

        with pyarrow.parquet.ParquetFile(file) as opened:
            # Polars' own categories have no order: theirs is that of the rows.
            if not opened.metadata.created_by.startswith("Polars"):
                for first in opened.iter_batches(1, columns=names):
                    return levels | {x: first[x].dictionary.to_pylist() for x in first.schema.names}
    return levels
