"""One decision for each column, from the tally of all its cells: amounts or a factor."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from hatspace.errors import AmbiguousError, Answer
from hatspace.tables.amounts import (
    SPOKEN,
    Habits,
    date_decision,
    duration_decision,
    number_decision,
)
from hatspace.tables.cells import Wishes
from hatspace.tables.evidence import Decision, Evidence
from hatspace.tables.factors import factor_decision
from hatspace.tables.kinds import DATES, DURATIONS, WHOLES, Kind
from hatspace.tables.options import ReadOptions
from hatspace.tables.readings import Amounts
from hatspace.tables.tally import Tally

_FEW_VALUES = 20
"""Whole numbers with no more different values than this may well be codes."""
_FEW_STRAYS = 3
_SILENT = (Kind.GAP, Kind.EXCUSE)
"""These speak neither for nor against amounts."""
_TELLING = frozenset(Kind).difference(_SILENT)
_ANSWER_LIST = re.compile(r"[1-9]\d?(, ?[1-9]\d?)*")


def decide(
    tallies: Mapping[str, Tally],
    wishes: Mapping[str, Wishes],
    options: ReadOptions,
    place: Callable[[int], str],
    separator: str,
) -> dict[str, Decision]:
    """Where a column leaves doubt, the habits of the file's other columns may settle it."""
    columns = [Evidence(name, tallies[name], wishes[name], options, place) for name in tallies]
    unaided = Habits(frozenset(), False, separator)
    kinds: set[Kind] = set()
    has_thousandths = False
    for column in columns:
        reading = _decide(column, unaided).reading
        if isinstance(reading, Amounts) and not _answer_lists(column.tally):
            kinds |= {shape.kind for shape in column.tally.counts if reading.takes(shape)}
            has_thousandths |= column.tally.has_thousandths and not reading.unit
    habits = Habits(frozenset(kinds), has_thousandths, separator)
    return {column.name: _decide(column, habits) for column in columns}


def _decide(column: Evidence, habits: Habits) -> Decision:
    tally = column.tally
    wishes = column.wishes
    if tally.unit:
        return Decision(Amounts(unit=tally.unit), SPOKEN[tally.unit])
    if tally.unknown_type:
        return Decision(Amounts())
    if wishes.factor or (tally.order is not None and not wishes.number):
        return factor_decision(column)
    if all(shape.kind == Kind.TYPED for shape in tally.counts):
        return Decision(Amounts())  # There is no text to judge.
    candidates = [number_decision(column, habits)]
    if tally.count(*DATES):
        candidates.insert(0, date_decision(column, habits))
    if tally.count(*DURATIONS) or column.has_several_time_units:
        candidates.insert(0, duration_decision(column))
    best = max(candidates, key=lambda candidate: _taken(tally, candidate))
    if wishes.number:
        return best
    if lists := _answer_lists(tally):
        return _lists_or_decimals(column, lists, best, habits)
    return _amounts_or_codes(column, best)


def _taken(tally: Tally, decision: Decision) -> int:
    reading = decision.reading
    assert isinstance(reading, Amounts)
    return sum(count for shape, count in tally.counts.items() if reading.takes(shape))


def _amounts_or_codes(column: Evidence, amounts: Decision) -> Decision:
    """Whether the cells that are no amounts are strays, or show the column to be labels."""
    tally = column.tally
    reading = amounts.reading
    assert isinstance(reading, Amounts)
    read = {shape for shape in tally.counts if reading.takes(shape)}
    odd = {shape for shape in tally.counts.keys() - read if shape.kind not in _SILENT}
    taken = _taken(tally, amounts)
    strays = sum(tally.counts[shape] for shape in odd)
    is_whole = not reading.unit and all(shape.kind in WHOLES and not shape.unit for shape in read)

    if not taken:
        return factor_decision(column) if strays or tally.count(Kind.EXCUSE) else amounts
    if is_whole and tally.count(Kind.PADDED) and not tally.count(Kind.NEGATIVE):
        return factor_decision(column, "holds codes with leading zeros, read as a factor")
    if not strays:
        return amounts

    example = column.quote(tally.first_cells(odd)[0])
    remark = f"is mostly {reading.unit or 'number'}s, but is read as a factor: it holds {example}"
    factor = factor_decision(column, remark if taken > strays else None)
    question = _type_question(
        column,
        f"Column {column.name!r} holds whole numbers, but also {example}.",
        "other cells are missing",
    )
    different = taken if tally.texts is None else len(tally.texts_of(reading.kinds))
    is_rare = strays <= max(1, (taken + strays) // 20) and strays < taken
    are_few = is_rare or (strays <= _FEW_STRAYS and 3 * strays <= taken)
    may_be_levels = is_whole and different <= _FEW_VALUES
    codes = tally.count(Kind.CODE, Kind.SPAN)
    if is_whole and 2 * codes > strays:
        # Store codes gain letters. A slip such as 4O for 40 happens once or twice.
        if not are_few:
            return factor
        if codes > _FEW_STRAYS or (may_be_levels and taken >= 2 * different):
            return replace(amounts, question=question)
    if are_few:
        is_doubtful = may_be_levels and strays > _FEW_STRAYS
        return replace(amounts, question=question) if is_doubtful else amounts
    if different > _FEW_VALUES and strays < 2 * taken:
        return amounts
    # In a short column, measurements seldom repeat, while levels do.
    is_measured = different > _FEW_STRAYS and 4 * different > 3 * taken
    return amounts if is_measured and strays < taken else factor


def _type_question(column: Evidence, cause: str, as_numbers: str) -> AmbiguousError:
    return AmbiguousError(
        cause,
        [
            Answer("factors", column.name, "a factor: each value is a level"),
            Answer("numbers", column.name, f"numbers: {as_numbers}"),
        ],
    )


def _answer_lists(tally: Tally) -> list[list[int]]:
    """The lists of several answers, if every cell could be one, as 2 and 1,3 could."""
    texts: Counter[str] = tally.texts_of(_TELLING)
    if not texts or not all(map(_ANSWER_LIST.fullmatch, texts)):
        return []
    lists = [[*map(int, text.split(","))] for text in texts if "," in text]
    return lists if all(len(set(answers)) == len(answers) for answers in lists) else []


def _lists_or_decimals(
    column: Evidence, lists: list[list[int]], numbers: Decision, habits: Habits
) -> Decision:
    tally = column.tally
    mark = column.options.decimal or habits.decimal
    factor = factor_decision(column, "holds lists of answers, each read as one level")
    if tally.count(Kind.WORD):
        return factor  # 1,2,3 is no number.
    ascending = all(answers == sorted(answers) for answers in lists)
    if mark == "point" and ascending:
        return factor
    is_likely = mark is None and habits.separator != ";" and (ascending or tally.count(*WHOLES))
    # Half points all end in 5, and other decimals run past the largest whole number.
    lasts = {answers[-1] for answers in lists}
    largest_alone = max(map(int, tally.texts_of(WHOLES)), default=0)
    is_patterned = ascending and len(lasts) > 1 and max(lasts) <= largest_alone
    if mark != "point" and not (is_likely or is_patterned):
        return numbers
    cell = tally.first(Kind.COMMA)
    cause = f"In column {column.name!r}, {column.quote(cell)} is a list of answers or a decimal."
    return replace(factor, question=_type_question(column, cause, "the comma is decimal"))
