"""The one way in for users' data, from the page, the command line and Python.

Each format's library loads on first use, so that the app starts without it.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatspace import limits
from hatspace.errors import InputError
from hatspace.tables.formats import STATISTICAL, file_format, unpacked_size
from hatspace.tables.isolated import run_isolated
from hatspace.tables.options import ReadOptions
from hatspace.tables.spool import Spool
from hatspace.tables.table import Table

if TYPE_CHECKING:
    from hatspace.tables.survey import Source

Used = Collection[str] | None

_WORKBOOK_GROWTH = 8
"""Bytes of memory allowed for each byte of a workbook's XML."""


def read_table(data: Any, options: ReadOptions | None = None, used: Used = None) -> Table:
    """From a path, a dict of arrays, or a pandas, polars or Dask frame.

    `used` names the columns that the caller needs, and asks no question about the others.
    A lone name is a target, whose features will be all the usable columns.
    """
    options = options or ReadOptions()
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        try:
            is_apart = file_format(path) in ("xlsx", *STATISTICAL)
            read = _read_apart if is_apart else _read_here
            return replace(read(path, options, used), name=path.name)
        except OSError as error:
            raise InputError(f"Cannot read {data}: {error.strerror or error}.") from error
    from hatspace.tables.cluster import open_dask_frame
    from hatspace.tables.frames import open_frame
    from hatspace.tables.settling import read_source

    is_dask = hasattr(data, "to_delayed") and hasattr(data, "columns")
    return read_source((open_dask_frame if is_dask else open_frame)(data, options), options, used)


def read_upload(path: Path, options: ReadOptions, room: int) -> Table:
    """A visitor's file is read apart from the server, and stops once its rows outgrow `room`."""
    return _read_apart(path, options, None, room)


def sheet_names(path: Path) -> list[str]:
    """Empty if it is no workbook, or one that would be refused."""
    with suppress(InputError, RuntimeError):
        if file_format(path) == "xlsx":
            return list(run_isolated(_sheet_names, (path,), _workbook_memory(path), ""))
    return []


def options_for(path: Path) -> list[str]:
    """Those of `header` and `encoding` that can change how this file is read."""
    with suppress(InputError):
        kind = file_format(path)
        if kind in STATISTICAL:
            return ["encoding"]
        return {"text": ["header", "encoding"], "xlsx": ["header"], "Parquet": []}[kind]
    return []


def _read_here(path: Path, options: ReadOptions, used: Used) -> Table:
    from hatspace.tables.settling import read_source

    return read_source(_open(path, options, used), options, used)


def _open(path: Path, options: ReadOptions, used: Used) -> Source:
    kind = file_format(path)
    if kind == "Parquet":
        from hatspace.tables.parquet import open_parquet

        return open_parquet(path, options)
    if kind == "xlsx":
        from hatspace.tables.workbook import open_workbook

        return open_workbook(path, options, used)
    if kind in STATISTICAL:
        from hatspace.tables.statistical import open_statistical

        return open_statistical(path, kind, options)
    from hatspace.tables.delimited import open_delimited

    return open_delimited(path, options, used)


def _read_apart(path: Path, options: ReadOptions, used: Used, room: int | None = None) -> Table:
    memory = None if room is None else limits.READER_BYTES
    crash = "The file is damaged, or needs more memory than one upload may use."
    if file_format(path) == "xlsx":
        memory = _workbook_memory(path)
        crash = f"The workbook is damaged, or too large to open. {limits.LARGE_SHEET}"
    elif room is None:
        crash = "The file is damaged, or too large for this computer's memory."
    kept = Spool()
    with closing(run_isolated(_in_parts, (path, options, used, room), memory, crash)) as parts:
        table: Table = next(parts)
        for batch in parts:
            kept.append(batch)
    return replace(table, run=lambda work: map(work, kept))


def _workbook_memory(path: Path) -> int:
    """A sheet is loaded as a full rectangle, so one far cell can ask for any amount."""
    return limits.SMALL_WORKBOOK_BYTES + _WORKBOOK_GROWTH * unpacked_size(path)


def _in_parts(path: Path, options: ReadOptions, used: Used, room: int | None) -> Iterator[Any]:
    """The table without its rows, and then its batches."""
    if room is not None:
        Spool.most_bytes = room
    table = _read_here(path, options, used)
    yield replace(table, run=iter)  # type: ignore[arg-type]
    yield from table.map(lambda batch: batch, "Storing")


def _sheet_names(path: Path) -> list[str]:
    import fastexcel

    return fastexcel.read_excel(path).sheet_names
