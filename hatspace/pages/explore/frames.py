"""All that a drag can change. A frame is that much of the page, for one position of the pointer."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from hatspace import compact_json
from hatspace.elements import tag
from hatspace.lessons.files import Step
from hatspace.lessons.library import current_step
from hatspace.pages.components import trees
from hatspace.pages.explore.checks import checks_panel
from hatspace.pages.explore.lesson_card import step_card
from hatspace.pages.explore.options import sliders
from hatspace.pages.explore.readouts import notice, readouts
from hatspace.pages.explore.samples import sample_table
from hatspace.pages.explore.tests_panel import anova_table, region_table
from hatspace.pages.notated import notated
from hatspace.scenes.actions import apply
from hatspace.scenes.data_space import DataView, draw_data_space
from hatspace.scenes.ellipse import draw_circle, draw_ellipse
from hatspace.scenes.groups import draw_groups, is_one_way
from hatspace.scenes.overlays import draw_overlay, draw_solutions
from hatspace.scenes.picture import Picture
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_sample_space, draw_shadows
from hatspace.scenes.study import Study
from hatspace.scenes.triangle import draw_triangle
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
    moved = Study(apply(study, message["action"]), study.store, at_grab=study)
    return compact_json.dumps(notated(vars(frame_of(moved, str(message.get("page")))), moved))


def frame_of(study: Study, page: str = "explore") -> Frame:
    """On the page "lessons", the current step decides what is hidden and what is added."""
    step = shown_step(study, page)
    hidden = hidden_layers(study, step)
    concealed = "fit" in hidden
    # A step about the region says these things itself, when their time comes.
    said = "" if concealed or (step and study.region) else notice(study)
    contents: dict[str, Any] = {
        "notice": trees([tag("p", said)] if said else []),
        "readouts": trees(_readouts(study, concealed, step)),
        "checks": trees(checks_panel(study)),
        "samples": sample_table(study, concealed),
        "step": trees([step_card(study, step)]) if step else [],
    }
    for slider in sliders(study):
        contents[slider.label_id] = trees([slider.caption])
    matrix = None if concealed else study.checks.matrix
    rounded = None if matrix is None else (matrix.round(3) + 0.0).tolist()
    return Frame(_pictures(study, step, hidden), rounded, contents)


def shown_step(study: Study, page: str) -> Step | None:
    """A scene keeps its place in a lesson on every page, but only Lessons shows the step."""
    return current_step(study.scene) if page == "lessons" else None


def hidden_layers(study: Study, step: Step | None) -> set[str]:
    """Names of layers, as `draw_sample_space` takes them. "fit" hides the answer everywhere."""
    if step is not None and study.scene.lesson is not None:
        return step.hidden(study.scene.lesson.revealed)
    return {"fit"} if study.scene.view.concealed else set()


def _readouts(study: Study, concealed: bool, step: Step | None) -> list[Element]:
    if study.nested is not None and not concealed:
        return anova_table(study, study.nested)
    if study.region is not None and not concealed:
        return region_table(study, study.region)
    return [readouts(study, concealed, asked=step.checks if step and step.takes_typing else "")]


def _pictures(study: Study, step: Step | None, hidden: Set[str]) -> dict[str, Picture]:
    return {
        "space": _sample_space(study, step, hidden),
        "data": _second_picture(study, step, hidden),
    }


def _sample_space(study: Study, step: Step | None, hidden: Set[str]) -> Picture:
    if study.nested is not None and "fit" not in hidden:
        space = draw_sample_space(study, place(study), {*hidden, "fit", "axes"})
        draw_triangle(space, study, study.nested)
    elif study.region is not None and "fit" not in hidden:
        space = draw_sample_space(study, place(study), {*hidden, "path"})
        draw_circle(space, study, study.region)
    else:
        space = draw_sample_space(study, place(study), hidden)
    if step is not None:
        draw_overlay(space, study, step.overlay)
        if step.shadows:
            draw_shadows(space, study, place(study))
    return space


def _second_picture(study: Study, step: Step | None, hidden: Set[str]) -> Picture:
    wanted = step.second_picture if step and len(study.frame.drawn) == 2 else "data"
    if wanted == "valley":
        return draw_valley(study)
    if wanted == "solutions":
        return draw_solutions(study, with_shortest="path" not in hidden)
    if study.region is not None and "fit" not in hidden:
        return draw_ellipse(study, study.region)
    if (step or study.nested) and is_one_way(study):
        return draw_groups(study, "fit" in hidden)
    return draw_data_space(DataView(study), hidden)
