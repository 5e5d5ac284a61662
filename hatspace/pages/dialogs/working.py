"""What the Working dialog shows."""

from dash import dcc, html
from dash.development.base_component import Component

from hatspace.elements import tag
from hatspace.lessons.typeset import mathml
from hatspace.lessons.working import show_working
from hatspace.notation import latex_in
from hatspace.pages.components import Markup
from hatspace.pages.controls import command, row
from hatspace.pages.explore.frames import hidden_layers, shown_step
from hatspace.scenes.study import Study


def working(study: Study, page: str) -> list[Component]:
    found = show_working(study, "fit" in hidden_layers(study, shown_step(study, page)))
    notation = study.scene.view.notation
    equations = (
        mathml(equation.replace(r"\mathsf", r"\text"), "block", notation)
        for line in found.lines
        for equation in line
    )
    typeset = tag(
        "div", *equations, class_="working", tabindex="0", role="group", aria_label="The working"
    )
    source = dcc.Textarea(latex_in(notation, found.latex), id="latex", readOnly=True, rows=3)
    return [
        html.P(found.remark, className="quiet"),
        Markup(typeset),
        html.Label([html.Span("The same in LaTeX", className="unseen"), source]),
        row(command("Copy LaTeX", "copy", "latex")),
    ]
