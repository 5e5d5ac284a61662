"""Dates as people write them, read as days since 1970-01-01."""

from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from hatspace.tables.options import DateOrder

MICROSECONDS_A_DAY = 86_400e6

_TIME = (
    r"(?:[t ,]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?<east>[+-])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?)?$"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _DAY = r"(?<year>\d{4}|\d\d)", r"(?<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH, _MONTH_NAME = r"(?<month>\d\d?)", rf"(?<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_UNAMBIGUOUS = (
    rf"(?<year>\d{{4}})[-/.年]{_MONTH}(?:[-/.月]{_DAY}日?)?",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
    rf"(?:[a-z]+,? )?{_DAY}[-./ ]+{_MONTH_NAME}[-/, ]+{_YEAR}",
    rf"(?:[a-z]+,? )?{_MONTH_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
)
_ORDERED = {
    "day-first": rf"{_DAY}[-/]{_MONTH}[-/]{_YEAR}",
    "month-first": rf"{_MONTH}[-/]{_DAY}[-/]{_YEAR}",
}


@dataclass(frozen=True)
class DateSpelling:
    order: DateOrder
    plain: ClassVar[bool] = False
    remark: ClassVar[str] = "holds dates, used as days since 1970-01-01"

    def read(self, cells: pl.Series) -> pl.Series:
        text = cells.str.to_lowercase()
        days = pl.repeat(None, len(cells), dtype=pl.Float64, eager=True)
        for pattern in (*_UNAMBIGUOUS, _ORDERED[self.order]):
            if days.null_count() > cells.null_count() and text.str.contains(f"^{pattern}").any():
                parts = text.str.extract_groups(f"^{pattern}{_TIME}").struct.unnest()
                days = days.fill_null(parts.select(_days()).to_series())
        return days


def _days() -> pl.Expr:
    def number(name: str, default: float = 0) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(default)

    year = pl.col("year")
    century = pl.when(year.str.len_chars() == 4).then(0).when(year < "69").then(2000)
    month = pl.col("month").replace(_MONTHS, [str(place + 1) for place in range(12)])
    full_year = year.cast(pl.Int32) + century.otherwise(1900)
    date = pl.format("{}-{}-{}", full_year, month, pl.col("day").fill_null("1"))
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
    whole_days = date.str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64)
    return (86_400 * whole_days + 60 * minutes + number("second")) / 86_400
