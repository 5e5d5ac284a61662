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
from hatspace.lessons.stepping import awaits_reveal, following, setup_fault
from hatspace.lessons.typeset import formula, prose
from hatspace.lessons.working import MOST_ROWS
from hatspace.pages.controls import button, command, row
from hatspace.pages.notated import VERBATIM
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
    style = "button" if action["type"] == "go_to_step" else f"button {VERBATIM}"
    return button(parts, action, className=style)


def lesson_header(scene: Scene, step: Step | None) -> list[Component]:
    place = scene.lesson

    def title(text: str, aside: str) -> Component:
        style = f"grow {VERBATIM}" if place and place.source else "grow"
        return html.H2([text, " ", html.Span(aside, className="quiet")], className=style)

    if place is None or step is None:
        aside = "Predict, try it in the scenes, then see why."
        write = button("Write a lesson", {"type": "start_draft", "dialog": "editor"})
        return [title("Short lessons", aside), write]
    lesson = lesson_at(place)
    assert lesson is not None
    if awaits_reveal(place, step):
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
    if not step.takes_typing or scene.lesson is None or setup_fault(scene.lesson):
        return None
    if scene.lesson.revealed:
        solution = command("Working", "showDialog", "working", place="lesson")
        return row(solution) if len(scene.data.rows) <= MOST_ROWS else None
    field = dcc.Input(
        scene.lesson.attempt,
        id="attempt",
        placeholder="1, -0.86, 6/7",
        maxLength=400,
        # A drag draws the card afresh, which must not wipe what has been typed.
        persistence=f"{scene.lesson.name} {scene.lesson.step} {scene.lesson.seed}",
        persistence_type="memory",
    )
    answer = html.Label(["Your answer", field], className="typed")
    return row(answer, command("Check", "checkAnswer", className="main"))


def step_card(study: Study, step: Step) -> Element:
    """A teacher's P may be a probability, so their words do not follow the notation."""
    is_ours = not (study.scene.lesson and study.scene.lesson.source)
    return tag("div", *step_words(study, step), class_="step" if is_ours else f"step {VERBATIM}")


def step_words(study: Study, step: Step) -> list[Element]:
    """Only those that are true of the scene as it now is."""
    place = study.scene.lesson
    assert place is not None
    if fault := setup_fault(place):
        said = f"Step {place.step + 1} cannot be shown. {fault}"
        return [tag("div", tag("p", said, class_="strayed"), class_="prose")]
    facts = Facts(study)
    if not all(map(facts.holds, step.claims)):
        return [tag("div", tag("p", _STRAYED.format("text"), class_="strayed"), class_="prose")]
    words = tag("div", tag("p", *prose(step.text, facts)), class_="prose")
    if step.has_question:
        words.append(tag("p", *prose(step.ask, facts), class_="ask"))
        is_done, progress = _progress(facts, step, place.attempt)
        revealed = place.revealed
        if progress and (is_done or not revealed):
            words.append(
                tag("p", progress, class_="right" if is_done else "pending", role="status")
            )
        if not revealed and not (is_done and not step.on_reveal):
            return [words]
        if not all(map(facts.holds, step.answer_claims)):
            words.append(tag("p", _STRAYED.format("answer"), class_="strayed"))
            return [words]
        if answer := step.answer or (f"It is @{step.checks}@." if step.takes_typing else ""):
            words.append(tag("p", *prose(answer, facts), class_="answer"))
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
