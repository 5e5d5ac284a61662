"""The card under the scenes on the Lessons page."""

from xml.etree.ElementTree import Element

from dash import html
from dash.development.base_component import Component

from hatspace.elements import tag
from hatspace.lessons.facts import Facts
from hatspace.lessons.library import Step, all_steps, lessons
from hatspace.lessons.typeset import formula, prose
from hatspace.pages.controls import button
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study

_STRAYED = (
    "The scene has moved too far for this step’s {} to be true of it. Undo or Reset brings it back."
)


def lesson_list() -> list[Component]:
    return [
        button(
            [html.Span(at), html.B(lesson.title), html.Span(lesson.summary, className="quiet")],
            {"type": "go_to_step", "name": name},
            className="button",
        )
        for at, (name, lesson) in enumerate(lessons().items(), 1)
    ]


def lesson_header(scene: Scene, step: Step | None) -> list[Component]:
    def title(text: str, aside: str) -> Component:
        return html.H2([text, " ", html.Span(aside, className="quiet")], className="grow")

    place = scene.lesson
    if place is None or step is None:
        aside = "Predict, try it in the scenes, then see why."
        return [title(f"{len(lessons())} short lessons", aside)]
    lesson = lessons()[place.name]
    if step.ask and not place.revealed:
        onward = "Reveal"
    elif place.step + 1 < len(lesson.steps):
        onward = "Next"
    else:
        onward = "Finish" if (place.name, place.step) == all_steps()[-1] else "Next lesson"
    return [
        title(step.title, f"{lesson.title}, {place.step + 1} of {len(lesson.steps)}"),
        button("All lessons", {"type": "leave_lesson"}, className="bare"),
        button("Back", {"type": "advance", "value": -1}),
        button(onward, {"type": "advance", "value": 1}, className="main"),
    ]


def step_words(study: Study, step: Step) -> list[Element]:
    """Only those that are true of the scene as it now is."""
    facts = Facts(study)
    if not all(map(facts.holds, step.claims)):
        return [tag("div", tag("p", _STRAYED.format("text"), class_="strayed"), class_="prose")]
    words = tag("div", tag("p", *prose(step.text, facts)), class_="prose")
    if step.ask:
        words.append(tag("p", *prose(step.ask, facts), class_="ask"))
        if not (study.scene.lesson and study.scene.lesson.revealed):
            return [words]
        if not all(map(facts.holds, step.answer_claims)):
            words.append(tag("p", _STRAYED.format("answer"), class_="strayed"))
            return [words]
        words.append(tag("p", *prose(step.answer, facts), class_="answer"))
    if not step.formula:
        return [words]
    return [words, tag("div", formula(step.formula, facts), class_="formula")]
