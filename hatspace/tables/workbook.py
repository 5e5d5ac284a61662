"""One sheet of an xlsx workbook. The library can ask for any memory, so see `isolated`."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from hatspace import limits
from hatspace.errors import InputError
from hatspace.tables.formats import DAMAGED_WORKBOOK
from hatspace.tables.header import find_header
from hatspace.tables.numerals import DOUBTFUL_NUMBER
from hatspace.tables.options import ReadOptions
from hatspace.tables.sheet import TOP_ROWS, Rows, sheet_source
from hatspace.tables.survey import Source, Tallies
from hatspace.wording import listed

_BATCH_ROWS = 50_000
_BEFORE_THE_CALENDAR = r"^(?:1899|1900|1904)-\d\d-\d\d \d\d:"


def open_workbook(path: Path, options: ReadOptions, used: Collection[str] | None) -> Source:
    """The sheet is loaded whole, as text, and then read as a text file's cells are."""
    try:
        book = fastexcel.read_excel(path)
        name, text = _choose_sheet(book, options.sheet)
        top = [list(row) for row in text[:TOP_ROWS].fill_null("").rows()]
        header = find_header(top, options)
        sheet = _Sheet(book, name, header.first_row)
        cells = pl.DataFrame([*map(sheet.in_full, text[header.first_row :, : header.width])])
    except fastexcel.FastExcelError as error:
        raise InputError(DAMAGED_WORKBOOK) from error

    def rows(_: Tallies) -> Iterator[Rows]:
        for at in range(0, len(cells), _BATCH_ROWS):
            part = cells[at : at + _BATCH_ROWS]
            yield Rows(part, header.first_row + at + 1 + np.arange(len(part)))

    others = [other for other in book.sheet_names if other != name]
    if others:
        also = listed(map(repr, others))
        header.notes.insert(0, f"Read the sheet {name!r}. The workbook also has {also}.")
    return replace(sheet_source(top, header, rows, options, used, []), sheets=(name, *others))


def _load(book: fastexcel.ExcelReader, name: str, kind: fastexcel.DType) -> fastexcel.ExcelSheet:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)
    if sheet.total_height * sheet.width > limits.WORKBOOK_CELLS:
        raise InputError(limits.LARGE_SHEET)
    return sheet


def _choose_sheet(book: fastexcel.ExcelReader, wanted: str | None) -> tuple[str, pl.DataFrame]:
    """By default the first visible one that holds a table, which a cover sheet does not."""
    if wanted is not None:
        if wanted not in book.sheet_names:
            known = listed(book.sheet_names)
            raise InputError(f"There is no sheet {wanted!r}. Choose from {known}.")
        return wanted, _load(book, wanted, "string").to_polars()
    fallback = None
    for name in book.sheet_names:
        if (sheet := _load(book, name, "string")).visible == "visible":
            text = sheet.to_polars()
            if sum(column.str.contains(r"\d").sum() > 1 for column in text) > 1:
                return name, text
            if fallback is None or len(text) > len(fallback[1]):
                fallback = name, text
    if fallback is None:
        raise InputError(f"Every sheet is hidden. Name one of {listed(book.sheet_names)}.")
    return fallback


class _Sheet:
    """The library gives one type at a time, and its text loses what some cells hold."""

    def __init__(self, book: fastexcel.ExcelReader, name: str, first_row: int) -> None:
        self._as = cache(lambda kind: _load(book, name, kind).to_polars()[first_row:])

    def in_full(self, text: pl.Series) -> pl.Series:
        """A column's text, with the digits and the times that the library's own text drops."""
        early = text.str.contains(_BEFORE_THE_CALENDAR)
        if early.any() and not text.str.contains(r"^(?:19[1-9]|2\d\d)\d-\d\d-").any():
            # A time is stored as a share of a day, which the library shows as a date in 1899,
            # or in 1904 if the workbook counts from then.
            seconds = self._as("duration")[text.name].dt.total_milliseconds() / 1000
            return ("PT" + seconds.cast(pl.String) + "S").fill_null(text).alias(text.name)
        numbers = self._as("float")[text.name]
        shown = text.cast(pl.Float64, strict=False)
        # Its text stops at nine decimals.
        cut = shown != numbers
        doubtful = text.str.contains(DOUBTFUL_NUMBER)
        if doubtful.any():
            # A cell that holds the number 1.234 cannot mean 1,234, but one with that text can.
            cut |= doubtful & self._as("boolean")[text.name].is_not_null()
        full = numbers.cast(pl.String).str.replace(r"^([^e]*)$", "${1}e0")
        return full.zip_with(cut.fill_null(False), text).alias(text.name)
