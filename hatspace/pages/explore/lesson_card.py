"""The card under the scenes on the Lessons page."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from hatspace.elements import tag
from hatspace.lessons.exercises import judge
from hatspace.lessons.facts import Facts
from hatspace.lessons.files import Lesson, Step, parse_lesson
from hatspace.lessons.library import lesson_at, lessons
from hatspace.lessons.stepping import following
from hatspace.lessons.typeset import formula, prose
from hatspace.lessons.working import MOST_ROWS
from hatspace.pages.controls import button, command, row
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study
from hatspace.wording import number

_STRAYED = (
    "The scene has moved too far for this step’s {} to be true of it. Undo or Reset brings it back."
)


def lesson_list(folder: Mapping[str, str]) -> list[Component]:
    """By course, with a teacher's own first. `folder` has the text of each of those."""
    courses: dict[str, list[Component]] = {}
    for name, source in folder.items():
        lesson = parse_lesson(source)
        entry = _entry("•", lesson, {"type": "open_lesson", "name": name})
        courses.setdefault(lesson.course or "From your teacher", []).append(entry)
    for at, (name, lesson) in enumerate(lessons().items(), 1):
        entry = _entry(str(at), lesson, {"type": "go_to_step", "name": name})
        courses.setdefault(lesson.course, []).append(entry)
    return [html.Section([html.H3(course), *entries]) for course, entries in courses.items()]


def _entry(mark: str, lesson: Lesson, action: dict[str, str]) -> Component:
    parts = [html.Span(mark), html.B(lesson.title), html.Span(lesson.summary, className="quiet")]
    return button(parts, action, className="button")


def lesson_header(scene: Scene, step: Step | None) -> list[Component]:
    def title(text: str, aside: str) -> Component:
        return html.H2([text, " ", html.Span(aside, className="quiet")], className="grow")

    place = scene.lesson
    if place is None or step is None:
        aside = "Predict, try it in the scenes, then see why."
        write = button("Write a lesson", {"type": "start_draft", "dialog": "editor"})
        return [title("Short lessons", aside), write]
    lesson = lesson_at(place)
    assert lesson is not None
    if step.has_question and not place.revealed:
        onward = "Reveal"
    elif place.step + 1 < len(lesson.steps):
        onward = "Next"
    else:
        onward = "Next lesson" if following(place, 1) else "Finish"
    edit = button("Edit", {"type": "edit_lesson", "dialog": "editor"}, className="bare")
    return [
        title(step.title, f"{lesson.title}, {place.step + 1} of {len(lesson.steps)}"),
        *([edit] if place.source else []),
        button("All lessons", {"type": "leave_lesson"}, className="bare"),
        button("Back", {"type": "advance", "value": -1}),
        button(onward, {"type": "advance", "value": 1}, className="main"),
    ]


def lesson_tools(scene: Scene, step: Step) -> Component | None:
    """An exercise's field, and then its solution."""
    if not step.takes_typing or scene.lesson is None:
        return None
    if scene.lesson.revealed:
        solution = command("Working", "showDialog", "working", place="lesson")
        return row(solution) if len(scene.data.rows) <= MOST_ROWS else None
    field = dcc.Input(
        scene.lesson.attempt, id="attempt", placeholder="1, -0.86, 6/7", maxLength=400
    )
    answer = html.Label(["Your answer", field], className="typed")
    return row(answer, command("Check", "checkAnswer", className="main"))


def step_words(study: Study, step: Step) -> list[Element]:
    """Only those that are true of the scene as it now is."""
    facts = Facts(study)
    if not all(map(facts.holds, step.claims)):
        return [tag("div", tag("p", _STRAYED.format("text"), class_="strayed"), class_="prose")]
    words = tag("div", tag("p", *prose(step.text, facts)), class_="prose")
    if step.has_question:
        assert study.scene.lesson is not None
        words.append(tag("p", *prose(step.ask, facts), class_="ask"))
        is_done, progress = _progress(facts, step, study.scene.lesson.attempt)
        revealed = study.scene.lesson.revealed
        if progress and (is_done or not revealed):
            words.append(
                tag("p", progress, class_="right" if is_done else "pending", role="status")
            )
        if not revealed and not (is_done and not step.on_reveal):
            return [words]
        if not all(map(facts.holds, step.answer_claims)):
            words.append(tag("p", _STRAYED.format("answer"), class_="strayed"))
            return [words]
        if step.answer:
            words.append(tag("p", *prose(step.answer, facts), class_="answer"))
    if not step.formula:
        return [words]
    return [words, tag("div", formula(step.formula, facts), class_="formula")]


def _progress(facts: Facts, step: Step, attempt: str) -> tuple[bool, str]:
    """Whether an exercise is done, and a line that says how it stands."""
    if step.goal is not None and step.checks:
        values = facts[step.checks]
        now = ", ".join(number(value, 3) for value in values.ravel()[:6].round(10))
        if np.abs(values - step.goal).max() <= step.within:
            return True, f"✓ Reached: it is {now}, within {number(step.within)} of the goal."
        return False, f"It is {now} now. The goal is {number(step.goal)}."
    if not attempt or not step.checks:
        return False, ""
    judgement = judge(attempt, facts[step.checks])
    return judgement.is_right, f"{'✓' if judgement.is_right else '✗'} {attempt}: {judgement.remark}"
