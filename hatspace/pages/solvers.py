"""The Solvers page: which method to use, and when each breaks."""

from dash import Input, State, dcc, html
from dash.development.base_component import Component

from hatspace.markup import macros
from hatspace.pages.advice import advice_section
from hatspace.pages.dash_page import DashPage, graph, in_browser
from hatspace.pages.descent import DescentSettings, descent_section
from hatspace.pages.experiments import StreamSettings, SweepSettings, stream_section, sweep_section
from hatspace.pages.race import race_section


def register(page: DashPage) -> Component:
    forms, played = macros("solvers"), ("descent-run", "contours-graph", "loss-graph")
    descent_form = forms.descent_form(DescentSettings())
    sweep_form, stream_form = forms.sweep_form(SweepSettings()), forms.stream_form(StreamSettings())
    page.section(descent_section, "descent-note", played, ("descent", descent_form))
    page.section(race_section, "race")
    page.section(sweep_section, "sweep-note", ("sweep-graph",), ("sweep", sweep_form))
    page.section(stream_section, "stream-note", ("stream-graph",), ("stream", stream_form))
    page.section(advice_section, "advice", (), ("advice", forms.advice_form()))
    page.app.clientside_callback(in_browser("playDescent"), Input("descent-run", "data"))
    page.app.clientside_callback(
        in_browser("playStream"),
        Input("stream-play", "n_clicks"),
        State("stream-graph", "figure"),
        prevent_initial_call=True,
    )
    return page.layout(_body)


def _body() -> list[Component]:
    def card(title: str, *children: Component) -> Component:
        return html.Section([html.H2(title), *children], className="card")

    stage = html.Div(
        id="descent-stage", className="stage", role="group", title="Xθ crosses the plane"
    )
    pictures = [stage, graph("contours", "The loss contours"), graph("loss", "The loss by step")]
    play = html.Button("Play the stream", "stream-play")
    experiments = [
        card(
            "Where digits go",
            html.Div(id="sweep-form"),
            graph("sweep", "Correct digits against the condition number"),
            html.P(id="sweep-note", className="quiet"),
        ),
        card(
            "Following a drifting truth",
            html.Div([html.Div(id="stream-form", className="grow"), play], className="row"),
            graph("stream", "The streaming fit against the true slope"),
            html.P(id="stream-note", className="quiet"),
        ),
    ]
    cards = [
        card("Every method on your data", html.Div(id="race")),
        card(
            "Gradient descent, step by step",
            html.Div(id="descent-form"),
            html.P(id="descent-note"),
            html.Div(pictures, className="side-by-side"),
            html.P(id="descent-now", className="quiet"),
        ),
        html.Div(experiments, className="side-by-side wide"),
        card("Which method should I use?", html.Div(id="advice-form"), html.Div(id="advice")),
    ]
    return [html.Div(cards, className="cards"), dcc.Store("descent-run")]
