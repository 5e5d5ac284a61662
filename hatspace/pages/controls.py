"""Builders of controls. A control's id holds its action, so one function serves all of a kind."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, State, dcc, html
from dash.development.base_component import Component

from hatspace.charts import CONFIG, empty
from hatspace.palette import CLEAR

Action = Mapping[str, Any]

_SEARCH_FROM = 15
"""A dropdown with this many choices gets a search field."""


def in_browser(name: str) -> ClientsideFunction:
    """A function of assets/js/callbacks.js."""
    return ClientsideFunction("hatspace", name)


def register(app: Dash) -> None:
    """Dropdowns. Buttons are heard in assets/js/callbacks.js, which says why."""
    every = {"kind": "choice", "does": MATCH, "place": MATCH}
    app.clientside_callback(
        in_browser("choose"), Input(every, "value"), State(every, "id"), prevent_initial_call=True
    )


def control_id(kind: str, does: Action, place: str = "") -> dict[str, str]:
    """`place` tells apart two controls that do the same."""
    return {"kind": kind, "does": json.dumps(does, sort_keys=True), "place": place}


def aria(**states: str | bool) -> dict[str, Any]:
    """As keyword arguments for a component: `pressed=True` becomes `aria-pressed`."""
    return {f"aria-{name}": value for name, value in states.items()}


def button(label: Any, action: Action, place: str = "", **props: Any) -> Component:
    """A click sends `action` to `apply`."""
    return html.Button(label, control_id("button", action, place), **props)


def command(label: Any, name: str, *arguments: Any, place: str = "", **props: Any) -> Component:
    """A button for what only the browser can do. `name` is a function of assets/js/commands.js."""
    does = {"name": name, "arguments": arguments}
    return html.Button(label, control_id("command", does, place), **props)


def toggle(label: str, action: Action, on: bool) -> Component:
    return button(label, action, **aria(pressed=on))


def tick_box(label: str, on: bool, id: Any, **props: Any) -> Component:
    """`dcc.Checklist` puts its box inside a list option, where screen readers cannot reach it."""
    return html.Button(label, id, role="checkbox", **aria(checked=on), **props)


def checkbox(label: str, action: Action, on: bool, place: str = "", **props: Any) -> Component:
    return tick_box(label, on, control_id("button", action, place), **props)


def dropdown(
    label: str, id: Any, choices: Iterable[tuple[Any, str]], chosen: Any, **props: Any
) -> Component:
    """For a callback of its own. `choices` are pairs of a value and its title."""
    options: Any = [{"value": value, "label": title} for value, title in choices]
    field = dcc.Dropdown(
        options,
        chosen,
        id=id,
        clearable=False,
        searchable=len(options) >= _SEARCH_FROM,
        maxHeight=420,
        **props,
    )
    return html.Div(field, className="choice", role="group", **aria(label=label))


def choice(
    label: str,
    action: Action,
    choices: Iterable[tuple[Any, str]],
    chosen: Any,
    place: str = "",
    **props: Any,
) -> Component:
    """A dropdown that sends its action with the chosen `value`."""
    return dropdown(label, control_id("choice", action, place), choices, chosen, **props)


def typed_text(label: str, action: Action, text: str, rows: int) -> Component:
    """A field whose text goes with its action as `value`. assets/js/typed.js hears it."""
    field = dcc.Textarea(value=text, id=control_id("typed", action), rows=rows, spellCheck=False)
    return html.Label([html.Span(label, className="unseen"), field], className="typed-text")


def slider(label: Any, id: Any, value: float, span: tuple[Any, ...]) -> Component:
    """`span` is the least, the most and the step. Unlike `dcc.Slider`, this one can be labelled."""
    low, high, step = span
    field = dcc.Input(value, "range", id=id, min=low, max=high, step=step)
    return html.Label([label, field], className="slider")


def graph(name: str, label: str) -> Component:
    """An empty chart with the id `name`-graph. `label` is what a screen reader says."""
    blank = empty(CLEAR)
    shown = dcc.Graph(f"{name}-graph", figure=blank, config=CONFIG, style={"height": "100%"})
    return html.Div(shown, className="graph", role="img", **aria(label=label))


def moved_graph(id: str, dimensions: int = 2) -> Component:
    """A graph that assets/js/surface.js sizes and fills, and moves in place during a drag."""
    own = {"staticPlot": True} if dimensions == 2 else {"plotGlPixelRatio": 1, "scrollZoom": False}
    config: Any = {**CONFIG, "responsive": False, **own}
    blank = empty(CLEAR)
    blank["layout"] |= {"width": 10, "height": 10, "annotations": []}
    return dcc.Graph(id, figure=blank, config=config, style={"height": "100%"})


def stage(name: str, dimensions: Iterable[int], **described: Any) -> Component:
    """Graphs that gestures act on. Each stays mounted, since browsers allow few WebGL contexts."""
    graphs = [
        html.Div(
            moved_graph(f"{name}-graph-{count}", count),
            className="surface away",
            **aria(hidden=True),
        )
        for count in dimensions
    ]
    note = html.P(
        "This browser has no WebGL, so it cannot draw in 3D. The numbers still follow.",
        className="webgl-note",
    )
    return html.Div([*graphs, note], f"{name}-stage", className="stage", role="group", **described)


def row(*children: Any, className: str = "", **props: Any) -> Component:
    return html.Div(list(children), className=f"row {className}".strip(), **props)


def problem(text: str) -> Component:
    """An error message, which screen readers announce at once."""
    return html.P(text, className="problem", role="alert")
