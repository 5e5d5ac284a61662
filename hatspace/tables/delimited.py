"""CSV, TSV and pasted cells, read a chunk at a time."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

import chardet
import numpy as np
import polars as pl

from hatspace import limits, progress
from hatspace.errors import InputError
from hatspace.tables.cleaner import Cleaner
from hatspace.tables.header import Header, Row, find_header
from hatspace.tables.options import ReadOptions
from hatspace.tables.sheet import FILE_ROW, TOP_ROWS, Grid, read_sheet
from hatspace.tables.table import Table
from solvers.arrays import Indices

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
_SEPARATORS = "\t;|,"
_FIRST_CHUNK = limits.MEGABYTE // 2
_CHUNK = 12 * limits.MEGABYTE


def read_delimited(path: Path, options: ReadOptions) -> Table:
    encoding = chardet.detect(_telling_bytes(path), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is not text. Save it as CSV, xlsx or Parquet.")
    try:
        with path.open(encoding=encoding) as file:
            first = _read_chunk(file, _FIRST_CHUNK).removeprefix("\ufeff")
            source = _Source(file, _separator(first), path.stat().st_size)
            rows = source.parse(first)
            header = find_header(rows[:TOP_ROWS], options)
            cleaner = Cleaner(options, point_is_usual=source.separator != ";", place=FILE_ROW)
            return read_sheet(source.grids(rows, header, cleaner), header, cleaner)
    except UnicodeError as error:
        raise InputError(f"The file is not all {encoding} text. Save it as UTF-8.") from error


class _Source:
    def __init__(self, file: io.TextIOWrapper, separator: str, size: int) -> None:
        self._file, self.separator, self._size = file, separator, size
        self._rows_read = 0

    def grids(self, rows: list[Row], header: Header, cleaner: Cleaner) -> Iterator[Grid]:
        width = Counter(map(len, rows[header.first_row :])).most_common(1) or [(0, 0)]
        yield self._grid(rows[header.first_row :], header)
        # One grid is held back in case it is the last, so spellings are known from the third on.
        size = _FIRST_CHUNK
        while chunk := _read_chunk(self._file, size):
            size = _CHUNK
            progress.report("Reading", cast(IO[bytes], self._file.buffer).tell() / self._size)
            grid = self._regular_grid(chunk, header, max(width[0][0], header.width), cleaner)
            yield grid or self._grid(self.parse(chunk), header)

    def parse(self, chunk: str) -> list[Row]:
        """Rows of any shape. It reads on past the chunk to finish a quoted cell."""
        lines = io.StringIO(chunk).readlines()
        reader = _reader(itertools.chain(lines, self._file), self.separator, strict=True)
        rows: list[Row] = []
        try:
            while reader.line_num < len(lines):
                rows.append(next(reader))
        except csv.Error as error:
            raise InputError(
                f"Row {self._rows_read + len(rows) + 1:,} of the file opens a quotation mark that "
                f"is not closed before the next separator ({error}). Mend that cell."
            ) from error
        self._rows_read += len(rows)
        return rows

    def _grid(self, rows: list[Row], header: Header) -> Grid:
        lines, width = self._last_lines(len(rows)), header.width
        for line, row in zip(lines, rows, strict=True):
            if len(row) > width and "".join(row[width:]).strip():
                raise InputError(
                    f"Row {line:,} of the file has {len(row)} cells, but the table has {width} "
                    f"columns. Put quotation marks round any value that holds {self.separator!r}."
                )
            row[width:] = [""] * (width - len(row))
        schema = dict.fromkeys(map(str, range(width)), pl.String)
        return Grid(pl.DataFrame(rows, schema=schema, orient="row"), lines)

    def _regular_grid(
        self, chunk: str, header: Header, width: int, cleaner: Cleaner
    ) -> Grid | None:
        """Polars is twenty times faster, on chunks that hold no surprise."""
        schema = {
            str(at): pl.Float64 if cleaner.is_plain(header.names.get(at, "")) else pl.String
            for at in range(width)
        }
        try:
            cells = pl.read_csv(
                chunk.encode(),
                has_header=False,
                separator=self.separator,
                schema=schema,
                null_values=["NA", "N/A", "#N/A", "NULL", "null"],
            )
        except pl.exceptions.PolarsError:
            return None
        if any(column.count() for column in cells.get_columns()[header.width :]):
            return None
        if '"' in chunk and (
            chunk.count('"') % 2 or ' "' in chunk or len(cells) < chunk.count("\n")
        ):
            return None
        self._rows_read += len(cells)
        return Grid(cells, self._last_lines(len(cells)))

    def _last_lines(self, count: int) -> Indices:
        return np.arange(self._rows_read - count, self._rows_read) + 1


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not plain ASCII, which may come late in a file."""
    with path.open("rb") as file:
        while lines := file.read(limits.MEGABYTE) + file.readline(limits.LINE_CHARACTERS):
            if b"\0" in lines:
                return lines
            if not lines.isascii():
                return b"".join(line for line in lines.splitlines(True) if not line.isascii())
    return b""


def _read_chunk(file: io.TextIOWrapper, size: int) -> str:
    chunk, rest = file.read(size), file.readline(limits.LINE_CHARACTERS)
    if len(rest) == limits.LINE_CHARACTERS:
        raise InputError(f"A line of the file is over {limits.LINE_CHARACTERS:,} characters long.")
    return chunk + rest


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    tidy = (after_quote.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""
    lines = text.split("\n", TOP_ROWS)[:TOP_ROWS]

    def agreeing_rows(separator: str) -> int:
        try:
            widths = Counter(len(row) for row in _reader(lines, separator) if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=agreeing_rows)
    return best if 2 * agreeing_rows(best) >= agreeing_rows(" ") else " "
