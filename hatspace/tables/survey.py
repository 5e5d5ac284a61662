"""One pass over a source: its rows as batches, and all that the pass learns about them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from hatspace.errors import InputError
from hatspace.tables.batch import Batch
from hatspace.tables.cells import Cells, Raw, Texts, Wishes, parse
from hatspace.tables.header import Header
from hatspace.tables.missing import Extremes
from hatspace.tables.profile import Profiles, add_profiles, profile_batch
from hatspace.tables.readings import Reading
from hatspace.tables.spool import Spool
from hatspace.tables.table import Table, longer_head
from hatspace.tables.tally import Tally
from hatspace.tables.totals import MOST_CALLED, SUMMARY_LABEL, Called
from solvers.arrays import Indices

Tallies = Mapping[str, Tally]


class Grid(NamedTuple):
    """A run of raw rows."""

    columns: Mapping[str, Raw]
    lines: Indices
    """Where each row stands in its source."""


@dataclass(frozen=True)
class Survey:
    rows: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)
    profiles: Profiles = field(default_factory=dict)
    extremes: dict[str, Extremes] = field(default_factory=dict)
    called: tuple[Called, ...] = ()
    """Rows with a label such as Total."""
    jumps: tuple[Indices, ...] = ()
    """Pairs of a row and its line, wherever the line does not follow on from the row above."""

    def line_of(self, row: int) -> int:
        """Where the table's row, from 1, stands in the source."""
        jumps = np.concatenate(self.jumps)
        start, line = jumps[jumps[:, 0] <= row][-1]
        return int(line + row - start)

    def __add__(self, later: Survey) -> Survey:
        if not self.rows or not later.rows:
            return self if self.rows else later
        moved = (found._replace(row=self.rows + found.row) for found in later.called)
        return Survey(
            self.rows + later.rows,
            {name: tally + later.tallies[name] for name, tally in self.tallies.items()},
            add_profiles(self.profiles, later.profiles),
            {name: found + later.extremes[name] for name, found in self.extremes.items()},
            (*self.called, *moved)[:MOST_CALLED],
            (*self.jumps, *(np.add(pairs, (self.rows, 0)) for pairs in later.jumps)),
        )


@dataclass(frozen=True)
class Converter:
    wishes: Mapping[str, Wishes]
    year_first: bool
    guess: Callable[[Tallies], dict[str, Reading]] | None
    """Gives the readings of a first pass, from its first rows."""
    readings: dict[str, Reading] = field(default_factory=dict)
    dropped: frozenset[int] = frozenset()
    """Lines that hold no sample."""

    def batch(self, grid: Grid, rows_before: int) -> Batch:
        """The grid's rows as read, numbered on from `rows_before`."""
        return self._read(*self._parse(grid), rows_before)

    def survey(self, grid: Grid, rows_before: int = 0) -> tuple[Batch, Survey]:
        """As `batch`, with what its cells show. The first grid of a first pass sets the guess."""
        parsed, lines = self._parse(grid)
        tallies = {name: Tally.of(cells, lines) for name, cells in parsed.items()}
        if self.guess and not self.readings:
            self.readings.update(self.guess(tallies))
        batch = self._read(parsed, lines, rows_before)
        if not len(batch):
            return batch, Survey()
        profiles = profile_batch(batch)
        extremes = {x: Extremes.of(cells, profiles[x], lines) for x, cells in batch.columns.items()}
        called = _called(parsed, lines)
        starts = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
        jumps = np.column_stack([1 + starts, lines[starts]])
        return batch, Survey(len(batch), tallies, profiles, extremes, called, (jumps,))

    def _parse(self, grid: Grid) -> tuple[dict[str, Cells], Indices]:
        columns, lines = grid
        if self.dropped and not (kept := ~np.isin(lines, list(self.dropped))).all():
            rows = np.flatnonzero(kept)
            columns = {name: cells[rows] for name, cells in columns.items()}
            lines = lines[rows]
        return parse(columns, self.wishes, self.year_first), lines

    def _read(self, parsed: dict[str, Cells], lines: Indices, rows_before: int) -> Batch:
        columns = {name: self.readings[name].read(cells) for name, cells in parsed.items()}
        return Batch(rows_before + 1 + np.arange(len(lines)), columns)


Sweep = Callable[[Converter], tuple[Table, Survey]]


@dataclass(frozen=True)
class Source:
    """Rows that can be read more than once."""

    header: Header
    sweep: Sweep
    place: Callable[[int], str] = "row {:,}".format
    separator: str = ""
    notes: list[str] = field(default_factory=list)
    """A pass may add to them."""
    sheets: tuple[str, ...] = ()


def local_sweep(grids: Callable[[Tallies], Iterator[Grid]], in_memory: bool = False) -> Sweep:
    """`grids` may watch the tallies grow, and skip the text of columns that they have settled."""

    def sweep(converter: Converter) -> tuple[Table, Survey]:
        kept: Spool | list[Batch] = [] if in_memory else Spool()
        survey = Survey()
        head = None
        so_far: dict[str, Tally] = {}
        for grid in grids(so_far):
            batch, found = converter.survey(grid, survey.rows)
            if len(batch):
                survey += found
                head = longer_head(head, batch)
                kept.append(batch)
            if converter.guess:
                so_far.update(survey.tallies)
        if head is None:
            raise InputError("The table has a header but no rows of data.")
        return Table(survey.profiles, head, lambda work: map(work, kept)), survey

    return sweep


def _called(parsed: Mapping[str, Cells], lines: Indices) -> tuple[Called, ...]:
    found: dict[int, Called] = {}
    for cells in parsed.values():
        if isinstance(cells, Texts):
            labels = cells.texts.str.contains(SUMMARY_LABEL).to_numpy()
            rows = np.flatnonzero(labels[cells.codes]) if labels.any() else lines[:0]
            # A label that most rows bear is a level.
            rows = rows[np.bincount(cells.codes[rows])[cells.codes[rows]] <= 1 + len(lines) // 2]
            texts = cells.texts.gather(pl.Series(cells.codes[rows[:MOST_CALLED]]))
            for row, text in zip(rows.tolist(), texts, strict=False):
                found.setdefault(row, Called(row + 1, int(lines[row]), text))
    return tuple(sorted(found.values()))
