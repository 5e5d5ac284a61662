"""The one way in for users' data, from the page, the command line and Python."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from hatspace.errors import InputError
from hatspace.tables.options import ReadOptions
from hatspace.tables.table import Table

ZIP_START = b"PK\x03\x04"


def read_table(data: Any, options: ReadOptions | None = None) -> Table:
    """From a path, a dict of arrays, or a pandas, polars or Dask frame."""
    # Each format's library loads on first use, so that the app starts without it.
    from hatspace.tables.frames import read_frame

    options = options or ReadOptions()
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        try:
            return replace(_read_path(path, options), name=path.name)
        except OSError as error:
            raise InputError(f"Cannot read {data}: {error.strerror or error}.") from error
    if hasattr(data, "to_delayed") and hasattr(data, "columns"):
        from hatspace.tables.cluster import read_dask_frame

        return read_dask_frame(data, options)
    return read_frame(data, options)


def first_bytes(path: Path) -> bytes:
    """They tell the format, whatever the file is called."""
    with path.open("rb") as file:
        return file.read(4)


def _read_path(path: Path, options: ReadOptions) -> Table:
    from hatspace.tables.delimited import read_delimited
    from hatspace.tables.frames import read_parquet

    if path.is_dir() or (start := first_bytes(path)) == b"PAR1":
        return read_parquet(path, options)
    if start == ZIP_START:
        from hatspace.tables.workbook import read_workbook

        return read_workbook(path, options)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError("The file is an old or password-protected workbook. Save it as xlsx.")
    return read_delimited(path, options)
