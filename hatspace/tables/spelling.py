"""Decides what each column of text cells holds: numbers, dates or labels."""

import unicodedata
from typing import NamedTuple

import numpy as np
import polars as pl

from hatspace import limits
from hatspace.errors import AmbiguousError
from hatspace.tables.batch import Labels
from hatspace.tables.dates import DateSpelling
from hatspace.tables.numerals import NumberSpelling, number_spellings
from hatspace.tables.options import ReadOptions

Spelling = NumberSpelling | DateSpelling

_MISSING = (
    r"(?i)^(|n/?a|n\.a\.?|<na>|nan|nat|null|\\n|missing|[-.?\u2013\u2014]{1,3}"
    r"|#+|#n/a|#nv|#\S+[!?]|err:\d+)$"
)
_NO_NUMBER = ["none", "nil", "unknown"]
"""Missing among numbers, but real levels among labels."""
_MANY_NUMBERS = 20


def tidy(cells: pl.Series) -> pl.Series:
    """Stripped, with null for every spelling of a missing value."""
    text = pl.first().str.strip_chars()
    return cells.to_frame().select(pl.when(~text.str.contains(_MISSING)).then(text)).to_series()


def without_no_number(cells: pl.Series) -> pl.Series:
    return cells.set(cells.str.to_lowercase().is_in(_NO_NUMBER).fill_null(False), None)


def read_labels(cells: pl.Series) -> Labels:
    found = cells.drop_nulls().unique(maintain_order=True)
    if len(found) > 5 * limits.LEVELS:
        return Labels(-cells.is_null().to_numpy().astype(np.intp), ("…",), crowded=True)
    names = Labels.of([unicodedata.normalize("NFC", " ".join(name.split())) for name in found])
    codes = cells.replace_strict(found, names.codes, default=-1, return_dtype=pl.Int64)
    return Labels(codes.to_numpy().astype(np.intp), names.names)


class _Contest(NamedTuple):
    """Two ways to read a column, such as day first and month first."""

    rivals: tuple[Spelling, Spelling]
    winner: int | None
    """The one that reads more cells."""
    disputed: str | None
    """A cell that they read differently."""


def decide(
    columns: dict[str, pl.Series], options: ReadOptions, point_is_usual: bool
) -> dict[str, Spelling | None]:
    """None stands for labels. Where a column leaves doubt, the file's other columns settle it."""
    contests = {name: _contest(name, without_no_number(cells)) for name, cells in columns.items()}
    winners: dict[type, set[int]] = {NumberSpelling: set(), DateSpelling: set()}
    for contest in filter(None, contests.values()):
        if contest.winner is not None:
            winners[type(contest.rivals[0])].add(contest.winner)

    def settle(name: str, contest: _Contest) -> Spelling:
        first, second = contest.rivals
        is_date = isinstance(first, DateSpelling)
        chosen, evidence = options.dates if is_date else options.decimal, winners[type(first)]
        if contest.winner is not None:
            return contest.rivals[contest.winner]
        if chosen:
            return second if chosen in ("comma", "month-first") else first
        if len(evidence) == 1:
            return contest.rivals[min(evidence)]
        if contest.disputed is None or (first.plain and point_is_usual):
            return first
        cause = f"In column {name!r}, {contest.disputed!r} can be read in two ways."
        if is_date:
            ways = {"day-first": "01/02 is 1 February", "month-first": "01/02 is 2 January"}
            raise AmbiguousError(cause, "dates", ways)
        ways = {"point": "a decimal point: 1,234.5", "comma": "a decimal comma: 1.234,5"}
        raise AmbiguousError(cause, "decimal", ways)

    return {name: contest and settle(name, contest) for name, contest in contests.items()}


def _contest(name: str, cells: pl.Series) -> _Contest | None:
    cells = cells.drop_nulls()
    dates = (DateSpelling("day-first"), DateSpelling("month-first"))
    for rivals in (number_spellings(name, cells), dates):
        first = rivals[0].read(cells)
        if rivals[0].plain and cells.str.contains(r"^0\.|\.(\d\d?|\d{4,})$").any():
            return _Contest(rivals, 0, None)  # A point that no thousands separator can be.
        second = rivals[1].read(cells)
        counts = first.count(), second.count()
        best = first if counts[0] >= counts[1] else second
        strays = len(cells) - max(counts)
        few_strays = strays <= max(1, len(cells) // 20) and strays < max(counts)
        if few_strays or (best.n_unique() > _MANY_NUMBERS and strays < 2 * max(counts)):
            winner = None if counts[0] == counts[1] else int(counts[1] > counts[0])
            disputed = cells.filter(first.ne_missing(second))
            return _Contest(rivals, winner, disputed[0] if len(disputed) else None)
    return None
