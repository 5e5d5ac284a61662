"""From grids of cells below a header to a table, without blank rows, footnotes or totals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from hatspace.errors import InputError
from hatspace.tables.batch import Batch, Labels
from hatspace.tables.cleaner import Cleaner
from hatspace.tables.header import Header
from hatspace.tables.table import Table
from hatspace.wording import counted
from solvers.arrays import Indices

FILE_ROW = "row {:,} of the file"
TOP_ROWS = 200
"""The header is looked for among this many rows."""

_TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|totale|sum|summe|gesamt|合计|总计)\b.{0,12}")
_WORDS = re.compile(r"[^\W\d]{2}\W+\w")


class Grid(NamedTuple):
    cells: pl.DataFrame
    """One column per position in the file."""
    lines: Indices


def read_sheet(grids: Iterable[Grid], header: Header, cleaner: Cleaner) -> Table:
    notes = list(header.notes)
    table = Table.of(_batches(grids, header, cleaner, notes))
    table = replace(table, columns=cleaner.with_units(table.columns))
    return replace(table, notes=(*notes, *cleaner.notes()), set_aside=header.set_aside)


def _batches(
    grids: Iterable[Grid], header: Header, cleaner: Cleaner, notes: list[str]
) -> Iterator[Batch]:
    sums: Counter[str] = Counter()

    def clean(grid: Grid) -> Batch:
        raw = {name: grid.cells.to_series(at) for at, name in header.names.items()}
        batch = cleaner.clean(raw, grid.lines)
        sums.update({name: np.nansum(batch.numbers(name)) for name in _numeric(batch)})
        return batch

    last = None
    for grid in map(_without_blank_rows, grids):
        if len(grid.lines):
            if last is not None:
                yield clean(last)
            last = grid
    if last is None:
        raise InputError("The file has a header but no rows of data.")

    end = len(last.lines)
    while end > 1 and len(header.names) > 1 and _is_footnote(last.cells.row(end - 1)):
        end -= 1
    if end < len(last.lines):
        notes.append(f"Left out {counted(len(last.lines) - end, 'row')} of text below the table.")
    batch, line = clean(Grid(last.cells[:end], last.lines[:end])), int(last.lines[end - 1])
    labelled = any(_TOTAL.fullmatch(str(cell).strip()) for cell in last.cells.row(end - 1))
    if _ends_in_totals(batch, sums, labelled):
        notes.append(f"Row {line:,} of the file was left out: it holds the column totals.")
        cleaner.forget(line)
        batch = batch.take(slice(-1))
    elif labelled:
        notes.append(f"Row {line:,} of the file is called a total, but is not the column sums.")
    yield batch


def _without_blank_rows(grid: Grid) -> Grid:
    if any(column.dtype != pl.String and not column.has_nulls() for column in grid.cells):
        return grid
    text = pl.all().cast(pl.String).str.strip_chars().fill_null("")
    kept = grid.cells.select(pl.any_horizontal(text != "")).to_series()
    return Grid(grid.cells.filter(kept), grid.lines[kept.to_numpy()])


def _is_footnote(row: tuple[object, ...]) -> bool:
    filled = [cell for cell in row if cell is not None and str(cell).strip()]
    return len(filled) == 1 and filled[0] == row[0] and bool(_WORDS.search(str(row[0])))


def _ends_in_totals(batch: Batch, sums: Counter[str], labelled: bool) -> bool:
    """`sums` include the last row, so a total is half of its column's sum."""
    last = {name: batch.numbers(name)[-1] for name in _numeric(batch)}
    filled = {name: value for name, value in last.items() if not np.isnan(value)}
    # Totals are often taken before the rows above them were rounded for display.
    slack = 5e-3 if labelled else 1e-6
    matches = [abs(sums[name] - 2 * value) <= slack * abs(value) for name, value in filled.items()]
    evidence = sum(
        match and value != 0 for match, value in zip(matches, filled.values(), strict=True)
    )
    if labelled:
        return evidence > 0 and 2 * sum(matches) >= len(matches)
    # In a short table, such as 1, 2, 3, the last row is the sum by chance.
    return all(matches) and evidence >= 2 and batch.rows[-1] > 5


def _numeric(batch: Batch) -> set[str]:
    return {name for name, column in batch.columns.items() if not isinstance(column, Labels)}
