"""Rows that sum up other rows. A label raises the suspicion, and the numbers must bear it out."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hatspace.errors import AmbiguousError
from hatspace.tables.batch import Batch
from hatspace.tables.options import Totals
from hatspace.tables.table import Table
from hatspace.wording import listed
from solvers.arrays import Array, Indices, Mask

_SUM = r"(?:grand |sub-? ?|sous-|zwischen)?(?:totals?|totale|totaal|sum|summe|gesamt|итого|всего)"
_MEAN = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
_OTHER = r"median|min(?:imum)?|max(?:imum)?|count|sd|std|st(?:d|andard)?\.? ?dev(?:iation)?"
SUMMARY_LABEL = (
    rf"(?i)^(?:(?:{_SUM}|{_MEAN})\b.{{0,30}}|.{{1,30}}\b(?:{_SUM}|{_MEAN})|.{{0,10}}(?:[合总小]计|平均)"
    rf"|{_OTHER}|overall|all)[.:]?$"
)
MOST_CALLED = 50_000

_PLAINLY_TOTAL = re.compile(rf"(?i)({_SUM}|[合总小]计)[.:]?")
_NEVER_A_SAMPLE = re.compile(r"(?i)\b(sub-? ?total|grand total)")
_NAMES_SUM = re.compile(rf"(?i)\b{_SUM}\b|[合总小]计")
_PLAINLY_MEAN = re.compile(rf"(?i)({_MEAN}|平均|median)[.:]?")
_SLACK = 5e-3
"""Totals are often taken before the rows above them were rounded for display."""


class Called(NamedTuple):
    row: int
    line: int
    label: str


def summary_lines(
    table: Table, called: Sequence[Called], choice: Totals | None, place: Callable[[int], str]
) -> tuple[set[int], list[str]]:
    """The lines to leave out, and notes on them."""
    names = [name for name, found in table.columns.items() if not found.is_text and found.present]
    if choice == "keep" or not names or not 0 < len(called) < table.rows:
        return set(), []
    rows = _Rows(table, names, called)
    by_label: defaultdict[str, list[int]] = defaultdict(list)
    for at, found in enumerate(called):
        by_label[found.label].append(at)

    previous = np.full(len(called), -1)
    for places in by_label.values():
        previous[places[1:]] = places[:-1]
    matches = rows.sum_up(np.array([bool(_NAMES_SUM.search(x.label)) for x in called]), previous)
    proven = np.zeros(len(called), bool)
    for label, places in by_label.items():
        is_borne_out = 2 * matches[places].sum() > len(places)
        proven[places] = is_borne_out or bool(_NEVER_A_SAMPLE.search(label))
    lone = [places[0] for places in by_label.values() if len(places) == 1]
    # Median and Max stand in one block with the Total or Average that vouches for them.
    for at in (*lone, *reversed(lone)):
        beside = (near for near in (at - 1, at + 1) if 0 <= near < len(called) and proven[near])
        proven[at] |= any(abs(called[near].row - called[at].row) == 1 for near in beside)

    doubtful = []
    notes = []
    has_totals = proven.any()
    for label, places in by_label.items():
        if proven[places[0]]:
            continue
        is_total = _PLAINLY_TOTAL.fullmatch(label) or (
            len(places) == 1 and _NAMES_SUM.search(label)
        )
        is_lone_mean = len(places) == 1 and _PLAINLY_MEAN.fullmatch(label)
        is_last = called[places[0]].row == table.rows
        is_suspect = (is_total and (has_totals or rows.tower(places))) or (is_lone_mean and is_last)
        if is_suspect or (choice == "drop" and (is_total or is_lone_mean)):
            doubtful += places
        elif is_lone_mean or (len(places) == 1 and _PLAINLY_TOTAL.fullmatch(label)):
            notes.append(
                f"Kept {place(called[places[0]].line)} as a sample: it is called {label!r}, but "
                "does not hold the sums or means of the other rows."
            )
    if doubtful and choice is None:
        first = called[min(doubtful)]
        raise AmbiguousError.between(
            f"{first.label!r} in {place(first.line)} looks like a summary, but does not hold the "
            "sums or means of the rows beside it.",
            "totals",
            {"drop": "leave out all such rows", "keep": "they are all samples"},
        )
    proven[doubtful] = True
    dropped = [called[at] for at in np.flatnonzero(proven).tolist()]
    if dropped:
        where = listed((f"{found.label!r} in {place(found.line)}" for found in dropped), most=4)
        notes.append(f"Left out as totals or averages of other rows: {where}.")
    return {found.line for found in dropped}, notes


def row_of_sums(table: Table) -> int | None:
    """The row that holds the column sums, though its label does not say so."""
    # A sum is half of its column's total. Where no value is negative, it is also the largest.
    numeric = {name: found for name, found in table.columns.items() if not found.is_text}
    halves = {
        name: half
        for name, found in numeric.items()
        if (half := found.total / 2)
        if abs(half - found.high) <= 1e-6 * half
        or (found.low < 0 and found.low * (1 + 1e-6) <= half <= found.high)
        if abs(half) > 1e-6 * (found.high - found.low)  # A centred column proves nothing.
    }
    # In a short table, such as 1, 2, 3, a row is the sum by chance.
    if table.rows <= 5 or len(halves) < 2:
        return None

    def matching(batch: Batch) -> list[int]:
        matches = np.zeros(len(batch), np.intp)
        for name, half in halves.items():
            matches += abs(batch.numbers(name) - half) <= 1e-6 * abs(half)
        likely = batch.take(matches >= 2)
        present = sum(np.nan_to_num(likely.numbers(name)) != 0 for name in numeric)
        return likely.rows[2 * matches[matches >= 2] > present].tolist()

    rows = [row for found in table.map(matching, "Checking totals") for row in found]
    return rows[0] if len(rows) == 1 else None


class _Rows:
    """The called rows' values, and the sums of the runs of other rows between them."""

    def __init__(self, table: Table, names: list[str], called: Sequence[Called]) -> None:
        rows = np.array([found.row for found in called])

        def gather(batch: Batch) -> tuple[Array, int, Array, Array, Array]:
            cells = np.column_stack([batch.numbers(name) for name in names])
            is_called = np.isin(batch.rows, rows)
            others = np.where(is_called[:, None], np.nan, cells)
            runs = np.searchsorted(rows, batch.rows)
            starts = np.flatnonzero(np.diff(runs, prepend=-1))
            sums = np.add.reduceat(np.nan_to_num(others), starts)
            counts = np.add.reduceat(~np.isnan(others), starts, dtype=np.float64)
            ends = np.array([np.fmin.reduce(others), np.fmax.reduce(others)])
            return cells[is_called], int(runs[0]), sums, counts, ends

        sums = np.zeros((len(called) + 2, len(names)))
        counts = np.zeros_like(sums)
        values = []
        all_ends = []
        for cells, run, run_sums, run_counts, ends in table.map(gather, "Checking totals"):
            sums[run + 1 : run + 1 + len(run_sums)] += run_sums
            counts[run + 1 : run + 1 + len(run_sums)] += run_counts
            values.append(cells)
            all_ends.append(ends)
        self._values = np.concatenate(values)
        # Entry k covers the other rows above called row k - 1. The last covers them all.
        self._sums = sums.cumsum(0)
        self._counts = counts.cumsum(0)
        self._filled_runs = np.flatnonzero(counts.any(axis=1))
        self._low = np.fmin.reduce(np.concatenate(all_ends))
        self._high = np.fmax.reduce(np.concatenate(all_ends))

    def sum_up(self, is_sum: Mask, previous: Indices) -> Mask:
        """Whether each row is the sum or mean of all rows, or of a group above or below it.

        `previous` is the place of the last row with the same label, or −1.
        """
        values = self._values
        end = len(self._sums) - 1
        at = 1 + np.arange(len(values))
        filled = np.array([1, *self._filled_runs, end])
        above = filled[np.searchsorted(filled[:-1], at, "right") - 1] - 1
        below = filled[np.minimum(np.searchsorted(filled, at, "right"), len(filled) - 1)]
        present = ~np.isnan(values)
        # A mean is shown rounded. In a column of few values, that would match by chance.
        rounding = np.maximum(_half_last_digit(values), 1e-6 * abs(values))
        telling = present & (20 * rounding < self._high - self._low)
        compared = np.where(is_sum, present.sum(axis=1), telling.sum(axis=1))

        def agrees(start: Indices, stop: Indices, is_whole: bool = False) -> Mask:
            sums = self._sums[stop] - self._sums[start]
            counts = self._counts[stop] - self._counts[start]
            as_mean = telling & (counts > 1) & (abs(sums / counts.clip(1) - values) <= rounding)
            as_sum = is_sum[:, None] & (counts > 0) & (abs(sums - values) <= _SLACK * abs(values))
            matches = as_sum | as_mean
            evidence = (matches & (values != 0)).sum(axis=1)
            is_most = 2 * matches.sum(axis=1) > compared
            if not is_whole:
                # There are several groups to try, so one match may be chance.
                return is_most & (evidence >= present.sum(axis=1).clip(1, 2))
            has_a_sum = (as_sum & (values != 0)).any(axis=1)
            is_half = 2 * matches.sum(axis=1) >= compared
            return (is_most & (evidence > 0)) | (has_a_sum & is_half)

        of_all = agrees(np.zeros_like(at), np.full_like(at, end), is_whole=True)
        return of_all | agrees(above, at) | agrees(at, below) | agrees(previous + 1, at)

    def tower(self, places: list[int]) -> bool:
        """Whether these rows outgrow all the others, in most of their columns."""
        sizes = np.fmax.reduce(abs(self._values[places]))
        larger = sizes > np.fmax(abs(self._low), abs(self._high))
        return bool(2 * larger.sum() > (~np.isnan(sizes)).sum())


def _half_last_digit(values: Array) -> Array:
    half = np.zeros_like(values)
    for decimals in reversed(range(5)):
        half[values.round(decimals) == values] = 0.5001 * 10.0**-decimals
    return half
