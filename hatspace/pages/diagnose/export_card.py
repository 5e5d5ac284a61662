"""The card from which the model is copied for other programs."""

from dash import dcc, html
from dash.development.base_component import Component

from hatspace.models.exporting import R, Statsmodels
from hatspace.pages.controls import aria, command, row
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.study import Study


def export_card(study: Study) -> list[Component]:
    """Code for each program that fits the model by least squares, with its remedied features."""
    parts: list[Component] = [html.H3("Take the model with you")]
    for title, dialect in (("statsmodels", Statsmodels), ("R", R)):
        call = dialect(
            study.plan, study.problem, study.table.columns, study.sources.combinations
        ).call
        name = f"code-{title}"
        lines = min(call.count("\n") + 2, 5)
        # Unlike html.Textarea, this one shows a new text when the model changes.
        text = dcc.Textarea(call, id=name, readOnly=True, rows=lines)
        field = html.Label([html.Span(f"Code for {title}", className="unseen"), text])
        copy = command("Copy", "copy", name, **aria(label=f"Copy the code for {title}"))
        parts.append(row(html.Span(title, className="quiet"), field, copy, className="export"))
    words = "data is your table, with the same names and the same gaps."
    if study.scene.method.name in SHRINKING:
        words += " These fit by least squares. Save script keeps the shrinkage too."
    return [*parts, html.P(words, className="quiet")]
