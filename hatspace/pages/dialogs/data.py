"""The Data dialog: open a file, paste a table, or choose an example."""

from typing import Any
from xml.etree.ElementTree import Element

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from hatspace import limits
from hatspace.elements import tag
from hatspace.pages import shell
from hatspace.pages.components import Markup
from hatspace.pages.controls import command, dropdown, in_browser, problem, row
from hatspace.pages.dialogs.reading import TOO_LARGE, Reading
from hatspace.pages.site import INSTALLED_APP
from hatspace.scenes.examples import EXAMPLES
from hatspace.tables.options import LISTS
from hatspace.wording import shortened

_FORMATS = "CSV, xlsx, Parquet, Stata, SPSS, SAS, a scene or a lesson. Or drop it on the page."
_OWN_FORMATS = "A scene or a lesson. Or drop it on the page."
_TYPED_OPTIONS = {
    "missing": ("Codes for missing", "-99; refused"),
    "header": ("Row of names", "0 if none"),
    "encoding": ("Encoding", "e.g. cp1250"),
}
"""The label and the hint of each."""


def register(app: Dash) -> None:
    @app.callback(
        Output("reading", "children"),
        Output("reading-onward", "hidden"),
        Input("reading-result", "data"),
        prevent_initial_call=True,
    )
    async def show(reading: Reading | None) -> tuple[list[Component], bool]:
        reading = reading or {}
        return result(reading), "columns" not in reading or "problem" in reading

    app.clientside_callback(
        in_browser("chooseSheet"), Input("sheet", "value"), prevent_initial_call=True
    )


def body(is_published: bool) -> list[Component]:
    # assets/js/upload.js streams the chosen file, which dcc.Upload would hold as base64.
    # The label names its input for screen readers, and passes clicks on to it.
    face = html.Span("Open a file", className="button main")
    picker = html.Label(dcc.Upload(face, id="file", disable_click=True))
    pasted = dcc.Textarea(id="pasted", rows=3, placeholder="Or paste cells, or type:\nx, y\n1, 2")
    label = html.Span("A table, pasted or typed", className="unseen")
    examples = [
        command(example.title, "openExample", name, className="button")
        for name, example in EXAMPLES.items()
    ]
    limit = {"bytes": limits.UPLOAD_BYTES, "refusal": TOO_LARGE}
    formats = _FORMATS
    typing = row(html.Label([label, pasted], className="grow"), command("Read", "readPasted"))
    if is_published:
        formats = _OWN_FORMATS
        typing = html.P(f"Opening or pasting a table needs {INSTALLED_APP}", className="quiet")
    return [
        row(picker, html.Span(formats, className="quiet grow")),
        typing,
        row(
            html.Label(shell.progress("upload"), className="row"),
            command("Cancel", "cancelUpload"),
            id="upload-progress",
            className="progress",
            hidden=True,
        ),
        html.Div(id="reading", className="stack"),
        row(
            html.Div(id="reading-target", className="grow"),
            command("Explore it", "closeAndGo", "explore"),
            command("Diagnose it", "closeAndGo", "diagnose", className="main"),
            id="reading-onward",
            hidden=True,
        ),
        html.H3("Simulated examples"),
        html.Div(examples, className="examples"),
        dcc.Store("reading-result"),
        dcc.Store("upload-limit", data=limit),
    ]


def result(reading: Reading) -> list[Component]:
    if "opened" in reading:
        title = html.H3(f"Opened {reading['opened']}", className="grow")
        return [row(title, command("Done", "showDialog", None, place="done", className="main"))]
    if "answers" in reading:
        return _question(reading)
    shown = _preview(reading) if "columns" in reading else []
    if "problem" in reading:
        others = [] if shown else _options(reading)
        shown += [problem(reading["problem"]), *others, _unchanged()]
    return shown


def _question(reading: Reading) -> list[Component]:
    answers = [
        command(
            meaning[0].upper() + meaning[1:],
            "reread",
            {option: [value] if option in LISTS else value},
        )
        for option, value, meaning in reading["answers"]
    ]
    cause = html.P(reading["problem"], role="alert")
    return [
        html.Div([html.H3("How should this be read?"), cause, row(*answers)], className="question"),
        *_options(reading),
        _unchanged(),
    ]


def _options(reading: Reading) -> list[Component]:
    """The row of what can be said of the whole file. It is absent if nothing can."""
    parts: list[Any] = []
    for option, value in reading.get("typed", {}).items():
        label, hint = _TYPED_OPTIONS[option]
        field = dcc.Input(value, id=f"read-{option}", placeholder=hint, maxLength=400)
        parts.append(html.Label([label, field], className=f"typed row {option}"))
    if parts:
        parts.append(command("Apply", "applyTyped"))
    parts += _sheet_choice(reading)
    if reading.get("has_choices"):
        parts.append(command("Forget my choices", "readAfresh"))
    return [row(*parts)] if parts else []


def _unchanged() -> Component:
    return html.Span("Your current data is unchanged.", className="quiet")


def _preview(reading: Reading) -> list[Component]:
    columns = reading["columns"]
    values = tag("th", "First values, as read", colSpan=str(len(columns[0]["values"])))
    heading = tag("tr", tag("th", "Column"), tag("th", "Type"), values, tag("th", "Remark"))
    table = tag("table", tag("thead", heading), tag("tbody", *map(_column_row, columns)))
    return [
        html.H3(reading["title"]),
        html.Div(Markup(table), className="columns"),
        *_options(reading),
        html.Ul(
            [html.Li(note) for note in reading["notes"]],
            className="quiet",
            hidden=not reading["notes"],
        ),
    ]


def _column_row(column: dict[str, Any]) -> Element:
    """Plain markup, since a table may have 2,000 of these. upload.js listens to the buttons."""
    name = column["name"]
    types = {
        "numbers": (column["unit"] or "number").title(),
        "factors": "Factor",
        "skip": "Left out",
    }
    buttons = (
        tag(
            "button",
            label,
            data_column=name,
            data_read_as=option,
            aria_pressed=str(option == column["type"]).lower(),
        )
        for option, label in types.items()
    )
    switch = tag("div", *buttons, class_="switch", role="group", aria_label=f"Type of {name}")
    return tag(
        "tr",
        tag("th", shortened(name, 24), title=name, scope="row"),
        tag("td", switch),
        *(
            tag("td", "missing", class_="gap") if value is None else tag("td", value)
            for value in column["values"]
        ),
        tag("td", column["remark"], class_="quiet"),
        data_type=column["type"],
    )


def _sheet_choice(reading: Reading) -> list[Any]:
    sheets = reading.get("sheets", [])
    if len(sheets) < 2:
        return []
    choices = [(name, name) for name in sheets]
    chosen = reading["sheet"]
    return ["Sheet", dropdown("Sheet", "sheet", choices, chosen, placeholder="first with a table")]
