"""Dates as people write them, read as days since 1970-01-01."""

import datetime
import itertools
import re
from collections.abc import Collection

import polars as pl

from hatspace.tables.kinds import Kind, first_kind

MICROSECONDS_A_DAY = 86_400e6
DAYS_A_CENTURY = 36_525

_TIME = (
    r"(?:[t ,]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?<east>[+-])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?)?$"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?<year>\d{4}|\d\d)"
_DAY = r"(?<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?<month>\d\d?)"
_NO_DAY = "(?<day>)"
MONTH_NAME = (
    rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|z)?\.?"
)
_UNAMBIGUOUS = (
    rf"(?<year>[12]\d{{3}}|9999)[-/.年]{_MONTH}(?:[-/.月]{_DAY}日?|月)?",
    rf"(?:[a-z]+,? )?{_DAY}[-./ ]*{MONTH_NAME}[-/, ]*{_YEAR}",
    rf"(?:[a-z]+,? )?{MONTH_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
    rf"{MONTH_NAME}(?:[-/]| ?'){_YEAR}{_NO_DAY}",
    rf"{MONTH_NAME},? ?(?<year>\d{{4}}){_NO_DAY}",
    rf"{_MONTH}[-/](?<year>(?:19|20)\d\d){_NO_DAY}",
)
_EITHER_ORDER = rf"{_DAY}(?:[-/]|(?<dot>\. ?)){_MONTH}(?:[-/]|\. ?){_YEAR}"
_BIRTHS = re.compile(r"(?i)birth|born|dob|geburt|naiss|nacim")
_YEARS_AHEAD = 5
"""A two-digit year may lie this far in the future, unless its column runs on further."""


def read_dates(text: pl.Series, year_first: bool = False) -> pl.DataFrame:
    """A doubtful date is day first in `value`, and month first in `rival`.

    Two-digit years are put in the 2000s, and listed in `short_year` for their column to place.
    """
    text = text.str.to_lowercase()
    if year_first:
        text = text.str.replace(r"^(\d\d)([-/.]\d\d?[-/.]\d\d?\b)", "~${1}${2}")
    patterns = (*_UNAMBIGUOUS, rf"~(?<year>\d\d)[-/.]{_MONTH}[-/.]{_DAY}", _EITHER_ORDER)
    found = []
    for pattern in patterns:
        places = text.str.contains(f"^{pattern}{_TIME}").arg_true()
        if len(places):
            parts = text.gather(places).str.extract_groups(f"^{pattern}{_TIME}").struct.unnest()
            dates = _either_order(parts) if pattern == _EITHER_ORDER else _one_order(parts)
            found.append(dates.with_columns(place=places))
    rows = pl.DataFrame({"place": pl.int_range(len(text), dtype=pl.UInt32, eager=True)})
    if not found:
        return rows.select(kind=pl.when(pl.col("place") < 0).then(pl.lit("")))
    dates = pl.concat(found, how="diagonal").drop_nulls("kind").unique("place", keep="first")
    return rows.join(dates, "place", "left", maintain_order="left").drop("place")


def first_old_year(name: str, years: Collection[int]) -> int:
    """Two-digit years from this one up are in the 1900s.

    >>> first_old_year("born", [45, 58, 3]) <= 45, first_old_year("due", range(20, 50))
    (True, 100)
    """
    now = datetime.date.today().year % 100
    if _BIRTHS.search(name):
        return now + 1
    cut = now + _YEARS_AHEAD
    run = sorted(years)
    gaps = {later: later - earlier for earlier, later in itertools.pairwise(run)}
    start = next((year for year in run if year >= cut), None)
    if start is None or gaps.get(start, 100) > _YEARS_AHEAD:
        return cut
    # The cut would split a run of years, so it moves to the widest gap.
    widest = max(gaps, key=gaps.__getitem__)
    if gaps[widest] > run[0] + 100 - run[-1]:
        return widest
    return 100 if run[-1] < now + 40 else run[0]


def _one_order(parts: pl.DataFrame) -> pl.DataFrame:
    days = _days("day", "month")
    return parts.select(value=days, short_year=_short_year()).with_columns(
        kind=first_kind((pl.col("value").is_not_null(), Kind.DATE))
    )


def _either_order(parts: pl.DataFrame) -> pl.DataFrame:
    parts = parts.with_columns(by_day=_days("day", "month"), by_month=_days("month", "day"))
    by_day = pl.col("by_day")
    by_month = pl.col("by_month")
    is_dotted = pl.col("dot").is_not_null()
    return parts.select(
        kind=first_kind(
            (by_day == by_month, Kind.DATE),
            (is_dotted & (by_day != by_month), Kind.DOTTED_DATE),
            (is_dotted & by_day.is_not_null(), Kind.DOTTED_DAY_FIRST),
            (is_dotted & by_month.is_not_null(), Kind.DOTTED_MONTH_FIRST),
            (by_day != by_month, Kind.DOUBTFUL_DATE),
            (by_day.is_not_null(), Kind.DAY_FIRST),
            (by_month.is_not_null(), Kind.MONTH_FIRST),
        ),
        value=pl.coalesce(by_day, by_month),
        rival=by_month,
        short_year=_short_year(),
        lead=pl.when(_short_year().is_not_null()).then(pl.col("day").cast(pl.Int32, strict=False)),
    )


def _short_year() -> pl.Expr:
    year = pl.col("year")
    return pl.when(year.str.len_chars() == 2).then(year.cast(pl.Int32, strict=False))


def _days(day_part: str, month_part: str) -> pl.Expr:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)

    year = pl.coalesce(2000 + _short_year(), pl.col("year").cast(pl.Int32, strict=False))
    month = pl.col(month_part).replace(_MONTHS, [str(place + 1) for place in range(12)])
    day = pl.col(day_part).replace("", None).fill_null("1")
    half = pl.col("half")
    hour = (
        pl.when(half.is_null())
        .then(number("hour"))
        .otherwise(number("hour") % 12 + 12 * (half == "pm"))
    )
    zone = 60 * number("zone_hour") + number("zone_minute")
    minutes = (
        60 * hour + number("minute") - pl.when(pl.col("east") == "-").then(-zone).otherwise(zone)
    )
    date = pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)
    return date.cast(pl.Float64) + (60 * minutes + number("second")) / 86_400
