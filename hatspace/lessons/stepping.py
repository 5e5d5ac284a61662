"""The actions that step through a lesson."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from hatspace.errors import InputError
from hatspace.lessons.exercises import judge, with_own_numbers
from hatspace.lessons.facts import Facts
from hatspace.lessons.files import Actions, Step
from hatspace.lessons.library import all_steps, current_step, lesson_at
from hatspace.scenes.actions import ACTIONS, Action, apply
from hatspace.scenes.examples import example_scene
from hatspace.scenes.scene import LessonPlace, Scene
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study


def scene_at(study: Study, place: LessonPlace, private: bool = False) -> Scene:
    """A teacher's step that cannot be set up still opens, so that it can be edited or passed."""
    if setup_fault(place):
        return replace(example_scene().with_data(private=private), lesson=place)
    return set_up(study, place, private)


def setup_fault(place: LessonPlace) -> str | None:
    """Why a teacher's step cannot be shown at all."""
    lesson = lesson_at(place)
    if not place.source or lesson is None or place.step >= len(lesson.steps):
        return None
    return _setup_fault(LessonPlace("", place.step, source=place.source, seed=place.seed))


@lru_cache(maxsize=256)
def _setup_fault(place: LessonPlace) -> str | None:
    blank = Study(example_scene(), Store())
    try:
        start = blank.of(set_up(blank, place))
        _ = start.problem
        step = current_step(start.scene)
        assert step is not None
        facts = Facts(start)
        for claim in (*step.claims, *step.answer_claims):
            facts.holds(claim)
        if step.checks:
            _ = facts[step.checks]
        replayed(start, step.on_reveal)
    except InputError as error:
        return str(error)
    return None


def set_up(study: Study, place: LessonPlace, private: bool = False) -> Scene:
    """Replayed from the last step with a scene, so that it is the same however it was reached."""
    lesson = lesson_at(place)
    if lesson is None or not 0 <= place.step < len(lesson.steps):
        raise InputError("There is no such lesson step.")
    steps = lesson.steps[: place.step + 1]
    first = max((at for at, step in enumerate(steps) if step.scene), default=0)
    start = steps[first].scene or example_scene()
    # A file's scene cannot name a table on this server.
    scene = replace(start.with_data(rest=None), lesson=None)
    for at, step in enumerate(steps[first:], first):
        scene = replayed(study.of(scene), step.do)
        if step.own_numbers and place.seed is not None:
            scene = with_own_numbers(study.of(scene), [place.seed, at])
        if at < place.step:
            scene = replayed(study.of(scene), step.on_reveal)
    return replace(scene.with_data(private=private), lesson=place)


def go_to_step(study: Study, name: str, step: int = 0) -> Scene:
    """In one of our own lessons."""
    return scene_at(study, LessonPlace(name, step))


def restarted(study: Study, **changes: int | None) -> Scene:
    """The current step as it begins, or with `changes` another step or seed of its lesson."""
    place = study.scene.lesson
    assert place is not None
    place = replace(place, revealed=False, attempt="", **changes)  # type: ignore[arg-type]
    return scene_at(study, place, study.scene.data.private)


def following(place: LessonPlace, way: int) -> tuple[str, int] | None:
    """Our lessons run on into each other. A teacher's stands alone."""
    lesson = lesson_at(place)
    assert lesson is not None
    steps = [(place.name, at) for at in range(len(lesson.steps))] if place.source else all_steps()
    at = steps.index((place.name, place.step)) + way
    return steps[at] if 0 <= at < len(steps) else None


def awaits_reveal(place: LessonPlace, step: Step) -> bool:
    return step.has_question and not place.revealed and not setup_fault(place)


def advance(study: Study, value: Literal[-1, 1]) -> Scene:
    """A clicker's press: reveal or go on, or the reverse. Past either end it leaves the lessons."""
    place = study.scene.lesson
    step = current_step(study.scene)
    if place is None or step is None:
        return go_to_step(study, *all_steps()[0]) if value > 0 else study.scene
    if value > 0 and awaits_reveal(place, step):
        return _revealed(study, place, step)
    if value < 0 and place.revealed:
        return restarted(study)
    if (onward := following(place, value)) is None:
        return replace(study.scene, lesson=None)
    name, at = onward
    return restarted(study, step=at) if name == place.name else go_to_step(study, name, at)


def check_answer(study: Study, value: Annotated[str, Field(max_length=400)]) -> Scene:
    """A right answer reveals the step. A wrong one is kept, for the card to remark on."""
    place = study.scene.lesson
    step = current_step(study.scene)
    if place is None or step is None or not (step.takes_typing and awaits_reveal(place, step)):
        return study.scene
    place = replace(place, attempt=value.strip())
    if judge(place.attempt, Facts(study)[step.checks]).is_right:
        return _revealed(study, place, step)
    return replace(study.scene, lesson=place)


def _revealed(study: Study, place: LessonPlace, step: Step) -> Scene:
    """On the student's own scene if the answer is true of it, else on the step's."""
    place = replace(place, revealed=True)
    with suppress(InputError):
        scene = replayed(study, step.on_reveal)
        if all(map(Facts(study.of(scene)).holds, (*step.claims, *step.answer_claims))):
            return _in_lesson(scene, study, place)
    return _in_lesson(replayed(study.of(restarted(study)), step.on_reveal), study, place)


def _in_lesson(scene: Scene, before: Study, place: LessonPlace) -> Scene:
    return replace(scene.with_data(private=before.scene.data.private), lesson=place)


def replayed(study: Study, actions: Actions) -> Scene:
    """The scene after these actions, each applied to the result of the last."""
    for action in actions:
        if (name := action.get("type")) not in [known.__name__ for known in ACTIONS]:
            raise InputError(f"There is no action of the type {str(name)[:40]!r}.")
        study = study.of(apply(study, action))
    return study.scene


ALL_ACTIONS: tuple[Action, ...] = (*ACTIONS, go_to_step, advance, check_answer)
