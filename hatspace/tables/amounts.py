"""How a column would be read as numbers, as dates or as durations, and what is left in doubt."""

import re
from collections import Counter
from dataclasses import dataclass

from hatspace.errors import AmbiguousError
from hatspace.tables.dates import first_old_year
from hatspace.tables.durations import UNITS_A_DAY
from hatspace.tables.evidence import Decision, Evidence
from hatspace.tables.kinds import (
    DATES,
    DOUBTFUL_MARKS,
    DURATIONS,
    NUMBERS,
    SHORT_CLOCKS,
    WHOLES,
    Kind,
)
from hatspace.tables.numerals import CURRENCY, FLAG
from hatspace.tables.readings import Amounts
from hatspace.tables.tally import Tally
from hatspace.wording import listed

_SIGNS_OF = {
    "point": {Kind.POINT, Kind.COMMA_GROUPS},
    "comma": {Kind.COMMA, Kind.POINT_GROUPS},
    "day-first": {Kind.DAY_FIRST, Kind.DOTTED_DAY_FIRST},
    "month-first": {Kind.MONTH_FIRST, Kind.DOTTED_MONTH_FIRST},
}
_ORDERS = ["day-first", "month-first"]
_THOUSANDS = {
    "point": {Kind.DOUBTFUL_COMMA},
    "comma": {Kind.DOUBTFUL_POINT},
    "none": DOUBTFUL_MARKS,
}
_MEANINGS = {
    "point": "a decimal point: 1,234.5",
    "comma": "a decimal comma: 1.234,5",
    "none": "both mark thousands",
    "day-first": "01/02 is 1 February",
    "month-first": "01/02 is 2 January",
    "year-first": "21/03/15 is 15 March 2021",
    "h:mm": "1:30 is an hour and a half",
    "m:ss": "1:30 is a minute and a half",
}
_UNITS_LIKE_FLAGS = ("in", "ns", "us", "sec", "psi", "ac", "pcs", "bn", "ppb")
_MULTIPLE = re.compile(r"[kKMB]|(?i:[mb]n|mio|mrd|[mb]illion|thousand|lakh|crore)")
_NAMES_PERCENT = re.compile(r"%|pct|per ?cent|prozent", re.IGNORECASE)
# Python's patterns have no class of currency signs.
_CURRENCY = re.compile(CURRENCY.replace(r"\p{Sc}", r"[$¢-¥\u20a0-\u20c0]"))
SPOKEN = {
    "date": "holds dates, used as days since 1970-01-01",
    "duration": "holds durations, used as days",
}


@dataclass(frozen=True)
class Habits:
    """What the file as a whole shows."""

    kinds: frozenset[Kind]
    has_thousandths: bool
    separator: str
    """Empty if the source is no text file."""

    def only(self, *styles: str) -> str | None:
        """The one of these styles that the file shows. None if it shows none, or several."""
        shown = [style for style in styles if _SIGNS_OF[style] & self.kinds]
        return shown[0] if len(shown) == 1 else None

    @property
    def decimal(self) -> str | None:
        """The file's decimal mark, `point` or `comma`, if its cells agree on one."""
        return self.only("point", "comma")


def number_decision(column: Evidence, habits: Habits) -> Decision:
    """With a question if nothing settles whether the mark in 1.250 is decimal."""
    tally = column.tally
    kinds = frozenset(NUMBERS - {Kind.FRACTION} if tally.count(Kind.PAIR) else NUMBERS)
    divisors, remark = _units(column)
    if Kind.FRACTION in kinds and tally.count(Kind.FRACTION):
        remark = "holds fractions, and 1/2 is read as 0.5"
    if tally.count(Kind.POINT) and tally.count(Kind.COMMA):
        remark = "has both decimal points and decimal commas, and each was read as written"
    doubtful = {shape.kind for shape in tally.shapes(DOUBTFUL_MARKS)}
    mark = _decimal_mark(column, habits) if doubtful else "point"
    reading = Amounts(kinds, divisors, frozenset(doubtful & _THOUSANDS[mark or "point"]))
    if mark:
        return Decision(reading, remark)
    ways = ["point", "comma"]
    if len(doubtful) > 1 or tally.count(Kind.COMMA_GROUPS, Kind.POINT_GROUPS):
        ways.append("none")
    return Decision(reading, remark, _question(column, DOUBTFUL_MARKS, "decimal", ways))


def date_decision(column: Evidence, habits: Habits) -> Decision:
    """With a question if nothing settles the order of day, month and year."""
    tally = column.tally
    chosen = column.options.dates
    # A column may change from 31.01.2024 to 01/31/2024, so each style has its own order.
    slashed = _order(column, Kind.DAY_FIRST, Kind.MONTH_FIRST, habits.only(*_ORDERS))
    dotted = _order(column, Kind.DOTTED_DAY_FIRST, Kind.DOTTED_MONTH_FIRST, "day-first")
    orders = {Kind.DOUBTFUL_DATE: slashed, Kind.DOTTED_DATE: dotted}
    swapped = {Kind.COMPACT, *(kind for kind, order in orders.items() if order == "month-first")}
    remark = SPOKEN["date"]
    old = 100
    if years := tally.short_years:
        old = first_old_year(column.name, years)
        full = [year + (1900 if year >= old else 2000) for year in years]
        span = " to ".join(map(str, sorted({min(full), max(full)})))
        remark += f", with its two-digit years read as {span}"
    kinds = frozenset({*DATES, Kind.COMPACT})
    reading = Amounts(kinds, swapped=frozenset(swapped), unit="date", first_old_year=old)

    if not chosen and _may_be_year_first(tally):
        return Decision(
            reading, remark, _question(column, DATES, "dates", [*_ORDERS, "year-first"])
        )
    if unsettled := {kind for kind, order in orders.items() if not order and tally.count(kind)}:
        return Decision(reading, remark, _question(column, unsettled, "dates", _ORDERS))
    return Decision(reading, remark)


def duration_decision(column: Evidence) -> Decision:
    """With a question if 12:30 stands beside 1:02:03, and so may be hours or minutes."""
    tally = column.tally
    style = column.options.durations
    remark = SPOKEN["duration"]
    question = None
    if tally.count(*SHORT_CLOCKS):
        # A stopwatch drops the hours below 1:00:00, and its 45:10 is no time of day.
        style = style or ("m:ss" if tally.count(Kind.LONG_CLOCK) else None)
        if style is None and tally.count(Kind.CLOCK, Kind.DURATION):
            question = _question(column, SHORT_CLOCKS, "durations", ["h:mm", "m:ss"])
        remark += f", where {_MEANINGS[style or 'h:mm']}"
    reading = Amounts(
        frozenset({*DURATIONS, Kind.SPAN, *NUMBERS}),
        {"": UNITS_A_DAY["s"], **UNITS_A_DAY},
        frozenset(SHORT_CLOCKS if style == "m:ss" else ()),
        "duration",
    )
    return Decision(reading, remark, question)


def _order(column: Evidence, by_day: Kind, by_month: Kind, usual: str | None) -> str | None:
    """`by_day` and `by_month` are the dates that can be read in that order only."""
    kinds = dict(zip(_ORDERS, (by_day, by_month), strict=True))
    own = [order for order, kind in kinds.items() if column.tally.count(kind)]
    if len(own) == 1:
        return own[0]
    if by_day == Kind.DOTTED_DAY_FIRST and not own:
        return usual
    return column.options.dates or (None if own else usual)


def _shown(tally: Tally, *styles: str) -> list[str]:
    return [style for style in styles if tally.count(*_SIGNS_OF[style])]


def _decimal_mark(column: Evidence, habits: Habits) -> str | None:
    """For a column with cells such as 1.250. None if nothing settles them."""
    tally = column.tally
    own = _shown(tally, "point", "comma")
    chosen = column.options.decimal
    if len(own) > 1:
        return chosen
    doubtful = {shape.kind for shape in tally.shapes(DOUBTFUL_MARKS)}
    if own and doubtful <= _THOUSANDS[own[0]]:
        return own[0]
    # Beside 0.5 it is a decimal. Among 854.5 and 2300.5 it may be a change of style.
    if tally.count(Kind.POINT, Kind.COMMA) and not tally.doubtful_stand_apart:
        return own[0]
    if chosen or own or len(doubtful) > 1:
        return chosen
    # Programs that part cells with commas or spaces write a point. A pasted sheet follows no rule.
    is_from_program = habits.separator in (",", " ") and all(
        shape.plain for shape in tally.shapes(DOUBTFUL_MARKS)
    )
    mark = habits.decimal or ("point" if is_from_program else None)
    if mark is None or doubtful <= _THOUSANDS[mark]:
        return mark
    # Who writes three decimals throughout would write 854.000, and would need them somewhere.
    # A single digit fits among such decimals, and not among thousands.
    has_wholes = tally.count(*WHOLES - {Kind.DIGIT})
    return mark if habits.has_thousandths and not has_wholes else None


def _may_be_year_first(tally: Tally) -> bool:
    """In 21-03-15, years are the part that keeps to a short run while the other fills a month."""
    firsts = tally.leads
    lasts = tally.short_years
    if not firsts or not 1 <= min(lasts) <= max(lasts) <= 31:
        return False
    return len(lasts) > max(12, 2 * len(firsts)) and min(firsts) > 1


def _units(column: Evidence) -> tuple[dict[str, float], str | None]:
    """The column's one unit, and any flags."""
    seen: Counter[str] = Counter()
    for shape in column.tally.shapes(NUMBERS - {Kind.ZERO}):
        seen[shape.unit] += column.tally.counts[shape]
    ranked = sorted(seen, key=lambda unit: (-seen[unit], unit))
    words = [unit for unit in ranked if unit.isalpha() and not _CURRENCY.fullmatch(unit)]
    # In and ns are units, though each of their letters is a flag.
    is_flag = [bool(re.fullmatch(FLAG, word)) and word not in _UNITS_LIKE_FLAGS for word in words]
    flags = sorted(words) if all(is_flag) else []
    if len(ranked) == 1:
        flags = []  # Alone, s is for seconds.
    ranked = [unit for unit in ranked if unit not in flags]
    if ranked[:1] == ["%"]:
        as_share = not _NAMES_PERCENT.search(column.name)
        remark = f"is in per cent, and 12% is read as {0.12 if as_share else 12}"
        return {"%": 100.0 if as_share else 1.0}, remark
    if ranked[:1] == [""]:
        ranked = [unit for unit in ranked if _CURRENCY.fullmatch(unit)]
    divisors = dict.fromkeys(("", *ranked[:1], *flags), 1.0)
    if ranked and _MULTIPLE.fullmatch(ranked[0]):
        del divisors[""]  # A bare 900 may be in kilograms, but it is not 900 million.
    return divisors, f"has values flagged {listed(flags)}, read without the flag" if flags else None


def _question(column: Evidence, kinds: set[Kind], option: str, ways: list[str]) -> AmbiguousError:
    tally = column.tally
    cause = (
        f"In column {column.name!r}, {column.quote(tally.first(*kinds))} can be read in two ways."
    )
    if len(styles := _shown(tally, *(way for way in ways if way in _SIGNS_OF))) > 1:
        cells = (column.quote(tally.first(*_SIGNS_OF[style])) for style in styles)
        cause += (
            f" The column changes style: it has both {listed(cells)}. One answer holds for every "
            "doubtful cell, so mend the file if they differ too."
        )
    elif option == "decimal" and tally.count(*(certain := NUMBERS - DOUBTFUL_MARKS - {Kind.TYPED})):
        cause += f" It stands beside {column.quote(tally.first(*certain))}."
    return AmbiguousError.between(cause, option, {way: _MEANINGS[way] for way in ways})
