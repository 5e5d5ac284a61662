"""The layout of the Solvers page, and the callbacks that fill it."""

from collections.abc import Callable

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from hatspace.charts import empty
from hatspace.pages.controls import aria, dropdown, graph, in_browser, row, slider, stage, tick_box
from hatspace.pages.site import Site
from hatspace.pages.solvers.advice import render_advice
from hatspace.pages.solvers.descent import render_descent
from hatspace.pages.solvers.experiments import render_stream, render_sweep
from hatspace.pages.solvers.race import render_race
from hatspace.pages.views import Shown, mounted_on_first_visit, renders
from hatspace.palette import CLEAR

_SIZES = {"rows": "Samples m", "columns": "Terms n", "condition": "Condition number"}


def register(app: Dash, site: Site) -> Component:
    def section(
        render: Callable[..., Shown], note: str, blank: Shown, *settings: tuple[str, str]
    ) -> None:
        output = f"{note}.children"
        inputs = [Input(*setting) for setting in settings]
        renders(app, site, "solvers-view", render, {output: None, **blank}, output, inputs)

    def graphs(*names: str) -> Shown:
        return {f"{name}-graph.figure": empty(CLEAR) for name in names}

    no_run = {
        "descent-run.data": None,
        "descent-player.hidden": True,
        "descent-play.disabled": True,
        "descent-step.max": 0,
        "descent-step.value": 0,
        **graphs("contours", "loss"),
    }
    section(render_race, "race", {})
    section(
        render_descent,
        "descent-note",
        no_run,
        ("descent-rate", "value"),
        ("descent-standardise", "n_clicks"),
    )
    section(render_sweep, "sweep-note", graphs("sweep"), ("cause", "value"), ("noise", "value"))
    section(render_stream, "stream-note", graphs("stream"), ("forgetting", "value"))
    sizes = ((f"advice-{name}", "value") for name in _SIZES)
    section(render_advice, "advice", {}, *sizes, ("advice-stream", "n_clicks"))

    for box in ("descent-standardise", "advice-stream"):
        app.clientside_callback(
            in_browser("isTicked"), Output(box, "aria-checked"), Input(box, "n_clicks")
        )
    app.clientside_callback(
        in_browser("showDescent"),
        Output("descent-now", "children"),
        Input("descent-run", "data"),
        Input("descent-step", "value"),
    )
    for function, control in (("playDescent", "descent-play"), ("playStream", "stream-play")):
        app.clientside_callback(
            in_browser(function), Input(control, "n_clicks"), prevent_initial_call=True
        )
    return mounted_on_first_visit(app, "solvers", body)


def body() -> Component:
    cards = [
        _card("Every method on your data", html.Div(id="race")),
        _descent_card(),
        html.Div([_sweep_card(), _stream_card()], className="side-by-side wide"),
        _advice_card(),
    ]
    return html.Div(cards, className="cards")


def _card(title: str, *children: Component) -> Component:
    return html.Section([html.H2(title), *children], className="card")


def _descent_card() -> Component:
    form = row(
        slider("Learning rate", "descent-rate", 0.6, (0.05, 2.3, 0.05)),
        tick_box("Standardise the features", False, "descent-standardise"),
        html.Button("Play", "descent-play", className="main", disabled=True),
        slider("Step", "descent-step", 0, (0, 0, 1)),
        className="form",
    )
    pictures = [
        stage("descent", [3], **aria(label="The fit crosses the plane")),
        graph("contours", "The loss contours"),
        graph("loss", "The loss by step"),
    ]
    return _card(
        "Gradient descent, step by step",
        form,
        html.Div(id="descent-note"),
        html.Div(pictures, "descent-player", className="side-by-side"),
        html.P(id="descent-now", className="quiet"),
        dcc.Store("descent-run"),
    )


def _sweep_card() -> Component:
    causes = [("collinearity", "Columns close in"), ("units", "Income beside click rate")]
    form = row(
        dropdown("What raises the condition number", "cause", causes, "collinearity"),
        slider("Noise", "noise", -16, (-16, 0, 1)),
        className="form",
    )
    chart = graph("sweep", "Correct digits against the condition number")
    return _card("Where digits go", form, chart, html.Div(id="sweep-note", className="quiet"))


def _stream_card() -> Component:
    form = row(
        slider("Forgetting factor", "forgetting", 0.94, (0.6, 1, 0.005)),
        html.Button("Play the stream", "stream-play"),
        className="form",
    )
    chart = graph("stream", "The streaming fit against the true slope")
    note = html.Div(id="stream-note", className="quiet")
    return _card("Following a drifting truth", form, chart, note)


def _advice_card() -> Component:
    fields = [
        html.Label(
            [label, dcc.Input(id=f"advice-{name}", placeholder="as in the data", debounce=0.3)],
            className="typed",
        )
        for name, label in _SIZES.items()
    ]
    form = row(
        *fields, tick_box("Rows arrive one by one", False, "advice-stream"), className="form"
    )
    return _card("Which method should I use?", form, html.Div(id="advice"))
