"""The lessons in `texts/`, and the actions that step through them."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from hatspace.errors import InputError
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
    claims: tuple[str, ...]
    """Comparisons of facts. Tests check them after `on_reveal` and `gesture`."""
    ask: str = ""
    answer: str = ""
    formula: str = ""
    do: Actions = ()
    """What sets this step up, starting from where the last one ended."""
    on_reveal: Actions = ()
    gesture: Actions = ()
    """A drag of the kind that the text invites, for tests to replay."""
    hide: tuple[Layer, ...] = ()
    hide_until_revealed: tuple[Layer, ...] = ()
    shadows: bool = False
    """Whether to draw the shadow on each column."""
    beside: Literal["", "samples", "fit", "checks"] = ""

    def hidden(self, revealed: bool) -> set[str]:
        return {*self.hide, *(() if revealed else self.hide_until_revealed)}


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]
    is_last: bool = False


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in order. A file's name is its place, a hyphen, and the name that links use."""
    files = sorted((Path(__file__).parent / "texts").glob("*.toml"))
    adapter = TypeAdapter(Lesson)
    return {
        file.stem.partition("-")[2]: adapter.validate_python(
            {**tomllib.loads(file.read_text(encoding="utf-8")), "is_last": file == files[-1]}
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


def advance(study: Study, value: Literal[-1, 1]) -> Scene:
    """A clicker's press: reveal or go on, or the reverse. Outside lessons it hides the answer."""
    place, step = study.scene.lesson, current_step(study.scene)
    if place is None or step is None:
        return study.scene.with_view(concealed=value < 0)
    if value < 0:
        return go_to_step(study, place.name, max(place.step - (not place.revealed), 0))
    if step.ask and not place.revealed:
        # The student may have dragged the scene past what these actions need.
        start = study.of(go_to_step(study, place.name, place.step)) if step.on_reveal else study
        return replace(replayed(start, step.on_reveal), lesson=replace(place, revealed=True))
    lesson, names = lessons()[place.name], list(lessons())
    if place.step + 1 < len(lesson.steps):
        return go_to_step(study, place.name, place.step + 1)
    return study.scene if lesson.is_last else go_to_step(study, names[names.index(place.name) + 1])


def replayed(study: Study, actions: Actions) -> Scene:
    for action in actions:
        study = study.of(apply(study, action))
    return study.scene


ALL_ACTIONS: tuple[Action, ...] = (*ACTIONS, go_to_step, advance)
