"""The layout of the Diagnose page, and what it shows for a scene."""

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from hatspace.charts import empty
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.rendering import document
from hatspace.diagnosis.rendering.charts import CHARTS
from hatspace.diagnosis.rendering.listings import listings, notable_rows_listing
from hatspace.elements import tag
from hatspace.errors import InputError
from hatspace.pages.components import Markup
from hatspace.pages.controls import button, graph, in_browser, problem, row
from hatspace.pages.diagnose.comparison import compare, diagnosed
from hatspace.pages.diagnose.export_card import export_card
from hatspace.pages.diagnose.model_panel import model_panel
from hatspace.pages.diagnose.offers import Offer, inference_offers, offers
from hatspace.pages.diagnose.remedies_panel import remedies_panel
from hatspace.pages.diagnose.remedy_charts import ridge_path, shake_view
from hatspace.pages.diagnose.tests_card import tests_card
from hatspace.pages.site import Site
from hatspace.pages.views import Shown, View, mounted_on_first_visit, renders
from hatspace.palette import CLEAR
from hatspace.scenes.methods import SHRINKING, TITLES
from hatspace.scenes.study import Study
from hatspace.wording import counted

_FINDINGS_OPEN = 5
_ON_EXPLORE = ("set_pair", "show_region", "compare_models")
_LISTINGS = ("coefficients", "checklist", "indices")
_GRAPHS = (*CHARTS, "shake", "shake-fit", "path", "path-error")
_PANELS = (
    "model",
    "findings",
    "remedies",
    "comparison",
    "flips",
    "hypotheses",
    "export",
    *_LISTINGS,
)
_BLANK: Shown = {
    **{f"{name}.children": None for name in _PANELS},
    **{f"{name}-graph.figure": empty(CLEAR) for name in _GRAPHS},
    "path-box.hidden": True,
    "fitted-cards.hidden": True,
    "reported.data": None,
}


def register(app: Dash, site: Site) -> Component:
    """Adds the page's callbacks, and returns the holder that its first visit fills."""
    renders(app, site, "diagnose-view", render, _BLANK, "findings.children")
    # The rows alone take a pass over the table, so they follow the rest, and share its report.
    app.clientside_callback(
        in_browser("followReport"),
        Output("rows-view", "data"),
        Input("reported", "data"),
        State("diagnose-view", "data"),
    )
    renders(app, site, "rows-view", render_rows, {"rows.children": None}, "rows.children")
    app.clientside_callback(
        in_browser("showPair"),
        Input("correlations-graph", "clickData"),
        State("correlations-graph", "figure"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        in_browser("choosePenalty"),
        Input("path-error-graph", "clickData"),
        prevent_initial_call=True,
    )
    return mounted_on_first_visit(app, "diagnose", body)


def render(view: View) -> Shown:
    """The model's panel is there even if it cannot be fitted, since that is where to mend it."""
    shown: Shown = {"model.children": model_panel(view.study, view.is_published)}
    try:
        return shown | _on_the_fit(view)
    except InputError as error:
        return shown | {"findings.children": problem(str(error))}


def render_rows(view: View) -> Shown:
    """Leverage and Cook's distance, apart from the rest since they take a pass over the table."""
    rows = notable_rows_listing(view.study.report.with_rows())
    return {"rows.children": Markup(*document.titled(rows))}


def _on_the_fit(view: View) -> Shown:
    report = view.study.report
    study = diagnosed(view.study)
    palette = view.palette
    flips, coefficients, fitted = shake_view(study, report, palette)
    comparison = compare(study)
    tables = listings(report)
    shown: Shown = {
        "findings.children": _findings(view.study),
        "remedies.children": remedies_panel(view.study),
        "comparison.children": comparison and Markup(*comparison.described()),
        "flips.children": flips,
        "hypotheses.children": tests_card(view.study),
        "export.children": export_card(view.study),
        "shake-graph.figure": coefficients,
        "shake-fit-graph.figure": fitted,
        "fitted-cards.hidden": False,
        "reported.data": view.number,
    }
    for name, chart in CHARTS.items():
        shown[f"{name}-graph.figure"] = chart.draw(report, palette)
    for name in _LISTINGS:
        elements = document.titled(tables[name])
        if name == "coefficients" and (method := study.scene.method.name) in SHRINKING:
            caution = (
                f"These are from least squares. For {TITLES[method].lower()}, see Before and after."
            )
            elements.insert(1, tag("p", caution, class_="caution"))
        shown[f"{name}.children"] = Markup(*elements)
    if study.scene.method.name == "ridge":
        shown["path-graph.figure"], shown["path-error-graph.figure"] = ridge_path(study, palette)
        shown["path-box.hidden"] = False
    return shown


def _findings(study: Study) -> list[Component]:
    report = study.report
    found = [_finding(study, finding, str(at)) for at, finding in enumerate(report.findings)]
    if more := found[_FINDINGS_OPEN:]:
        summary = html.Summary(counted(len(more), "more finding"))
        found[_FINDINGS_OPEN:] = [html.Details([summary, *more])]
    return [Markup(document.verdict(report)), *found, Markup(*document.remarks(report))]


def _finding(study: Study, finding: Finding, place: str) -> Component:
    def control(offer: Offer, **props: str) -> Component:
        action = offer.action | ({"go": "explore"} if offer.action["type"] in _ON_EXPLORE else {})
        return button(offer.label, action, f"finding {place}", title=offer.hint, **props)

    remedies = [control(offer) for offer in offers(study, study.report, finding)]
    # Those pictures are of least squares, and opening one must not take a remedy back.
    pictures = (
        [] if study.scene.method.name in SHRINKING else inference_offers(study.report, finding)
    )
    links = [control(offer, className="link") for offer in pictures]
    buttons = html.Div([row(*remedies), row(*links, hidden=not links)], className="offers")
    described = document.finding(finding)
    attributes = {name: value for name, value in described.items() if name.startswith("data-")}
    return html.Div([Markup(*described), buttons], className="finding", **attributes)  # type: ignore[arg-type]


def body() -> Component:
    """The empty cards and graphs, whose ids `render` fills."""

    def card(*children: Component, id: str | None = None) -> Component:
        section = html.Section(list(children) or None, className="card")
        return html.Section(id=id, className="card") if id else section

    def beside(*children: Component, style: str = "") -> Component:
        return html.Div(list(children), className=f"side-by-side {style}")

    hints = {"correlations": " Click a pair to see it in 3D."}
    charts = [
        card(
            html.H3(chart.title),
            graph(name, chart.title),
            html.P(chart.caption + hints.get(name, ""), className="quiet"),
        )
        for name, chart in CHARTS.items()
    ]
    path = beside(graph("path", "Coefficients against λ"), graph("path-error", "Error against λ"))
    shaken = beside(
        graph("shake", "The coefficients’ cloud"), graph("shake-fit", "The fit’s cloud")
    )
    fitted = [
        card(
            html.Div(id="remedies"),
            html.Div(id="comparison"),
            html.Div(path, "path-box", hidden=True),
        ),
        beside(*charts),
        card(html.H2("Shake the noise"), html.P(id="flips"), shaken),
        card(id="coefficients"),
        beside(card(id="hypotheses"), card(id="export"), style="wide"),
        card(id="checklist"),
        beside(card(id="indices"), card(id="rows"), style="wide"),
    ]
    parts = [
        card(id="findings"),
        card(id="model"),
        html.Div(fitted, "fitted-cards", className="cards", hidden=True),
        dcc.Store("reported"),
        dcc.Store("rows-view"),
    ]
    return html.Div(parts, className="diagnose")
