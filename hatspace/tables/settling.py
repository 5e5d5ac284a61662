"""Reads a source until every column's reading is the one that all its cells bear out.

The first pass guesses from the first rows, and tallies every cell as it goes. The guess is nearly
always right. Where the full tally decides otherwise, the source is read again.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from hatspace.errors import AmbiguousError, Answer, InputError
from hatspace.tables.cells import Wishes, as_numbers
from hatspace.tables.decision import decide
from hatspace.tables.evidence import Decision
from hatspace.tables.header import find_name, find_names, matching_names
from hatspace.tables.kinds import Kind
from hatspace.tables.options import HASHED, SKIPPED, ReadOptions
from hatspace.tables.readings import Amounts, Factor, Identifier, Reading
from hatspace.tables.survey import Converter, Source, Survey, Tallies
from hatspace.tables.table import Table
from hatspace.tables.tally import EXAMPLES
from hatspace.tables.totals import row_of_sums, summary_lines
from hatspace.wording import counted, listed, shortened

_WRITTEN = set(Kind) - {Kind.TYPED, Kind.GAP, Kind.EXCUSE}
_NOT_POINTS = (Kind.COMMA, Kind.DOUBTFUL_COMMA, Kind.POINT_GROUPS)


def read_source(source: Source, options: ReadOptions, used: Collection[str] | None) -> Table:
    """`used` is as for `read_table`."""
    names = list(source.header.names.values())
    wishes = _wishes(names, options)
    identifiers = [match for name in options.identifiers for match in matching_names(names, name)]

    def decisions_from(tallies: Tallies) -> dict[str, Decision]:
        decisions = decide(tallies, wishes, options, source.place, source.separator)
        for name in identifiers:
            if decisions[name].reading == Factor(crowded=True):
                decisions[name] = Decision(Identifier())
        return decisions

    def settle(converter: Converter) -> tuple[Table, Survey, dict[str, Decision]]:
        while True:
            table, survey = source.sweep(converter)
            decisions = decisions_from(survey.tallies)
            readings = _readings(decisions)
            is_sure = not converter.guess or not _skimmed(survey, decisions)
            if is_sure and readings == converter.readings:
                return table, survey, decisions
            del table  # Its batches must go before the next pass makes more.
            converter = replace(converter, guess=None, readings=readings)

    year_first = options.dates == "year-first"
    first = Converter(wishes, year_first, lambda tallies: _readings(decisions_from(tallies)))
    table, survey, decisions = settle(first)

    dropped, total_notes = summary_lines(table, survey.called, options.totals, source.place)
    if not dropped and options.totals != "keep" and (row := row_of_sums(table)):
        line = survey.line_of(row)
        dropped.add(line)
        total_notes = [f"Left out {source.place(line)}: it holds the column totals."]
    if dropped:
        del table
        again = Converter(wishes, year_first, None, _readings(decisions), frozenset(dropped))
        table, survey, decisions = settle(again)

    set_aside = _set_aside(source, table, survey, wishes)
    set_aside |= dict.fromkeys(find_names(names, options.skip), SKIPPED)
    hashed = (name for name in identifiers if decisions[name].reading == Identifier())
    set_aside |= dict.fromkeys(hashed, HASHED)
    named = {match for name in used or () for match in matching_names(names, name)}
    by_default = len(used or ()) <= 1
    for name, question in _questions(decisions, survey, wishes, source):
        # A column's stand-in reading may be unusable where an answer would make it usable.
        is_usable = question is decisions[name].question or not table.why_unusable(name)
        is_default = is_usable and name not in set_aside
        if name in named or (by_default and is_default):
            raise question
        set_aside.setdefault(name, table.why_unusable(name) or "it can be read in two ways")

    columns = {
        name: replace(profile, unit=reading.unit)
        if isinstance(reading := decisions[name].reading, Amounts)
        else profile
        for name, profile in table.columns.items()
    }
    notes = (
        *source.header.notes,
        *dict.fromkeys(source.notes),
        *total_notes,
        *_column_notes(decisions, survey, source),
    )
    return replace(table, columns=columns, notes=notes, set_aside=set_aside, sheets=source.sheets)


def _set_aside(
    source: Source, table: Table, survey: Survey, wishes: Mapping[str, Wishes]
) -> dict[str, str]:
    reasons = {}
    for name, profile in table.columns.items():
        reason = None
        if unknown := survey.tallies[name].unknown_type:
            reason = f"its type, {unknown}, is no number, date or text"
        elif not (wishes[name].factor or wishes[name].number):
            reason = source.header.set_aside.get(name)
            if profile.order and not profile.why_unusable():
                reason = reason or profile.why_identifier()
        if reason:
            reasons[name] = reason
    return reasons


def _readings(decisions: Mapping[str, Decision]) -> dict[str, Reading]:
    return {name: decision.reading for name, decision in decisions.items()}


def _skimmed(survey: Survey, decisions: Mapping[str, Decision]) -> bool:
    """Whether text was skipped as settled that could bear on a decision after all."""
    tallies = survey.tallies.values()
    skimmed = [tally for tally in tallies if tally.count(Kind.TYPED) and tally.count(*_WRITTEN)]
    if not all(tally.plain_type for tally in skimmed):
        return True
    # An unseen 1.253 would have shown that the file needs three decimals.
    if skimmed and any(x.question and x.question.option == "decimal" for x in decisions.values()):
        return True
    # Among 12.345 and its like, an unseen 0.5 would have shown the file's decimal mark.
    has_commas = any(tally.count(*_NOT_POINTS) for tally in tallies)
    return has_commas and any(tally.has_three_decimals for tally in skimmed)


def _wishes(names: list[str], options: ReadOptions) -> dict[str, Wishes]:
    factors = find_names(names, options.factors)
    numbers = find_names(names, options.numbers)
    if both := sorted(set(factors) & set(numbers)):
        raise InputError(f"{listed(map(repr, both))} cannot be both a factor and numbers.")

    def by_column(entries: Sequence[str]) -> dict[str, tuple[str, ...]]:
        codes: dict[str, tuple[str, ...]] = dict.fromkeys(names, ())
        for entry in entries:
            column, _, code = entry.rpartition("=")
            for name in [find_name(names, column)] if column else names:
                codes[name] += (code.strip(),)
        return codes

    missing = by_column(options.missing)
    kept = by_column(options.not_missing)
    return {
        name: Wishes(name in factors, name in numbers, missing[name], kept[name]) for name in names
    }


def _questions(
    decisions: Mapping[str, Decision], survey: Survey, wishes: Mapping[str, Wishes], source: Source
) -> Iterator[tuple[str, AmbiguousError]]:
    for name, decision in decisions.items():
        if decision.question:
            yield name, decision.question
        elif isinstance(decision.reading, Amounts) and not decision.reading.unit:
            for code in survey.extremes[name].far_codes():
                if code not in as_numbers(wishes[name].not_missing):
                    yield name, _code_question(name, code, survey, source)


def _code_question(name: str, code: float, survey: Survey, source: Source) -> AmbiguousError:
    found = survey.extremes[name]
    shown = f"{code:.7g}"
    # One answer serves every column, unless the code could be a true value in another.
    could_be_true = any(
        other.low <= code <= other.high or (code in other.codes and code not in other.far_codes())
        for other in survey.extremes.values()
    )
    value = f"{name}={shown}" if could_be_true else shown
    others = [f"{other:.7g}" for other in found.outside if other != code]
    apart = f", apart from {listed(others)}" if others else ""
    return AmbiguousError(
        f"In column {name!r}, {shown} in {source.place(found.lines[code])} lies far outside the "
        f"other values, which run from {found.low:.6g} to {found.high:.6g}{apart}. "
        f"It occurs {'once' if found.codes[code] == 1 else f'{found.codes[code]:,} times'}.",
        [
            Answer("missing", value, "it stands for a missing value"),
            Answer("not_missing", value, "it is a true value"),
        ],
    )


def _column_notes(decisions: Mapping[str, Decision], survey: Survey, source: Source) -> list[str]:
    notes = [
        f"Column {name!r} {found.remark}." for name, found in decisions.items() if found.remark
    ]
    for name, decision in decisions.items():
        reading = decision.reading
        tally = survey.tallies[name]
        if not isinstance(reading, Amounts):
            continue
        strays = {x for x in tally.counts if x.kind != Kind.GAP and not reading.takes(x)}
        strays -= tally.shapes({Kind.TYPED})
        if count := sum(tally.counts[shape] for shape in strays):
            cells = tally.first_cells(strays)
            quoted = (f"{shortened(text, 40)!r} in {source.place(line)}" for line, text in cells)
            notes.append(
                f"Column {name!r} holds {reading.unit or 'number'}s, but {counted(count, 'cell')} "
                f"could not be read as one and counted as missing"
                f"{':' if count <= EXAMPLES else ', first'} {listed(quoted)}."
            )
    return notes
