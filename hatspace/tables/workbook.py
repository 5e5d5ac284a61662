"""One sheet of an xlsx workbook."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from hatspace import limits
from hatspace.errors import InputError
from hatspace.tables.cleaner import Cleaner
from hatspace.tables.header import find_header
from hatspace.tables.options import ReadOptions
from hatspace.tables.sheet import FILE_ROW, TOP_ROWS, Grid, read_sheet
from hatspace.tables.table import Table
from hatspace.wording import listed

_BATCH_ROWS = 50_000


def sheet_names(path: Path) -> list[str]:
    """Empty if it is no workbook, or one that would be refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_unpacked_size(archive)
        return fastexcel.read_excel(path).sheet_names
    except (fastexcel.FastExcelError, zipfile.BadZipFile, InputError):
        return []


def read_workbook(path: Path, options: ReadOptions) -> Table:
    try:
        _refuse_oversized(path)
        book = fastexcel.read_excel(path)
        name, text = _choose_sheet(book, options.sheet)
        numbers = _load(book, name, "float")
    except (fastexcel.FastExcelError, zipfile.BadZipFile, EOFError) as error:
        raise InputError("The file is damaged or is no xlsx workbook. Save it again.") from error
    header = find_header([list(row) for row in text[:TOP_ROWS].fill_null("").rows()], options)
    cells = pl.DataFrame([_in_full(*pair) for pair in zip(text, numbers, strict=True)])
    grids = (
        Grid(cells[at : at + _BATCH_ROWS], np.arange(at, min(at + _BATCH_ROWS, len(cells))) + 1)
        for at in range(header.first_row, len(cells), _BATCH_ROWS)
    )
    table = read_sheet(grids, header, Cleaner(options, place=FILE_ROW))
    if others := [repr(other) for other in book.sheet_names if other != name]:
        note = f"Read the sheet {name!r}. The workbook also has {listed(others)}."
        table = replace(table, notes=(note, *table.notes))
    return table


def _load(book: fastexcel.ExcelReader, name: str, kind: fastexcel.DType) -> pl.DataFrame:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()


def _choose_sheet(book: fastexcel.ExcelReader, wanted: str | None) -> tuple[str, pl.DataFrame]:
    """By default the first that holds a table, which a cover sheet does not."""
    if wanted is not None and wanted not in book.sheet_names:
        raise InputError(f"There is no sheet {wanted!r}. Choose from {listed(book.sheet_names)}.")
    for name in [wanted] if wanted is not None else book.sheet_names:
        text = _load(book, name, "string")
        if sum(column.str.contains(r"\d").sum() > 1 for column in text) > 1 or wanted:
            return name, text
    return book.sheet_names[0], _load(book, book.sheet_names[0], "string")


def _in_full(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """fastexcel's text stops at nine decimals, and its 1.234 could be taken for thousands."""
    shown = text.cast(pl.Float64, strict=False)
    doubtful = (shown != numbers) | (text.str.contains(r"\.\d{3}$") & shown.is_not_null())
    full = numbers.cast(pl.String).str.replace(r"^([^e]*)$", "${1}e0")
    return full.zip_with(doubtful.fill_null(False), text).alias(text.name)


def _refuse_unpacked_size(archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > limits.UNPACKED_WORKBOOK_BYTES:
        raise InputError(
            f"The workbook unpacks to {unpacked // limits.MEGABYTE:,} MB. The limit is "
            f"{limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE} MB: save the sheet as CSV."
        )


def _refuse_oversized(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        _refuse_unpacked_size(archive)
        for part in archive.namelist():
            # A sheet is loaded as a full rectangle, so one far cell can ask for gigabytes.
            if "worksheets/" in part and _rectangle(archive, part) > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"A sheet spans more than {limits.WORKBOOK_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save the sheet as CSV."
                )


def _rectangle(archive: zipfile.ZipFile, part: str) -> int:
    rows, letters, tail = 0, {b"A"}, b""
    with archive.open(part) as file:
        while block := file.read(4 * limits.MEGABYTE):
            # Only cells with content count: formatting alone ends its tag with "/>".
            found = re.findall(rb'r="([A-Z]+)(\d+)"[^>/]*><[^/]', tail + block)
            letters.update(letter for letter, _ in found)
            rows, tail = max(rows, max((int(row) for _, row in found), default=0)), block[-200:]
    widest = max(letters, key=lambda name: (len(name), name))
    return rows * sum(26**place * (letter - 64) for place, letter in enumerate(widest[::-1]))
