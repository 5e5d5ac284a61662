"""Runs every step of a lesson, and says what is wrong with it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from hatspace.errors import InputError
from hatspace.lessons.facts import Facts
from hatspace.lessons.files import Step, parse_lesson
from hatspace.lessons.library import lesson_files, read_lesson
from hatspace.lessons.stepping import advance, replayed, set_up
from hatspace.lessons.typeset import faults_in
from hatspace.scenes.examples import example_scene
from hatspace.scenes.scene import LessonPlace
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.wording import number

_SEEDS = range(10)


def folder_faults(folder: Path) -> dict[str, list[str]]:
    """By file name, with an empty list for a sound lesson. One file may stand for the folder."""
    faults = {}
    for file in [folder] if folder.is_file() else lesson_files(folder):
        try:
            source = read_lesson(file)
        except InputError as error:
            faults[file.name] = [str(error)]
            continue
        faults[file.name] = [
            f"Step {at + 1} ({step.title}): {fault}"
            for at, step in enumerate(parse_lesson(source).steps)
            for fault in step_faults(source, at)
        ]
    return faults


def step_faults(source: str, at: int) -> list[str]:
    """With own numbers, for the teacher's numbers and for those of several seeds."""
    steps = parse_lesson(source).steps
    seeds = [None, *_SEEDS] if any(step.own_numbers for step in steps[: at + 1]) else [None]
    for seed in seeds:
        try:
            faults = list(_faults(steps[at], LessonPlace("", at, source=source, seed=seed)))
        except InputError as error:
            faults = [str(error)]
        if faults:
            return [fault if seed is None else f"With seed {seed}: {fault}" for fault in faults]
    return []


def _faults(step: Step, place: LessonPlace) -> Iterator[str]:
    blank = Study(example_scene(), Store())
    start = blank.of(set_up(blank, place))
    _ = start.problem
    yield from _broken(step.claims, start, "at the start")
    yield from faults_in([step.text, step.ask], Facts(start))
    if step.checks:
        truth = Facts(start)[step.checks]
        if np.isnan(truth).any():
            yield f"It checks {step.checks}, which this scene does not determine."
        elif step.goal is not None and np.abs(truth - step.goal).max() <= step.within:
            yield "The goal is already met at the start."
    elif step.goal is not None:
        yield "It has a goal, but checks nothing."

    shown = start
    if step.has_question:
        # Replayed as it is, since `advance` would mend a false claim by starting again.
        shown = start.of(replace(replayed(start, step.on_reveal), lesson=advance(start, 1).lesson))
        yield from _broken((*step.claims, *step.answer_claims), shown, "after the reveal")
    yield from faults_in([step.answer], Facts(shown), step.formula)
    moved = shown.of(replayed(shown, step.gesture))
    if step.gesture:
        yield from _broken((*step.claims, *step.answer_claims), moved, "after the gesture")
    yield from _broken(step.expect, moved, "at the end")


def _broken(claims: tuple[str, ...], study: Study, when: str) -> Iterator[str]:
    facts = Facts(study)
    for claim in claims:
        if not facts.holds(claim):
            name = facts.parts_of(claim)[0]
            found = ", ".join(number(value, 6) for value in facts[name].ravel()[:9])
            yield f"The claim {claim!r} is false {when}: {name} is {found}."
