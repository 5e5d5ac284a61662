"""From the rows below a header to named columns, without blank rows or footnotes."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from hatspace.errors import AmbiguousError, InputError
from hatspace.tables.dates import MONTH_NAME
from hatspace.tables.header import (
    SPLIT_NUMBER,
    UNNAMED,
    Header,
    Row,
    is_value,
    matching_names,
    name_columns,
    refuse_width,
)
from hatspace.tables.options import ReadOptions
from hatspace.tables.survey import Grid, Source, Tallies, local_sweep
from hatspace.wording import counted, listed
from solvers.arrays import Indices

TOP_ROWS = 200
"""The header is looked for among this many rows."""
FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle): ")

_WORDS = re.compile(r"[^\W\d]{2}\W+\w")
_PERIOD = re.compile(rf"(?i)\D{{0,10}}(19|20)\d\d(\D.{{0,9}})?|{MONTH_NAME}([- ]\d\d)?")


class Rows(NamedTuple):
    cells: pl.DataFrame
    """One column per position in the file."""
    lines: Indices
    is_cut: bool = False
    """The file ends partway through the last of them."""


Reader = Callable[[Tallies], Iterator[Rows]]


def sheet_source(
    top: list[Row],
    header: Header,
    read: Reader,
    options: ReadOptions,
    used: Collection[str] | None,
    notes: list[str],
) -> Source:
    """For text files and workbooks alike. `top` are the first rows, and a pass adds to `notes`."""
    if (labels := _series_labels(top, header, options, used)) is not None:
        return _turned(header, labels, _body(read({}), header, notes), options, notes)

    def grids(tallies: Tallies) -> Iterator[Grid]:
        for cells, lines, _ in _body(read(tallies if header.split is None else {}), header, notes):
            columns = {name: cells.to_series(at) for at, name in header.names.items()}
            if header.split is not None:
                thousands = cells.to_series(header.split)
                rest = cells.to_series(header.split + 1)
                columns[header.names[header.split + 1]] = _joined(thousands, rest, lines)
            yield Grid(columns, lines)

    place = "row {:,} of the file".format
    return Source(header, local_sweep(grids), place, notes=notes)


def _joined(thousands: pl.Series, rest: pl.Series, lines: Indices) -> pl.Series:
    number = thousands.str.strip_chars() + "," + rest.str.strip_chars()
    fits = number.str.contains(f"^{SPLIT_NUMBER.pattern}$").fill_null(False).to_numpy()
    if not fits.all():
        raise InputError(
            f"Row {lines[~fits][0]:,} of the file has no thousands where the others do. "
            "Put quotation marks round the numbers that hold a comma."
        )
    return number.str.replace(",", "")


def _body(runs: Iterator[Rows], header: Header, notes: list[str]) -> Iterator[Rows]:
    """Rows of text are held back until a row of data shows that they are no footnotes."""
    held: list[Rows] = []
    for run in runs:
        cells, lines = _without_blank_rows(run)
        end = len(lines)
        while end and len(header.names) > 1 and _is_footnote(cells.row(end - 1)):
            end -= 1
        if run.is_cut and end and lines[end - 1] == run.lines[-1]:
            notes.append(
                f"The file is cut off partway through row {lines[-1]:,}, which was left out."
            )
            cells = cells[:-1]
            lines = lines[:-1]
            end -= 1
        if end:
            yield from held
            held.clear()
            yield Rows(cells[:end], lines[:end])
        if end < len(lines):
            held.append(Rows(cells[end:], lines[end:]))
    if count := sum(len(rows.lines) for rows in held):
        notes.append(f"Left out {counted(count, 'row')} of text below the table.")


def _without_blank_rows(run: Rows) -> tuple[pl.DataFrame, Indices]:
    blank = np.arange(len(run.lines))
    for column in run.cells:
        if not len(blank):
            return run.cells, run.lines
        cells = column if len(blank) == len(column) else column.gather(blank)
        if cells.dtype == pl.String:
            cells = cells.str.strip_chars().replace("", None)
        blank = blank[cells.is_null().to_numpy()]
    kept = np.ones(len(run.lines), bool)
    kept[blank] = False
    return run.cells.filter(kept), run.lines[kept]


def _is_footnote(row: tuple[object, ...]) -> bool:
    filled = [cell for cell in row if cell is not None and str(cell).strip()]
    if FOOTNOTE.match(str(row[0])):
        return True
    return len(filled) == 1 and filled[0] == row[0] and bool(_WORDS.search(str(row[0])))


def _series_labels(
    top: list[Row], header: Header, options: ReadOptions, used: Collection[str] | None
) -> int | None:
    """The column that names the series, if each row is one."""
    if options.series == "columns":
        return None
    body = [row for row in top[header.first_row :] if sum(map(bool, row)) > 1]
    places = list(header.names)

    def names_rows(at: int) -> bool:
        cells = [row[at].strip() if at < len(row) else "" for row in body]
        return (
            len(set(cells)) == len(cells) > 1 and all(cells[1:]) and not any(map(is_value, cells))
        )

    labels = next(filter(names_rows, places[:5]), None)
    if options.series == "rows":
        return places[0] if labels is None else labels
    if labels is None:
        return None
    names = list(header.names.values())
    series = [row[labels].strip() for row in body]
    if used:
        if all(matching_names(names, name) for name in used):
            return None
        if all(matching_names(series, name) for name in used):
            return labels  # The user has named rows as the variables.
    periods = sum(bool(_PERIOD.fullmatch(name)) for name in names)
    is_wide = len(names) > len(body) + 2
    are_numbered = len({re.sub(r"\d+", "#", name) for name in names[1:]}) == 1
    if is_wide and (2 * periods > len(names) or are_numbered):
        firsts = listed(map(repr, filter(None, series)), most=3)
        raise AmbiguousError.between(
            f"The first column of labels holds {firsts}, each beside {len(names) - 1:,} values. "
            "Each row may be a series.",
            "series",
            {"rows": "each row is a variable", "columns": "each column is a variable"},
        )
    return None


def _turned(
    header: Header, labels: int, runs: Iterator[Rows], options: ReadOptions, notes: list[str]
) -> Source:
    parts = []
    for run in runs:
        parts.append(run.cells.cast(pl.String))
        refuse_width(sum(map(len, parts)) + 1)
    cells = pl.concat(parts, how="diagonal")
    # Columns of notes or codes stand between the series' names and their values.
    places = [at for at in header.names if at > labels]
    while len(places) > 1 and not any(map(is_value, cells.to_series(places[0]).drop_nulls())):
        del places[0]
    given = [header.names[labels], *cells.to_series(labels).fill_null("")]
    turned = name_columns(dict(enumerate(given)), options)
    turned.set_aside[turned.names[0]] = "it names the samples"
    turned.notes.extend(note for note in header.notes if note != UNNAMED)
    turned.notes.append("Each row of the file was read as a variable, and each column as a sample.")
    samples = pl.Series([header.names[at] for at in places])
    series = cells[:, places].transpose().get_columns()
    grid = Grid(
        dict(zip(turned.names.values(), [samples, *series], strict=True)), np.add(places, 1)
    )
    return Source(
        turned, local_sweep(lambda _: iter([grid])), "column {:,} of the file".format, notes=notes
    )
