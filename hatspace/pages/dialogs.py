"""What the Data, Share and Working dialogs show."""

from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from hatspace.diagnosis.listings import Listing
from hatspace.errors import AmbiguousError, InputError
from hatspace.lessons.typeset import mathml
from hatspace.lessons.working import show_working
from hatspace.markup import macros
from hatspace.pages.diagnose import target_choices
from hatspace.scenes.links import link_of
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study
from hatspace.tables.table import Table
from hatspace.wording import number, shortened

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 60


def preview(table: Table, scene: Scene, sheets: list[str], sheet: str | None) -> Markup:
    cells = table.head.take(slice(_PREVIEW_ROWS)).cells()
    names = list(table.columns)[:_PREVIEW_COLUMNS]

    def shown(cell: float | str | None) -> str:
        return shortened(cell) if isinstance(cell, str) else number(cell, 10)

    rows = [[*map(shown, row)] for row in zip(*(cells[name] for name in names), strict=True)]
    listing = Listing("The first rows", [*map(shortened, names)], rows, range(len(names)))
    reasons = ((name, table.why_unusable(name)) for name in table.columns)
    notes = [*table.notes, *(f"Left out column {name!r}: {why}." for name, why in reasons if why)]
    if gaps := sum(column.missing for column in table.columns.values()):
        notes.append(f"Missing values: {gaps:,}. A row that lacks one of the model’s is left out.")
    targets, choices = target_choices(table), [(name, name) for name in sheets]
    return macros("dialogs").preview(
        scene.data.name, table, listing, notes, targets, scene.model.target, choices, sheet
    )


def refusal(error: InputError, sheets: list[str], sheet: str | None) -> Markup:
    asked = (
        (error.cause, error.option, error.choices)
        if isinstance(error, AmbiguousError)
        else (str(error), "", {})
    )
    return macros("dialogs").refusal(*asked, [(name, name) for name in sheets], sheet)


def share(scene: Scene, address: str, room_origin: str | None) -> Markup:
    """A link from the teacher's own browser must name the address that the room can reach."""
    parts, packed, link, code = urlsplit(address), link_of(scene), None, None
    local = parts.hostname in ("127.0.0.1", "localhost", "::1")
    if packed is not None:
        origin = room_origin if local and room_origin else f"{parts.scheme}://{parts.netloc}"
        link = f"{origin}{parts.path}#scene={packed}"
        try:
            drawn = segno.make_qr(link, error="l")
            code = Markup(drawn.svg_inline(omitsize=True, light="#fff"))
        except segno.DataOverflowError:
            code = None
    could_link = link_of(scene.with_data(private=False)) is not None
    return macros("dialogs").share(
        link, code, scene.data.private, could_link, local and not room_origin
    )


def working(study: Study) -> Markup:
    found = show_working(study)
    equations = [
        Markup(mathml(equation.replace(r"\mathsf", r"\text"), "block"))
        for line in found.lines
        for equation in line
    ]
    return macros("dialogs").working(equations, found.remark, found.latex)
