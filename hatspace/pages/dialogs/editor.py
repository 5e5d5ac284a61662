"""The dialog in which a teacher writes a lesson."""

import re
from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from hatspace import limits
from hatspace.errors import InputError
from hatspace.lessons.checking import step_faults
from hatspace.lessons.drafts import Draft
from hatspace.lessons.facts import MEANINGS
from hatspace.lessons.files import lesson_text, parse_lesson
from hatspace.lessons.stepping import advance, set_up
from hatspace.pages.components import Markup
from hatspace.pages.controls import (
    aria,
    button,
    checkbox,
    choice,
    command,
    control_id,
    problem,
    row,
)
from hatspace.pages.explore.lesson_card import step_card
from hatspace.pages.notated import VERBATIM
from hatspace.pages.views import Shown, View
from hatspace.scenes.scene import LessonPlace
from hatspace.scenes.study import Study

BLANK: Shown = {
    f"draft-{part}.children": None for part in ("notice", "about", "steps", "form", "preview")
}

_HELP = "Put LaTeX between dollar signs, as in $\\theta_1$. A name such as @rss@ is a live number."
_PANELS = {"": "nothing", "samples": "the samples", "fit": "the fit", "checks": "the checks"}


def register(app: Dash) -> None:
    @app.callback(
        Output("lesson-file", "data"),
        Input("save-lesson", "n_clicks"),
        State("history", "data"),
        prevent_initial_call=True,
    )
    async def save(_: int, history: dict[str, Any]) -> Any:
        if not history["draft"] or not history["draft"]["lesson"]["steps"]:
            return no_update
        lesson = history["draft"]["lesson"]
        name = "-".join(re.findall(r"\w+", lesson["title"].lower()))[:60] or "lesson"
        return {"content": lesson_text(lesson), "filename": f"{name}.toml"}


def body() -> list[Component]:
    glossary = [html.Li([html.Code(f"@{name}@"), f" {what}"]) for name, what in MEANINGS.items()]
    sides = [
        html.Div([html.Div(id="draft-steps", className="stack")]),
        html.Div(id="draft-form", className="stack"),
    ]
    return [
        html.Div(id="draft-notice"),
        html.Div(id="draft-about"),
        html.Div(sides, className="editor"),
        html.Div(id="draft-preview", className="stack"),
        html.Details([html.Summary("Live numbers"), html.Ul(glossary, className="glossary")]),
        row(
            button("Undo", {"type": "undo_draft"}, "editor"),
            button("Discard", {"type": "discard_draft", "dialog": None}),
            html.Span(className="grow"),
            button("Try it", {"type": "try_draft", "go": "lessons", "dialog": None}),
            html.Button("Save lesson file", "save-lesson", className="main"),
        ),
        dcc.Download("lesson-file"),
    ]


def render(view: View) -> Shown:
    """While the teacher types, the fields are left alone, or they would lose the newest letters."""
    if (draft := view.draft) is None:
        return {}
    shown: Shown = {"draft-steps.children": _steps(draft)}
    if view.is_typing:
        shown |= dict.fromkeys(("draft-about.children", "draft-form.children"), no_update)
    else:
        shown |= {"draft-about.children": _about(draft), "draft-form.children": _form(draft)}
    shown["draft-notice.children"] = draft["notice"] and problem(draft["notice"])
    if draft["lesson"]["steps"]:
        shown["draft-preview.children"] = _preview(view.study, draft)
    return shown


def _change(change: str, **more: Any) -> dict[str, Any]:
    return {"type": "edit_draft", "change": change, **more}


def _typed(label: str, owner: str, values: dict[str, Any], field: str, rows: int = 0) -> Component:
    id = control_id("choice", _change(owner, field=field))
    value = values.get(field, "")
    if rows:
        box: Component = dcc.Textarea(value, id=id, rows=rows, maxLength=limits.LESSON_PARAGRAPH)
    else:
        text = value if isinstance(value, str) else f"{value:.12g}"
        box = dcc.Input(text, id=id, maxLength=limits.LESSON_LINE)
    return html.Label([html.Span(label, className="quiet"), box], className="grow")


def _about(draft: Draft) -> list[Component]:
    labels = {"title": "Lesson title", "summary": "Summary", "course": "Course"}
    return [
        row(*(_typed(label, "lesson", draft["lesson"], name) for name, label in labels.items()))
    ]


def _steps(draft: Draft) -> list[Component]:
    steps = draft["lesson"]["steps"]
    at = draft["at"]
    listed = [
        button(
            f"{place + 1}. {step['title']}",
            _change("select", at=place),
            className=f"button {VERBATIM}",
            **aria(pressed=place == at),
        )
        for place, step in enumerate(steps)
    ]
    order = row(
        button("Up", _change("move", by=-1), disabled=at == 0),
        button("Down", _change("move", by=1), disabled=at + 1 >= len(steps)),
        button("Remove", _change("remove")),
        hidden=not steps,
    )
    return [
        html.Div(listed, className="step-list"),
        order,
        row(button("Add the current scene as a step", _change("add"))),
        row(command("Set up a scene on Explore", "closeAndGo", "explore", place="editor")),
    ]


def _form(draft: Draft) -> list[Component]:
    if not draft["lesson"]["steps"]:
        advice = "Set up a scene on Explore, come back with Draft in the top bar, and add it."
        return [html.P(advice, className="quiet")]
    step = draft["lesson"]["steps"][draft["at"]]
    facts = [("", "Check nothing"), *((name, f"Check {what}") for name, what in MEANINGS.items())]
    offered = [name for name in _PANELS if name or not step.get("own_numbers")]
    panels = [(name, f"Beside it: {_PANELS[name]}") for name in offered]

    def pick(label: str, field: str, choices: list[tuple[str, str]]) -> Component:
        action = _change("step", field=field)
        blank = choices[0][1]
        return choice(label, action, choices, step.get(field, ""), placeholder=blank)

    def tick(label: str, field: str) -> Component:
        return checkbox(label, _change("tick", field=field), bool(step.get(field)))

    goal = _typed("Drag it to this goal. Leave empty to have it typed.", "step", step, "goal")
    return [
        _typed("Step title", "step", step, "title"),
        _typed(f"Text. {_HELP}", "step", step, "text", rows=2),
        row(
            _typed("Question", "step", step, "ask", 2), _typed("Answer", "step", step, "answer", 2)
        ),
        row(pick("What to check", "checks", facts), pick("Panel", "beside", panels)),
        row(goal, hidden=not step.get("checks")),
        row(
            tick("Hide the fit until the reveal", "hide_until_revealed"),
            tick("Own numbers for each student", "own_numbers"),
        ),
        row(
            button("Show its scene", {"type": "show_draft_step", "go": "explore", "dialog": None}),
            button("Give it the current scene", _change("scene")),
        ),
    ]


def _preview(study: Study, draft: Draft) -> list[Component]:
    source = lesson_text(draft["lesson"])
    at = draft["at"]
    shown: list[Component] = [html.H3("Preview, once revealed")]
    try:
        step = parse_lesson(source).steps[at]
        start = study.of(set_up(study, LessonPlace("draft", at, source=source)))
        scene = advance(start, 1) if step.has_question else start.scene
        scene = replace(scene, view=replace(scene.view, notation=study.scene.view.notation))
        shown.append(Markup(step_card(study.of(scene), step)))
    except InputError:
        pass  # The check below names it.
    return [*shown, *map(problem, step_faults(source, at))]
