"""All that a drag can change. A frame is that much of the page, for one position of the pointer."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any

import orjson

from hatspace.elements import tag
from hatspace.lessons.library import Step, current_step
from hatspace.pages.components import trees
from hatspace.pages.explore.checks import checks_panel
from hatspace.pages.explore.lesson_card import step_words
from hatspace.pages.explore.options import sliders
from hatspace.pages.explore.readouts import notice, readouts
from hatspace.pages.explore.samples import sample_table
from hatspace.scenes.actions import apply
from hatspace.scenes.data_space import DataView, draw_data_space
from hatspace.scenes.picture import Picture
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_sample_space, draw_shadows
from hatspace.scenes.study import Study
from hatspace.scenes.valley import draw_valley


@dataclass(frozen=True)
class Frame:
    pictures: dict[str, Picture]
    matrix: list[list[float]] | None
    """P, if it is small enough to form and is not hidden."""
    contents: dict[str, Any]
    """By id: the `content` of a `Markup` or of the `SampleTable`."""


def answer_drag(study: Study, message: Mapping[str, Any]) -> bytes:
    """A message in and a frame out, whatever carries them. `study` is the scene at the grab."""
    moved = study.of(apply(study, message["action"]))
    return orjson.dumps(frame_of(moved, str(message.get("page"))))


def frame_of(study: Study, page: str = "explore") -> Frame:
    step = shown_step(study, page)
    hidden = hidden_layers(study, step)
    concealed = "fit" in hidden
    said = "" if concealed else notice(study)
    contents: dict[str, Any] = {
        "notice": trees([tag("p", said)] if said else []),
        "readouts": trees([readouts(study, concealed)]),
        "checks": trees(checks_panel(study)),
        "samples": sample_table(study, concealed),
        "step": trees(step_words(study, step)) if step else [],
    }
    for slider in sliders(study):
        contents[slider.label_id] = trees([slider.caption])
    matrix = None if concealed else study.checks.matrix
    rounded = None if matrix is None else (matrix.round(3) + 0.0).tolist()
    return Frame(_pictures(study, step, hidden), rounded, contents)


def shown_step(study: Study, page: str) -> Step | None:
    return current_step(study.scene) if page == "lessons" else None


def hidden_layers(study: Study, step: Step | None) -> set[str]:
    if step is not None and study.scene.lesson is not None:
        return step.hidden(study.scene.lesson.revealed)
    return {"fit"} if study.scene.view.concealed else set()


def _pictures(study: Study, step: Step | None, hidden: Set[str]) -> dict[str, Picture]:
    space = draw_sample_space(study, place(study), hidden)
    if step is not None and step.shadows:
        draw_shadows(space, study, place(study))
    if step is not None and step.valley and len(study.pair) == 2:
        return {"space": space, "data": draw_valley(study)}
    return {"space": space, "data": draw_data_space(DataView(study), hidden)}
