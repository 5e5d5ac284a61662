"""Turns frames of raw cells into clean batches, and remembers what it had to leave out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from hatspace.tables.batch import Batch, Column
from hatspace.tables.dates import MICROSECONDS_A_DAY, DateSpelling
from hatspace.tables.options import ReadOptions
from hatspace.tables.profile import Profiles
from hatspace.tables.spelling import Spelling, decide, read_labels, tidy, without_no_number
from hatspace.wording import counted, listed
from solvers.arrays import Array, Indices, Mask

RawColumns = Mapping[str, pl.Series | Array]

_STRAYS_NAMED = 3


class Cleaner:
    """Each column's spelling is decided by the first batch in which it has values."""

    def __init__(self, options: ReadOptions, point_is_usual: bool = True, place: str = "row {:,}"):
        self._options, self._point_is_usual, self._place = options, point_is_usual, place
        self._spellings: dict[str, Spelling | None] = {}
        self._strays: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._stray_counts: Counter[str] = Counter()
        self.rows = 0

    def is_plain(self, name: str) -> bool:
        spelling = self._spellings.get(name)
        return spelling is not None and spelling.plain

    def clean(self, raw: RawColumns, lines: Indices | None = None) -> Batch:
        """`lines` says where each row stands in its file, for messages."""
        rows = self.rows + 1 + np.arange(len(next(iter(raw.values()))))
        lines = rows if lines is None else lines
        typed = {name: self._typed(name, cells) for name, cells in raw.items()}
        undecided = {
            name: cells
            for name, cells in typed.items()
            if isinstance(cells, pl.Series) and name not in self._spellings and cells.count()
        }
        self._spellings |= decide(undecided, self._options, self._point_is_usual)
        columns = {name: self._read(name, cells, lines) for name, cells in typed.items()}
        self.rows += len(rows)
        return Batch(rows, columns)

    def with_units(self, columns: Profiles) -> Profiles:
        dates = [name for name, kind in self._spellings.items() if isinstance(kind, DateSpelling)]
        return columns | {name: replace(columns[name], unit="date") for name in dates}

    def forget(self, line: int) -> None:
        """This row turned out to be no sample, so its odd cells are of no interest."""
        for name, strays in self._strays.items():
            if strays and strays[-1][0] == line:
                strays.pop()
                self._stray_counts[name] -= 1

    def notes(self) -> list[str]:
        notes = [
            f"Column {name!r} {spelling.remark}."
            for name, spelling in self._spellings.items()
            if spelling and spelling.remark
        ]
        for name, count in (+self._stray_counts).items():
            kind = "date" if isinstance(self._spellings.get(name), DateSpelling) else "number"
            cells = (f"{cell!r} in {self._place.format(line)}" for line, cell in self._strays[name])
            notes.append(
                f"Column {name!r} holds {kind}s, but {counted(count, 'cell')} could not be read "
                f"as one and counted as missing{':' if count <= _STRAYS_NAMED else ', first'} "
                f"{listed(cells)}."
            )
        return notes

    def _typed(self, name: str, cells: pl.Series | Array) -> pl.Series | Array:
        """Numbers where the source has typed them, else tidy text."""
        if not isinstance(cells, pl.Series):
            return cells
        if cells.dtype in (pl.Date, pl.Datetime, pl.Duration):
            if cells.dtype != pl.Duration:
                self._spellings[name] = DateSpelling("day-first")
            timed = cells.cast(pl.Datetime) if cells.dtype == pl.Date else cells
            ticks = timed.dt.cast_time_unit("us").to_physical()
            return ticks.cast(pl.Float64).to_numpy() / MICROSECONDS_A_DAY
        if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
            return cells.cast(pl.Float64).to_numpy()
        if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object):
            return np.full(len(cells), np.nan)
        if cells.dtype in (pl.Categorical, pl.Enum):
            self._spellings[name] = None  # Declared a factor, though its levels may be digits.
        return tidy(cells.cast(pl.String))

    def _read(self, name: str, cells: pl.Series | Array, lines: Indices) -> Column:
        if isinstance(cells, pl.Series):
            if name not in self._spellings:
                return np.full(len(cells), np.nan)
            spelling = self._spellings[name]
            if spelling is None:
                return read_labels(cells)
            cells = without_no_number(cells)
            values = spelling.read(cells).to_numpy()
            strays = cells.is_not_null().to_numpy() & ~np.isfinite(values)
        else:
            values, strays = cells, np.isinf(cells)
        if not strays.any():
            return values
        self._note_strays(name, cells, lines, strays)
        return np.where(strays, np.nan, values)

    def _note_strays(
        self, name: str, cells: pl.Series | Array, lines: Indices, strays: Mask
    ) -> None:
        self._stray_counts[name] += int(strays.sum())
        for row in np.flatnonzero(strays)[: _STRAYS_NAMED - len(self._strays[name])].tolist():
            self._strays[name].append((int(lines[row]), str(cells[row])[:40]))
