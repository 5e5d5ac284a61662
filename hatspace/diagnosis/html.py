"""The report as HTML that needs no server and no network."""

from importlib.resources import files

from markupsafe import Markup

from hatspace.charts import CONFIG
from hatspace.diagnosis.charts import CHARTS
from hatspace.diagnosis.listings import listings
from hatspace.diagnosis.report import Report
from hatspace.diagnosis.verdict import THRESHOLDS
from hatspace.markup import ASSETS, macros, page
from hatspace.palette import LIGHT, theme_css

PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"


def standalone_page(report: Report, remedies: Markup | None = None) -> str:
    return str(
        page(
            "standalone",
            target=report.plan.model.target,
            style=_style(),
            body=_body(report, remedies, with_charts=True),
            figures={name: chart.draw(report, LIGHT) for name, chart in CHARTS.items()},
            config=CONFIG,
            plotly=Markup(PLOTLY_JS.read_text(encoding="utf-8")),
        )
    )


def notebook_fragment(report: Report) -> str:
    """Without the charts, whose script would add megabytes to the notebook for each report."""
    return f"<style>{_style()}</style>{_body(report, None, with_charts=False)}"


def _style() -> Markup:
    sheet = (ASSETS / "css" / "report.css").read_text(encoding="utf-8")
    return Markup(theme_css(".hatspace-report", "light") + sheet)


def _body(report: Report, remedies: Markup | None, with_charts: bool) -> Markup:
    charts = CHARTS if with_charts else {}
    return macros("report").whole(report, THRESHOLDS, listings(report), charts, remedies)
