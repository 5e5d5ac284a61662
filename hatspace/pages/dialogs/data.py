"""The Data dialog: open a file, paste a table, or choose an example."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from hatspace import limits
from hatspace.diagnosis.document import listing
from hatspace.diagnosis.listings import Listing
from hatspace.pages import shell
from hatspace.pages.components import Markup
from hatspace.pages.controls import command, dropdown, in_browser, problem, row
from hatspace.pages.dialogs.reading import TOO_LARGE, Reading
from hatspace.scenes.examples import EXAMPLES

_FORMATS = "CSV, TSV, xlsx, Parquet or a saved scene. You can drop it anywhere on the page."


def register(app: Dash) -> None:
    @app.callback(
        Output("reading", "children"),
        Output("reading-onward", "hidden"),
        Input("reading-result", "data"),
        prevent_initial_call=True,
    )
    async def show(reading: Reading | None) -> tuple[list[Component], bool]:
        return result(reading or {}), "rows" not in (reading or {})

    app.clientside_callback(
        in_browser("chooseSheet"), Input("sheet", "value"), prevent_initial_call=True
    )


def body() -> list[Component]:
    # assets/js/upload.js streams the chosen file, which dcc.Upload would hold as base64.
    picker = dcc.Upload(html.Span("Open a file", className="button main"), id="file")
    pasted = dcc.Textarea(id="pasted", rows=3, placeholder="Or paste cells, or type:\nx, y\n1, 2")
    label = html.Span("A table, pasted or typed", className="unseen")
    examples = [
        command(example.title, "openExample", name, className="button")
        for name, example in EXAMPLES.items()
    ]
    limit = {"bytes": limits.UPLOAD_BYTES, "refusal": TOO_LARGE}
    return [
        row(picker, html.Span(_FORMATS, className="quiet grow")),
        row(html.Label([label, pasted], className="grow"), command("Read", "readPasted")),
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
        title = html.H3(f"Opened the scene {reading['opened']}", className="grow")
        return [row(title, command("Done", "showDialog", None, place="done", className="main"))]
    if "problem" in reading:
        answers = [
            command(meaning[0].upper() + meaning[1:], "reread", {reading["option"]: value})
            for value, meaning in reading.get("choices", {}).items()
        ]
        unchanged = html.Span("Your current data is unchanged.", className="quiet")
        return [problem(reading["problem"]), row(*answers, *_sheet_choice(reading), unchanged)]
    if "rows" not in reading:
        return []
    headings = reading["headings"]
    table = Listing("The first rows", headings, reading["rows"], range(len(headings)))
    return [
        html.H3(reading["title"]),
        html.Div(Markup(listing(table)), className="report"),
        html.Ul([html.Li(note) for note in reading["notes"]], className="quiet"),
        row(*_sheet_choice(reading)),
    ]


def _sheet_choice(reading: Reading) -> list[Any]:
    sheets = reading.get("sheets", [])
    if len(sheets) < 2:
        return []
    choices = [(name, name) for name in sheets]
    chosen = reading["sheet"]
    return ["Sheet", dropdown("Sheet", "sheet", choices, chosen, placeholder="first with a table")]
