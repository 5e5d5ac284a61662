"""The choices that settle an ambiguous file."""

from dataclasses import dataclass
from typing import Literal, get_args

from hatspace.errors import InputError

Decimal = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]
Repeats = Literal["number", "first"]


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    header: int | None = None
    """The row of the file that holds the names, from 1. Zero says that there is none."""
    decimal: Decimal | None = None
    dates: DateOrder | None = None
    repeats: Repeats | None = None

    def __post_init__(self) -> None:
        for name, choices in (("decimal", Decimal), ("dates", DateOrder), ("repeats", Repeats)):
            if getattr(self, name) not in (None, *get_args(choices)):
                raise InputError(f"{name} must be {' or '.join(get_args(choices))}.")
        if self.header is not None and self.header < 0:
            raise InputError("header must be a row number, or 0 if the file has no header.")
