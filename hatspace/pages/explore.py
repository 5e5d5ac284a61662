"""`render(study)`: the two pictures and the panels, for Explore and for Lessons."""

from typing import Any

from markupsafe import escape

from hatspace.lessons.library import current_step
from hatspace.markup import macros
from hatspace.pages.checks import can_check_all_rows, checks_panel, spoken_checks
from hatspace.pages.lessons import lesson_card
from hatspace.pages.readouts import notice, readouts, sample_table, sliders
from hatspace.scenes.data_space import DataView, draw_data_space
from hatspace.scenes.links import link_of
from hatspace.scenes.methods import ITERATIVE, SHRINKING, TITLES
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_sample_space, draw_shadows
from hatspace.scenes.scene import plain_scene
from hatspace.scenes.study import Study


def render(study: Study, page: str = "explore", live: bool = False) -> dict[str, Any]:
    """A live frame holds only what a drag can change."""
    scene, html = study.scene, macros("explore")
    step = current_step(scene) if page == "lessons" else None
    hidden = {"fit"} if scene.view.concealed else set()
    if step is not None and scene.lesson is not None:
        hidden = step.hidden(scene.lesson.revealed)
    concealed = "fit" in hidden
    pictures = {
        "space": draw_sample_space(study, place(study), hidden),
        "data": draw_data_space(DataView(study), hidden),
    }
    if step is not None and step.shadows:
        draw_shadows(pictures["space"], study, place(study))
    standardise = scene.method.standardise if scene.method.name in ITERATIVE else None
    said = "" if concealed else notice(study)
    panels = {
        "notice": html.notice(said),
        "readouts": html.readouts(readouts(study, concealed)),
        "checks": checks_panel(study),
    }
    if not live or scene.method.name in (*SHRINKING, *ITERATIVE):
        panels["fit-options"] = html.fit_options(sliders(study), standardise)
    if page == "lessons":
        panels["lesson-card"] = lesson_card(study)
    matrix = study.checks.matrix
    reply: dict[str, Any] = {
        "pictures": pictures,
        "panels": panels,
        "matrix": None if matrix is None else matrix.round(3).tolist(),
        "table": sample_table(study, concealed),
    }
    if live:
        return reply

    names = study.plan.names
    panels |= {
        **{f"{name}-caption": escape(picture.caption) for name, picture in pictures.items()},
        "data-name": escape(scene.data.name),
        "toggles": html.toggles(scene.view),
        "pair": html.pair(names, [names[term] for term in study.pair]),
        "sample-tools": html.sample_tools(scene.model.intercept),
        "fit-tools": html.fit_tools(TITLES, scene.method.name, study.fit.note),
    }
    rss = "" if concealed else f"Squared error {study.squares:.4g}."
    return reply | {
        "scene": plain_scene(scene),
        "link": link_of(scene),
        "layout": {"beside": step.beside if step else "", "inLesson": step is not None},
        "spoken": f"{rss} {spoken_checks(study)} {said}".strip(),
        "check_all_rows": page == "explore" and can_check_all_rows(study),
    }
