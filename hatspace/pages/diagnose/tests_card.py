"""The card in which hypotheses are typed and tested."""

from dash import html
from dash.development.base_component import Component

from hatspace.diagnosis.outcomes import Outcome
from hatspace.pages.controls import button, problem, row, typed_text
from hatspace.scenes.study import Study

_HINT = "Name features that are all zero, as in a, b. Or give equations, as in a + b = 1."


def tests_card(study: Study) -> list[Component]:
    """A refused hypothesis stays in the box, above the reason, so that it can be mended."""
    refused = study.refused_tests
    box = typed_text("Hypothesis", {"type": "add_test"}, next(reversed(refused), ""), rows=1)
    return [
        html.H3("Test a hypothesis"),
        box,
        *map(problem, refused.values()),
        html.P(_HINT, className="quiet"),
        *map(_outcome, study.report.tests),
    ]


def _outcome(outcome: Outcome) -> Component:
    text = outcome.hypothesis
    buttons = [button("Remove", {"type": "remove_test", "value": text}, className="link")]
    if outcome.features:
        action = {"type": "compare_models", "value": [*outcome.features], "go": "explore"}
        hint = "This F test as a triangle, on Explore"
        buttons.insert(0, button("See in 3D", action, f"test {text}", className="link", title=hint))
    words = html.P([html.Code(text), " ", outcome.as_answer], className="grow")
    return row(words, html.Div(buttons, className="offers"), className="tested")
