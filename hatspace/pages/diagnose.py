"""The Diagnose page: which columns overlap, whether it matters, and what to do."""

from typing import Any
from xml.etree.ElementTree import Element

from dash import Input, State, html
from dash.development.base_component import Component
from markupsafe import Markup, escape

from hatspace import limits
from hatspace.diagnosis import document
from hatspace.diagnosis.charts import CHARTS
from hatspace.diagnosis.listings import listings, notable_rows_listing
from hatspace.diagnosis.report import make_report
from hatspace.elements import as_html
from hatspace.markup import macros
from hatspace.pages.comparison import compare, diagnosed
from hatspace.pages.dash_page import DashPage, Outputs, graph, in_browser
from hatspace.pages.offers import offers
from hatspace.pages.remedy_charts import ridge_path, shake_view
from hatspace.palette import Palette
from hatspace.scenes.study import Study
from hatspace.tables.table import Table
from hatspace.wording import shortened

_FINDINGS_OPEN = 5
_DEGREES = [(k, "linear" if k == 1 else f"degree {k}") for k in range(1, limits.DEGREE + 1)]


def register(page: DashPage) -> Component:
    graphs = [f"{name}-graph" for name in (*CHARTS, "shake", "shake-fit")]
    page.section(report_section, "findings", (*graphs,))
    page.section(remedy_section, "comparison", ("path-graph", "path-error-graph", "path-box"))
    page.section(rows_section, "rows")
    page.app.clientside_callback(
        in_browser("showPair"),
        Input("correlations-graph", "clickData"),
        State("correlations-graph", "figure"),
    )
    page.app.clientside_callback(
        in_browser("choosePenalty"), Input("path-error-graph", "clickData")
    )
    return page.layout(_body)


def report_section(study: Study, palette: Palette) -> Outputs:
    study, templates = diagnosed(study), macros("diagnose")
    report = make_report(study.table, study.scene.model)
    offered = [
        (_html(*document.finding(finding)), offers(study, report, finding))
        for finding in report.findings
    ]
    most = report.problem.span.rank - report.problem.has_intercept
    components = max(most - max(sum(not finding.exact for finding in report.findings), 1), 1)
    kept = study.scene.method.components
    flips, coefficients, fitted = shake_view(study, report, palette)
    tables = {name: table for name, table in listings(report).items() if name != "rows"}
    return {
        "model": templates.model(study.plan, _targets(study), _columns(study), _DEGREES),
        "findings": templates.findings(
            _html(document.verdict(report)),
            _html(*document.remarks(report)),
            offered,
            _FINDINGS_OPEN,
        ),
        "remedies": templates.remedies(
            study.scene, components, max(most - 1, 1) if kept is None else kept, most
        ),
        "flips": escape(flips),
        "shake-graph": coefficients,
        "shake-fit-graph": fitted,
        **{f"{name}-graph": chart.draw(report, palette) for name, chart in CHARTS.items()},
        **{name: _html(*document.titled(table)) for name, table in tables.items()},
    }


def remedy_section(study: Study, palette: Palette) -> Outputs:
    study = diagnosed(study)
    comparison = compare(study)
    outputs: Outputs = {"comparison": _html(*comparison.described()) if comparison else ""}
    if study.scene.method.name == "ridge":
        outputs["path-graph"], outputs["path-error-graph"] = ridge_path(study, palette)
    return outputs | {"path-box": study.scene.method.name != "ridge"}


def rows_section(study: Study, _: Palette) -> Outputs:
    """Apart from the rest, because it alone takes a pass over every row."""
    report = make_report(study.table, study.scene.model).with_rows()
    return {"rows": _html(*document.titled(notable_rows_listing(report)))}


def target_choices(table: Table) -> list[tuple[str, str]]:
    numeric = (
        name for name, column in table.columns.items() if column.present and not column.is_text
    )
    return [(name, shortened(name, 40)) for name in numeric]


def _targets(study: Study) -> list[tuple[str, str]]:
    return [
        choice for choice in target_choices(study.table) if choice[0] in study.scene.data.columns
    ]


def _columns(study: Study) -> list[dict[str, Any]]:
    model, columns = study.plan.model, []
    for name, profile in study.table.columns.items():
        used, unusable = name in study.plan.features, study.table.why_unusable(name)
        has_degree = used and not profile.is_text and name in study.scene.data.columns
        kind = (
            "left out"
            if unusable and not used
            else f"{len(profile.levels)} levels" * profile.is_text
        )
        degree = dict(model.degrees).get(name, 1) if has_degree else None
        if name != model.target:
            columns.append(
                {"name": name, "used": used, "unusable": unusable, "degree": degree, "kind": kind}
            )
    return columns


def _html(*elements: Element) -> Markup:
    return Markup("".join(map(as_html, elements)))


def _body() -> list[Component]:
    def card(*children: Component, **more: Any) -> Component:
        return html.Section(list(children) or None, className="card", **more)

    def beside(*children: Component, style: str = "") -> Component:
        return html.Div(list(children), className=f"side-by-side {style}")

    charts = [
        card(
            html.H3(chart.title),
            graph(name, chart.title),
            html.P(
                chart.caption + " Click a pair to see it in 3D." * (name == "correlations"),
                className="quiet",
            ),
        )
        for name, chart in CHARTS.items()
    ]
    path = beside(graph("path", "Coefficients against λ"), graph("path-error", "Error against λ"))
    shaken = beside(graph("shake", "The coefficients’ cloud"), graph("shake-fit", "Py’s cloud"))
    cards = [
        card(id="findings"),
        card(
            html.Div(id="remedies"),
            html.Div(id="comparison"),
            html.Div(path, "path-box", hidden=True),
        ),
        beside(*charts),
        card(html.H2("Shake the noise"), html.P(id="flips"), shaken),
        card(id="coefficients"),
        card(id="checklist"),
        beside(card(id="indices"), card(id="rows"), style="wide"),
    ]
    return [html.Div([card(id="model"), html.Div(cards, className="cards")], className="diagnose")]
