"""Finds the row of names among titles, group headings and units."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from hatspace import limits
from hatspace.errors import AmbiguousError, InputError
from hatspace.tables.batch import level_key
from hatspace.tables.missing import is_gap
from hatspace.tables.options import Extra, ReadOptions
from hatspace.wording import counted, listed

Row = list[str]

UNNAMED = "No row of names was found, so the columns are column_1, column_2 and so on."
SPLIT_NUMBER = re.compile(r"[-$€£]*[1-9]\d{0,2},\d{3}(\.\d+)?")

_VALUE = re.compile(
    r"[-+(\u2212$€£¥ ]*[.,]?\d[-+\d.,/:' \xa0\u202feETZ)%$€£]*(?:\*+|(?<= )[a-z])?|[$€£¥] *-+"
)
_YEAR = re.compile(r"(19|20)\d\d")
_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d)?|\.\.\.1|__index_level_\d+__|__null_dask_index__")
_UNIT = re.compile(
    r"[^a-z]+|[kcmµn]?[mglsvaw][23²³]?|.*[/%°$€£].*|k?(pa|hz|wh|j|n)|ft2?|sq ?ft|in|lbs?|h|min|k"
    r"|(year|month|week|day|hour|unit|count|dollar|euro|point)s?|usd|eur|gbp|mph|rpm|ppm",
)


@dataclass(frozen=True)
class Header:
    names: dict[int, str]
    """By position in the file. Empty columns are not in it."""
    first_row: int
    """How many rows stand above the data."""
    notes: list[str] = field(default_factory=list)
    set_aside: dict[str, str] = field(default_factory=dict)
    split: int | None = None
    """The position of a number's thousands, which an unquoted comma parted from its rest."""

    @property
    def width(self) -> int:
        """In cells of the file, counting empty columns between named ones."""
        return max(self.names) + 1


def find_header(rows: Sequence[Row], options: ReadOptions, is_from_r: bool = False) -> Header:
    """From the first rows of a file, blank ones included. R gives its row names no heading."""
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [place for place, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError("The file is empty.")
    body = [rows[place] for place in filled[len(filled) // 2 :]]
    used = _mostly(body, bool)
    numeric = _mostly(body, _VALUE.fullmatch)
    data = next((place for place in filled if _is_data(rows[place], used, numeric)), len(rows))
    above = [place for place in filled if place < data]

    if options.header is None:
        place = _names_row(rows, above, used) if numeric else _widest(rows, filled)
    elif options.header > len(rows):
        raise InputError(
            f"The header cannot be in row {options.header}. It must be in the first {len(rows)}."
        )
    else:
        place = options.header - 1 if options.header else None

    notes = []
    split = None
    if place is None:
        first_row = data if numeric else filled[0]
        names = [f"column_{column + 1}" for column in range(max(used, default=0) + 1)]
        notes.append(UNNAMED)
    else:
        names = rows[place]
        first_row = place + 1
        for below in (row for row in above if row > place):
            if not _describes(rows[below], numeric):
                break
            first_row = below + 1
            notes.append(f"Row {first_row} of the file was left out as units or descriptions.")
        data_rows = {at + 1: rows[at] for at in filled if at >= first_row}
        extra = options.extra or ("first" if is_from_r else None)
        names, split = _with_extra(names, data_rows, extra, len(names) <= max(used, default=0))
    if titles := sum(row < (first_row if place is None else place) for row in filled):
        notes.insert(0, f"Left out {counted(titles, 'row')} of title above the table.")
    kept = {
        at: name
        for at, name in enumerate(names)
        if (name or at in used or options.extra == "last") and at != split
    }
    header = name_columns(kept, options)
    return Header(header.names, first_row, notes + header.notes, header.set_aside, split)


def name_columns(given: dict[int, str], options: ReadOptions) -> Header:
    """Tidy, distinct names. Columns that have none are set aside."""
    refuse_width(len(given))
    if not given:
        raise InputError("The table has no columns.")
    tidy = {at: unicodedata.normalize("NFC", " ".join(name.split())) for at, name in given.items()}
    repeated = [name for name, count in Counter(tidy.values()).items() if name and count > 1]
    if repeated and not options.repeats:
        choices = {"number": "keep all, numbered", "first": "keep the first of each"}
        cause = f"More than one column is named {listed(map(repr, repeated))}."
        raise AmbiguousError.between(cause, "repeats", choices)
    header = Header({}, 0)
    taken = set(tidy.values())
    for at in tidy:
        name = tidy[at]
        reason = None
        if _INDEX_NAME.fullmatch(name):
            reason = "it is an unnamed index" if name or not header.names else "it has no name"
            name = name or distinct(f"column_{at + 1}", taken)
        elif name in header.names.values():
            reason = "it repeats a name" if options.repeats == "first" else None
            name = distinct(name, taken)
        taken.add(name)
        header.names[at] = name
        if reason:
            header.set_aside[name] = reason
    return header


def refuse_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise InputError(f"The table has {columns:,} columns. The limit is {limits.COLUMNS:,}.")


def matching_names(names: Collection[str], name: str) -> list[str]:
    """Case, spaces and underscores do not matter, unless they tell two columns apart."""

    def key(text: str) -> str:
        return re.sub(r"[\s_-]", "", level_key(text).casefold())

    return [name] if name in names else [other for other in names if key(other) == key(name)]


def find_name(names: Collection[str], name: str) -> str:
    """The table's own spelling of `name`. It must match exactly one column."""
    matches = matching_names(names, name)
    if len(matches) != 1:
        known = listed(map(repr, matches or names), most=40)
        raise InputError(f"There is no column {name!r}. The table has {known}.")
    return matches[0]


def find_names(names: Collection[str], given: Sequence[str]) -> list[str]:
    """Each entry is one name, or else several as in a CSV row."""
    found = []
    for entry in given:
        is_one = matching_names(names, entry)
        parts = [entry] if is_one else next(csv.reader([entry], skipinitialspace=True), [])
        found += [find_name(names, part) for part in parts]
    return found


def is_value(cell: str) -> bool:
    """Whether it looks more like a number or a date than like a name."""
    return bool(_VALUE.fullmatch(cell.strip()))


def distinct(name: str, taken: set[str]) -> str:
    """The name, or if that is taken the first free one of `name (2)`, `name (3)` and so on."""
    candidate = name
    number = 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def _mostly(rows: Sequence[Row], test: Callable[[str], object]) -> set[int]:
    passes = Counter(at for row in rows for at, cell in enumerate(row) if test(cell))
    return {at for at, count in passes.items() if 2 * count > len(rows)}


def _is_data(row: Row, used: set[int], numeric: set[int]) -> bool:
    values = [row[at] for at in numeric if at < len(row) and _VALUE.fullmatch(row[at])]
    if len(values) > 1 and all(map(_YEAR.fullmatch, values)) and len(set(values)) == len(values):
        return False  # Years make column names.
    words = sum(at < len(row) and not is_gap(row[at]) for at in numeric)
    is_comment = row[0].startswith("# ") or row[0].endswith(":")
    wide = 2 * sum(map(bool, row)) > len(used)
    return bool(values) and wide and 2 * len(values) > words and not is_comment


def _names_row(rows: Sequence[Row], above: list[int], used: set[int]) -> int | None:
    """The fullest row above the data, unless a blank row parts it from one as full."""

    def fullness(place: int) -> int:
        return len({cell for cell in rows[place] if cell and not _is_bracketed(cell)})

    wide = [place for place in above if 2 * sum(map(bool, rows[place])) >= len(used)]
    wide = [place for place in wide if not rows[place][0].startswith("# ")] or wide
    if not wide:
        return None
    best = wide[0]
    for place in wide[1:]:
        parted = not all(map(any, rows[best:place]))
        is_title = parted or any(_VALUE.fullmatch(cell) or " " in cell for cell in rows[best])
        # A survey's questions and codes stand right under its names, and are longer.
        describes = not parted and len("".join(rows[place])) > len("".join(rows[best]))
        as_full = fullness(place) == fullness(best) and not describes
        # The commas in a title can give it more cells than the table has columns.
        overhangs = parted and fullness(best) > fullness(place) >= len(used)
        is_fuller = fullness(place) > fullness(best)
        if is_fuller or overhangs or (as_full and is_title and _wordy(rows[place])):
            best = place
    return best


def _widest(rows: Sequence[Row], filled: list[int]) -> int:
    return max(filled[:20], key=lambda place: sum(map(bool, rows[place])))


def _wordy(row: Row) -> bool:
    """More like names than like units."""
    units = sum(_is_bracketed(cell) or bool(_UNIT.fullmatch(cell.lower())) for cell in row if cell)
    return 2 * units < sum(map(bool, row))


def _is_bracketed(cell: str) -> bool:
    return cell[0] + cell[-1] in ("()", "[]")


def _describes(row: Row, numeric: set[int]) -> bool:
    """Whether it has words, and no numbers, where the table has numbers. 1 is a unit."""
    cells = [row[at] for at in numeric if at < len(row) and row[at] not in ("", "-")]
    return bool(cells) and not any(
        is_gap(cell) or (is_value(cell) and cell != "1") for cell in cells
    )


def _with_extra(
    names: Row, rows: dict[int, Row], extra: Extra | None, overflows: bool
) -> tuple[Row, int | None]:
    """Names for rows that are all longer than the header, and where a number was split, if so.

    Unless the extra cell `overflows` with a value, it may come from a trailing separator.
    """
    longer = {line: row for line, row in rows.items() if len(row) > len(names)}
    if not longer or any(len(row) == len(names) for row in rows.values()):
        return names, None  # Only some rows are too long, and the first of them will be refused.

    def is_split_at(at: int) -> bool:
        return all(SPLIT_NUMBER.fullmatch(",".join(row[at : at + 2])) for row in longer.values())

    split = next(filter(is_split_at, range(len(names))), None)
    if split is None and not overflows:
        return names, None
    if extra == "first":
        return ["", *names], None
    if extra == "last":
        return [*names, *[""] * (max(map(len, longer.values())) - len(names))], None
    if extra == "thousands" and split is not None:
        return [*names[:split], "", *names[split:]], split
    line, row = next(iter(longer.items()))
    ways = {"first": "the first cell names the row", "last": "the last column has no name"}
    if split is not None:
        ways["thousands"] = f"{','.join(row[split : split + 2])} is one number"
    raise AmbiguousError.between(
        f"The header has {len(names)} names, but the rows below it are longer: row {line} of the "
        f"file has {len(row)} cells.",
        "extra",
        ways,
    )
