"""How an upload went, as plain values. They reach the Data dialog through a store."""

from typing import Any

from hatspace import limits
from hatspace.errors import AmbiguousError, InputError
from hatspace.scenes.scene import Scene
from hatspace.tables.table import Table
from hatspace.wording import counted, distinct_labels, number, shortened

Reading = dict[str, Any]

TOO_LARGE = (
    f"An upload may be at most {limits.UPLOAD_BYTES // limits.MEGABYTE:,} MB. "
    "Start the app on a larger file instead: hatspace serve FILE."
)
_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 60


def preview(table: Table, scene: Scene, sheets: list[str], sheet: str | None) -> Reading:
    cells = table.head.take(slice(_PREVIEW_ROWS)).cells()
    names = list(table.columns)[:_PREVIEW_COLUMNS]

    def shown(cell: float | str | None) -> str:
        return shortened(cell) if isinstance(cell, str) else number(cell, 10)

    reasons = ((name, table.why_unusable(name)) for name in table.columns)
    notes = [*table.notes, *(f"Left out column {name!r}: {why}." for name, why in reasons if why)]
    if gaps := sum(column.missing for column in table.columns.values()):
        notes.append(f"Missing values: {gaps:,}. A row that lacks one of the model’s is left out.")
    size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
    return {
        "title": f"Read {size} from {scene.data.name}",
        "headings": distinct_labels(names),
        "rows": [[*map(shown, row)] for row in zip(*(cells[name] for name in names), strict=True)],
        "notes": notes,
        "sheets": sheets,
        "sheet": sheet,
    }


def refusal(error: InputError, sheets: list[str], sheet: str | None) -> Reading:
    reading: Reading = {"problem": str(error), "sheets": sheets, "sheet": sheet}
    if isinstance(error, AmbiguousError):
        reading |= {"problem": error.cause, "option": error.option, "choices": error.choices}
    return reading
