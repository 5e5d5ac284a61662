"""One batch of raw cells, each parsed by its own text. No column is judged here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from hatspace.tables.dates import MICROSECONDS_A_DAY, read_dates
from hatspace.tables.durations import read_durations
from hatspace.tables.kinds import Kind, Shape, first_kind
from hatspace.tables.missing import EXCUSE, GAP, in_both_precisions
from hatspace.tables.numerals import CURRENCY, read_numerals, read_plain
from hatspace.tables.profile import Unit
from solvers.arrays import Array, Indices

_DATE_START = r"^\d+(?:[-/年]|\.[^.]*\.|\.\d\d?$)|^[\w ,./-]{0,16}[a-zA-Z]{3}.*\d\d"
_ACCOUNTING_ZERO = " -   "
"""As Excel pads it where the format has no currency sign."""
_KINDS = list(Kind)
_FIELDS = {
    "kind": pl.String,
    "unit": pl.String,
    "plain": pl.Boolean,
    "value": pl.Float64,
    "rival": pl.Float64,
    "short_year": pl.Int32,
    "lead": pl.Int32,
}


class Wishes(NamedTuple):
    """What the user has said of one column."""

    factor: bool = False
    number: bool = False
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Typed:
    """Numbers as the source gave them."""

    values: Array
    unit: Unit | None = None
    unknown_type: str | None = None

    @cached_property
    def infinite_rows(self) -> Indices:
        return np.flatnonzero(np.isinf(self.values))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | Indices) -> Typed:
        return Typed(self.values[rows], self.unit, self.unknown_type)


@dataclass(frozen=True, eq=False)
class Texts:
    """The different texts of a column, each parsed once."""

    codes: Indices
    """For each row, the place of its text."""
    texts: pl.Series
    shapes: list[Shape]
    shape_codes: Indices
    """For each text, the place of its shape."""
    values: Array
    rivals: Array
    """The other reading of a doubtful cell."""
    short_years: Array
    leads: Array
    """The first part of a date such as 21-03-15, which may be its year."""
    order: tuple[str, ...] | None
    """The levels of a declared category, or as many of them as have an order."""


Cells = Typed | Texts
Raw = pl.Series | Array | Typed
"""Text, or the values of a type that the source declares."""


def parse(
    raw: Mapping[str, Raw], wishes: Mapping[str, Wishes], year_first: bool
) -> dict[str, Cells]:
    """The columns' texts are stacked and parsed together, so a wide table costs few calls."""
    parsed: dict[str, Cells] = {}
    written: dict[str, pl.Series] = {}
    for name, column in raw.items():
        if isinstance(column, pl.Series) and column.dtype in (pl.String, pl.Categorical, pl.Enum):
            written[name] = column
        elif (typed := _typed(column, wishes[name])).unknown_type or not wishes[name].factor:
            parsed[name] = typed
        else:
            typed_text = column if isinstance(column, pl.Series) else pl.Series(typed.values)
            written[name] = typed_text.cast(pl.String)
    if written:
        parsed |= _parse_texts(written, wishes, year_first)
    return {name: parsed[name] for name in raw}


def as_numbers(codes: Sequence[str]) -> list[float]:
    """Those of the user's codes that are numbers."""
    text = pl.Series([code.replace("\u2212", "-") for code in codes], dtype=pl.String)
    return in_both_precisions(text.cast(pl.Float64, strict=False).drop_nulls().to_list())


def _typed(column: Raw, wishes: Wishes) -> Typed:
    if isinstance(column, Typed):
        return column
    if isinstance(column, pl.Series):
        if column.dtype in (pl.Date, pl.Datetime):
            dates = column.cast(pl.Datetime("us")) if column.dtype == pl.Date else column
            return Typed(_days(dates), "date")
        if column.dtype in (pl.Duration, pl.Time):
            is_time = column.dtype == pl.Time
            return Typed(_days(column.cast(pl.Duration("ns")) if is_time else column), "duration")
        if not (column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null)):
            type_name = column.dtype.base_type().__name__
            return Typed(np.full(len(column), np.nan), unknown_type=type_name)
        column = column.cast(pl.Float64).to_numpy()
    if wishes.missing:
        column = np.where(np.isin(column, as_numbers(wishes.missing)), np.nan, column)
    return Typed(column)


def _days(times: pl.Series) -> Array:
    ticks = times.dt.cast_time_unit("us").to_physical()
    return ticks.cast(pl.Float64).to_numpy() / MICROSECONDS_A_DAY


def _parse_texts(
    written: Mapping[str, pl.Series], wishes: Mapping[str, Wishes], year_first: bool
) -> dict[str, Texts]:
    coded = {name: _coded(column) for name, column in written.items()}
    padded = pl.concat(distinct for _, distinct in coded.values())
    text = padded.str.strip_chars()
    found = _parse_cells(text.set(padded == _ACCOUNTING_ZERO, "0"), year_first)

    kinds = found["kind"].cast(pl.Enum(Kind)).to_physical().to_numpy()
    unit_codes, units = _coded(pl.Series([""]).append(found["unit"]))
    is_plain = found["plain"].fill_null(False).to_numpy()
    sizes = (len(Kind), len(units), 2)
    keys = np.ravel_multi_index((kinds, unit_codes[1:], is_plain), sizes)

    def shape(key: int) -> Shape:
        kind, unit, plain = map(int, np.unravel_index(key, sizes))
        return Shape(_KINDS[kind], units[unit], bool(plain))

    numbers = found.select(pl.col("value", "rival", "short_year", "lead").cast(pl.Float64))
    values, rivals, short_years, leads = (column.to_numpy() for column in numbers)

    parsed = {}
    start = 0
    for name, (codes, distinct) in coded.items():
        own = slice(start, start + len(distinct))
        start = own.stop
        if missing := wishes[name].missing:
            named = text[own].is_in(missing).to_numpy() | np.isin(values[own], as_numbers(missing))
            keys[own][named] = np.ravel_multi_index((_KINDS.index(Kind.GAP), 0, 0), sizes)
        used, shape_codes = np.unique(keys[own], return_inverse=True)
        parsed[name] = Texts(
            codes,
            text[own],
            [*map(shape, used)],
            shape_codes,
            values[own],
            rivals[own],
            short_years[own],
            leads[own],
            _declared_order(written[name]),
        )
    return parsed


def _coded(column: pl.Series) -> tuple[Indices, pl.Series]:
    """Its different texts, with an empty one for null, and the place of each row's among them."""
    text = column.cast(pl.String).fill_null("")
    distinct = text.unique(maintain_order=True)
    if len(distinct) == len(text):
        return np.arange(len(text)), text
    return text.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.intp), distinct


def _declared_order(column: pl.Series) -> tuple[str, ...] | None:
    if isinstance(column.dtype, pl.Enum):
        return tuple(column.dtype.categories)
    return () if column.dtype == pl.Categorical else None


def _parse_cells(text: pl.Series, year_first: bool) -> pl.DataFrame:
    """Each parser gets only the cells that the earlier ones left, and that could be its own."""
    cell = pl.col("text")
    parsers: tuple[tuple[pl.Expr, Callable[[pl.Series], pl.DataFrame]], ...] = (
        (cell.cast(pl.Float64, strict=False).is_not_null(), read_plain),
        (cell.str.contains(GAP), _read_gaps),
        (cell.str.contains(_DATE_START), lambda cells: read_dates(cells, year_first)),
        (cell.str.contains(rf"^[-+(\u2212\u2013 ]*(?:{CURRENCY}|[.,]?\p{{N}})"), read_numerals),
        (cell.str.contains(r"(?i)^-?(?:pt?)?\d.*[:dhms]"), read_durations),
        (cell.is_not_null(), _read_words),
    )
    is_left = np.ones(len(text), bool)
    done = [pl.DataFrame(schema={"index": pl.UInt32, **_FIELDS})]
    cells = text.to_frame("text").with_row_index()
    for could_be, parser in parsers:
        if is_left.any() and len(tried := cells.filter(is_left).filter(could_be)):
            read = parser(tried["text"]).with_columns(tried["index"]).drop_nulls("kind")
            is_left[read["index"].to_numpy()] = False
            done.append(read)
    return pl.concat(done, how="diagonal").sort("index")


def _read_gaps(text: pl.Series) -> pl.DataFrame:
    """Each spelling has a shape of its own, since NA may turn out to be a code."""
    return text.to_frame("unit").with_columns(kind=pl.lit(Kind.GAP.value))


def _read_words(text: pl.Series) -> pl.DataFrame:
    cell = pl.first()
    return text.to_frame().select(
        kind=first_kind(
            (cell.str.contains(EXCUSE), Kind.EXCUSE),
            (cell.str.contains(r"^\d+/\d+$"), Kind.PAIR),
            (cell.str.contains(r"^(?:\p{L}+[-_ ]?\d|\d+[-_]?\p{L})[\w-]*$"), Kind.CODE),
            (cell.is_not_null(), Kind.WORD),
        )
    )
