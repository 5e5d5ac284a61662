"""The lessons in `texts/`, and the actions that step through them."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from hatspace.errors import InputError
from hatspace.lessons.facts import Facts
from hatspace.scenes.actions import ACTIONS, Action, apply
from hatspace.scenes.examples import example_scene
from hatspace.scenes.scene import LessonPlace, Scene
from hatspace.scenes.study import Study

Layer = Literal["axes", "columns", "plane", "fit", "residual", "path", "corner"]
Actions = tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Step:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    title: str
    text: str
    ask: str = ""
    answer: str = ""
    formula: str = ""
    claims: tuple[str, ...] = ()
    """What the text assumes, as comparisons of facts. It is shown only while they hold."""
    answer_claims: tuple[str, ...] = ()
    """The same for the answer."""
    expect: tuple[str, ...] = ()
    """What tests should find after `on_reveal` and `gesture`."""
    do: Actions = ()
    """What sets this step up, starting from where the last one ended."""
    on_reveal: Actions = ()
    gesture: Actions = ()
    """A drag of the kind that the text invites, for tests to replay."""
    hide: tuple[Layer, ...] = ()
    hide_until_revealed: tuple[Layer, ...] = ()
    shadows: bool = False
    """Whether to draw the shadow on each column."""
    valley: bool = False
    """Whether to draw gradient descent's valley in place of data space."""
    beside: Literal["", "samples", "fit", "checks"] = ""

    def hidden(self, revealed: bool) -> set[str]:
        return {*self.hide, *(() if revealed else self.hide_until_revealed)}


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in order. A file's name is its place, a hyphen, and the name that links use."""
    files = sorted((Path(__file__).parent / "texts").glob("*.toml"))
    adapter = TypeAdapter(Lesson)
    return {
        file.stem.partition("-")[2]: adapter.validate_python(
            tomllib.loads(file.read_text(encoding="utf-8"))
        )
        for file in files
    }


def current_step(scene: Scene) -> Step | None:
    place = scene.lesson
    steps = lessons()[place.name].steps if place and place.name in lessons() else ()
    return steps[place.step] if place and place.step < len(steps) else None


def go_to_step(study: Study, name: str, step: int = 0) -> Scene:
    """Replayed from the lesson's start, so that a step is the same however it was reached."""
    if name not in lessons() or not 0 <= step < len(lessons()[name].steps):
        raise InputError("There is no such lesson step.")
    *earlier, last = lessons()[name].steps[: step + 1]
    actions = [action for each in earlier for action in (*each.do, *each.on_reveal)]
    scene = replayed(study.of(example_scene()), (*actions, *last.do))
    return replace(scene, lesson=LessonPlace(name, step))


def all_steps() -> list[tuple[str, int]]:
    return [(name, at) for name, lesson in lessons().items() for at in range(len(lesson.steps))]


def advance(study: Study, value: Literal[-1, 1]) -> Scene:
    """A clicker's press: reveal or go on, or the reverse. Past either end it leaves the lessons."""
    place, step = study.scene.lesson, current_step(study.scene)
    if place is None or step is None:
        return go_to_step(study, *all_steps()[0]) if value > 0 else study.scene
    if value > 0 and step.ask and not place.revealed:
        return replace(_revealed(study, place, step), lesson=replace(place, revealed=True))
    if value < 0 and place.revealed:
        return go_to_step(study, place.name, place.step)
    steps = all_steps()
    following = steps.index((place.name, place.step)) + value
    if not 0 <= following < len(steps):
        return replace(study.scene, lesson=None)
    return go_to_step(study, *steps[following])


def _revealed(study: Study, place: LessonPlace, step: Step) -> Scene:
    """On the student's own scene if the answer is true of it, else on the step's."""
    with suppress(InputError):
        scene = replayed(study, step.on_reveal)
        if all(map(Facts(study.of(scene)).holds, (*step.claims, *step.answer_claims))):
            return scene
    return replayed(study.of(go_to_step(study, place.name, place.step)), step.on_reveal)


def replayed(study: Study, actions: Actions) -> Scene:
    for action in actions:
        study = study.of(apply(study, action))
    return study.scene


ALL_ACTIONS: tuple[Action, ...] = (*ACTIONS, go_to_step, advance)
