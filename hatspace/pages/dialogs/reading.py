"""How an upload went, as plain values. They reach the Data dialog through a store."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hatspace import limits
from hatspace.errors import AmbiguousError, InputError
from hatspace.models.syntax import quoted
from hatspace.tables.options import HASHED, ReadOptions
from hatspace.tables.profile import Unit
from hatspace.tables.table import Table
from hatspace.wording import MINUS, counted, number, shortened

Reading = dict[str, Any]

TOO_LARGE = (
    f"An upload may be at most {limits.UPLOAD_BYTES // limits.MEGABYTE:,} MB. "
    "Start the app on a larger file instead: hatspace serve FILE."
)
_PREVIEW_ROWS = 3
_SECONDS_A_DAY = 86_400


def preview(table: Table, name: str, options: ReadOptions, offered: Sequence[str]) -> Reading:
    """`offered` are the options to type that bear on the file's format."""
    cells = table.head.take(slice(_PREVIEW_ROWS)).cells()
    notes = list(table.notes)
    if any(column.missing for column in table.columns.values()):
        notes.append("A row is left out of the fit if it lacks a value that the model needs.")
    size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
    return {
        "title": f"Read {size} from {name}",
        "columns": [_column(table, column, cells[column]) for column in table.columns],
        "notes": notes,
        **_choices(options, ["missing", *offered]),
        "sheets": sorted(table.sheets),
        "sheet": table.sheets[0] if table.sheets else None,
    }


def refusal(
    error: InputError, sheets: list[str], options: ReadOptions, offered: Sequence[str]
) -> Reading:
    """With all that the user needs to try again in another way."""
    reading: Reading = {"problem": str(error), "sheets": sheets, "sheet": options.sheet}
    reading |= _choices(options, offered)
    if isinstance(error, AmbiguousError):
        reading |= {"problem": error.cause, "answers": error.answers}
    return reading


def _choices(options: ReadOptions, offered: Sequence[str]) -> Reading:
    texts = {
        "missing": "; ".join(options.missing),
        "header": "" if options.header is None else str(options.header),
        "encoding": options.encoding or "",
    }
    return {
        "typed": {option: texts[option] for option in offered},
        "has_choices": options != ReadOptions(sheet=options.sheet),
    }


def _column(table: Table, name: str, cells: list[float | str | None]) -> dict[str, Any]:
    profile = table.columns[name]
    reason = table.why_unusable(name)
    if reason == HASHED:
        remark = f"too many levels, but a formula can end with | {quoted(name)}"
        values = [None if cell is None else "…" for cell in cells]
        return {"name": name, "type": "factors", "unit": None, "values": values, "remark": remark}
    remarks = []
    if reason:
        remarks.append(reason)
    else:
        if profile.is_text:
            remarks.append(counted(len(profile.levels), "level"))
        if profile.missing:
            remarks.append(f"{profile.missing:,} missing")
    return {
        "name": name,
        "type": "skip" if reason else "factors" if profile.is_text else "numbers",
        "unit": profile.unit,
        "values": [None if cell is None else _as_read(cell, profile.unit) for cell in cells],
        "remark": ", ".join(remarks),
    }


def _as_read(cell: float | str, unit: Unit | None) -> str:
    """
    >>> _as_read(1.5, "date"), _as_read(31.0, "date"), _as_read(-1.0625, "duration")
    ('1970-01-02 12:00', '1970-02-01', '−25:30:00')
    """
    if isinstance(cell, str):
        return shortened(cell, 14)
    if unit is None or abs(cell) > 1e8:
        return number(cell, 7)
    if unit == "date":
        moment = np.datetime64(round(cell * _SECONDS_A_DAY), "s")
        return np.datetime_as_string(moment, "auto").replace("T", " ")
    minutes, seconds = divmod(round(abs(cell) * _SECONDS_A_DAY, 2), 60)
    clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:05.2f}".removesuffix(".00")
    return MINUS + clock if cell < 0 else clock
