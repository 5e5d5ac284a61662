"""The report as HTML that needs no server and no network."""

import json
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from hatspace.charts import CONFIG
from hatspace.diagnosis.record import Record
from hatspace.diagnosis.rendering import document
from hatspace.diagnosis.rendering.charts import CHARTS
from hatspace.diagnosis.rendering.listings import listings
from hatspace.elements import as_html, tag
from hatspace.palette import LIGHT, theme_css
from hatspace.static import ASSETS, PLOTLY_JS

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_PAGE_STYLE = (
    "body { max-width: 60rem; margin: 1.5rem auto; font-family: system-ui, sans-serif; } "
    "h1 { margin: 0 1rem; font-size: 1.2rem; }"
)


def standalone_page(report: Record, remedies: Sequence[Element] = ()) -> str:
    """With plotly.js inside it. `remedies` come after the remarks."""
    figures = {name: chart.draw(report, LIGHT) for name, chart in CHARTS.items()}
    # A name that holds </script> must not end the script.
    plain = json.dumps(figures).replace("<", "\\u003c")
    drawing = (
        f"for (const [id, {{ data, layout }}] of Object.entries({plain})) "
        f"Plotly.newPlot(id, data, layout, {json.dumps(CONFIG)});"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", report.title),
        tag("link", rel="icon", href="data:,"),
        tag("style", _style() + _PAGE_STYLE),
    )
    title = tag("h1", report.title)
    body = tag(
        "body",
        tag("main", title, _body(_parts(report, remedies, with_charts=True))),
        tag("script", PLOTLY_JS.read_text(encoding="utf-8")),
        tag("script", drawing),
    )
    return "<!DOCTYPE html>\n" + as_html(tag("html", head, body, lang="en"))


def notebook_fragment(report: Record) -> str:
    """Without the charts, whose script would add megabytes to the notebook for each report."""
    return in_notebook(*_parts(report, (), with_charts=False))


def in_notebook(*parts: Element) -> str:
    """The parts as HTML, with the style sheet that they need."""
    return as_html(tag("style", _style())) + as_html(_body(parts))


def _style() -> str:
    sheet = (ASSETS / "css" / "report.css").read_text(encoding="utf-8")
    return theme_css(".hatspace-report", "light") + sheet


def _body(parts: Sequence[Element]) -> Element:
    # The last two classes stop a notebook from reading dollar signs in names as maths.
    return tag("div", *parts, class_="report hatspace-report tex2jax_ignore mathjax_ignore")


def _parts(report: Record, remedies: Sequence[Element], with_charts: bool) -> list[Element]:
    charts = [
        tag(
            "section",
            tag("h3", chart.title),
            tag("div", class_="chart", id=name),
            tag("p", chart.caption, class_="quiet"),
        )
        for name, chart in CHARTS.items()
        if with_charts
    ]
    return [
        document.verdict(report),
        *document.findings(report),
        *document.remarks(report),
        *([tag("section", *remedies)] if remedies else []),
        *charts,
        *(tag("section", *document.titled(table)) for table in listings(report).values()),
    ]
