"""The choices that settle an ambiguous file, and those that overrule the reader."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from hatspace.errors import InputError

Decimal = Literal["point", "comma", "none"]
DateOrder = Literal["day-first", "month-first", "year-first"]
Clock = Literal["h:mm", "m:ss"]
Repeats = Literal["number", "first"]
Case = Literal["keep", "merge"]
Extra = Literal["first", "last", "thousands"]
Series = Literal["columns", "rows"]
Totals = Literal["drop", "keep"]

_CHOICES = {
    "decimal": Decimal,
    "dates": DateOrder,
    "durations": Clock,
    "repeats": Repeats,
    "case": Case,
    "extra": Extra,
    "series": Series,
    "totals": Totals,
}
LISTS = ("factors", "numbers", "skip", "missing", "not_missing", "identifiers")
"""The options that take several values."""
SKIPPED = "you chose to leave it out"
"""The reason given for a column in `skip`."""
HASHED = "it is an identifier, whose labels were not kept"
"""The reason given for a column in `identifiers`. Its numbers only tell groups apart."""


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    header: int | None = None
    """The row of the file that holds the names, from 1. Zero says that there is none."""
    decimal: Decimal | None = None
    dates: DateOrder | None = None
    repeats: Repeats | None = None
    durations: Clock | None = None
    case: Case | None = None
    extra: Extra | None = None
    """What the extra cell is, where every row is longer than the header."""
    series: Series | None = None
    totals: Totals | None = None
    encoding: str | None = None
    factors: Sequence[str] = ()
    numbers: Sequence[str] = ()
    skip: Sequence[str] = ()
    """Columns to leave out of the default model."""
    missing: Sequence[str] = ()
    """Each is a code for every column, or COLUMN=CODE for one."""
    not_missing: Sequence[str] = ()
    identifiers: Sequence[str] = ()
    """Columns whose labels must stay apart even if they are too many to keep."""

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *get_args(choices)):
                raise InputError(f"{name} must be {' or '.join(get_args(choices))}.")
        if self.header is not None and self.header < 0:
            raise InputError("header must be a row number, or 0 if the file has no header.")
        for name in LISTS:
            object.__setattr__(self, name, _texts(getattr(self, name)))
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
                codecs.getincrementaldecoder(self.encoding)
            except (LookupError, ValueError) as error:
                raise InputError(
                    f"There is no encoding {self.encoding!r}. Try one such as utf-8 or cp1251."
                ) from error


def _texts(given: object) -> tuple[str, ...]:
    """Python callers may give one value alone, and numbers as they are."""
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given)) if several else (str(given),)  # type: ignore[call-overload]
