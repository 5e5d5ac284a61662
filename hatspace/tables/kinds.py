"""What one cell can be, judged by its own text alone."""

from enum import StrEnum, auto
from typing import NamedTuple

import polars as pl


class Kind(StrEnum):
    GAP = auto()
    EXCUSE = auto()
    """`unknown` or `tbc`: missing among numbers, but a real level among labels."""
    WORD = auto()
    CODE = auto()
    """Letters with digits, as in A17."""
    PAIR = auto()
    """120/80, which shows that a column's 1/2 is no fraction."""

    TYPED = auto()
    """The source gave a number, not text."""
    ZERO = auto()
    """It is the same in any unit, so it has none."""
    DIGIT = auto()
    WHOLE = auto()
    NEGATIVE = auto()
    PADDED = auto()
    """007."""
    COMPACT = auto()
    """20240131: a number, or a date among dates."""
    FRACTION = auto()
    POINT = auto()
    """Its point can only be a decimal mark: 1.5 or 1,234.5."""
    COMMA = auto()
    COMMA_GROUPS = auto()
    """1,234,567."""
    POINT_GROUPS = auto()
    DOUBTFUL_POINT = auto()
    """1.234, whose point may mark decimals or thousands."""
    DOUBTFUL_COMMA = auto()

    DATE = auto()
    DAY_FIRST = auto()
    """It can be read in this order only: 31/01/2024."""
    MONTH_FIRST = auto()
    DOUBTFUL_DATE = auto()
    DOTTED_DATE = auto()
    """01.02.2024, which is day first unless other dotted dates say otherwise."""
    DOTTED_DAY_FIRST = auto()
    DOTTED_MONTH_FIRST = auto()

    DURATION = auto()
    CLOCK = auto()
    """1:02:03."""
    DOUBTFUL_CLOCK = auto()
    """1:02, in hours or in minutes."""
    LONG_CLOCK = auto()
    """45:10, which is no time of day."""
    SPAN = auto()
    """45m: a duration among durations, and else a code."""


WHOLES = {Kind.ZERO, Kind.DIGIT, Kind.WHOLE, Kind.NEGATIVE, Kind.PADDED, Kind.COMPACT}
DOUBTFUL_MARKS = {Kind.DOUBTFUL_POINT, Kind.DOUBTFUL_COMMA}
NUMBERS = {
    *WHOLES,
    *DOUBTFUL_MARKS,
    *(Kind.TYPED, Kind.FRACTION, Kind.POINT, Kind.COMMA, Kind.COMMA_GROUPS, Kind.POINT_GROUPS),
}
DATES = {
    Kind.DATE,
    Kind.DAY_FIRST,
    Kind.MONTH_FIRST,
    Kind.DOUBTFUL_DATE,
    Kind.DOTTED_DATE,
    Kind.DOTTED_DAY_FIRST,
    Kind.DOTTED_MONTH_FIRST,
}
SHORT_CLOCKS = {Kind.DOUBTFUL_CLOCK, Kind.LONG_CLOCK}
DURATIONS = {Kind.DURATION, Kind.CLOCK, *SHORT_CLOCKS}


class Shape(NamedTuple):
    """Cells of one shape are read alike."""

    kind: Kind
    unit: str = ""
    """Or, for a gap, how it is spelt."""
    plain: bool = False
    """It is a bare float literal."""


def first_kind(*cases: tuple[pl.Expr, Kind]) -> pl.Expr:
    """The kind of the first case that holds, or null."""
    return pl.coalesce(pl.when(holds).then(pl.lit(kind.value)) for holds, kind in cases)
