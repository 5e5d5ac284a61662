"""Durations as people write them: 1:02:03, 2 days 01:00:00, 1h 30m, PT90M."""

import polars as pl

from hatspace.tables.kinds import Kind, first_kind

UNITS_A_DAY = {
    **dict.fromkeys(("d", "day", "days"), 1.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 24.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1440.0),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 86_400.0),
}


def _amount(name: str, units_a_day: float) -> str:
    words = "|".join(word for word, count in UNITS_A_DAY.items() if count == units_a_day)
    return rf"(?:(?<{name}>\d+(?:\.\d+)?) ?(?:{words}),? ?)?"


_PARTS = (
    rf"^(?<minus>-)?(?<iso>p)?{_amount('days', 1)}(?:"
    r"(?<plus>\+)?(?<first>\d+):(?<second>[0-5]\d)(?::(?<third>[0-5]\d))?(?<part>[.,]\d+)?"
    r" ?(?<half>[ap]m)?"
    rf"|t?{_amount('hours', 24)}{_amount('minutes', 1440)}{_amount('seconds', 86_400)})$"
)


def read_durations(text: pl.Series) -> pl.DataFrame:
    """In seconds. 1:02 is hours and minutes in `value`, and minutes and seconds in `rival`."""
    parts = text.str.to_lowercase().str.extract_groups(_PARTS).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)

    def has(*names: str) -> pl.Expr:
        return pl.sum_horizontal(pl.col(name).is_not_null() for name in names)

    hour = (
        pl.when(has("half") > 0)
        .then(number("first") % 12 + 12 * (pl.col("half") == "pm"))
        .otherwise(number("first"))
    )
    clock = 3600 * hour + 60 * number("second") + number("third") + number("part")
    lap = 60 * number("first") + number("second") + number("part")
    is_lap = (has("part") > 0) & (has("third") == 0)
    worded = 3600 * number("hours") + 60 * number("minutes") + number("seconds")
    sign = pl.when(has("minus") > 0).then(-1).otherwise(1)
    # pandas writes minus an hour as "-1 days +23:00:00".
    clock_sign = pl.when(has("days", "first") == 2).then(1).otherwise(sign)
    seconds = sign * (86_400 * number("days") + worded)
    seconds += clock_sign * pl.when(is_lap).then(lap).otherwise(clock)
    words = has("days", "hours", "minutes", "seconds")
    return parts.select(
        kind=first_kind(
            (has("third") > 0, Kind.CLOCK),
            ((has("first") > 0) & (has("part", "half", "days") > 0), Kind.DURATION),
            (number("first") > 24, Kind.LONG_CLOCK),
            (has("first") > 0, Kind.DOUBTFUL_CLOCK),
            (words + has("iso") > 1, Kind.DURATION),
            (words > 0, Kind.SPAN),
        ),
        value=seconds,
        rival=sign * lap,
    )
