"""The layout of Explore and Lessons, and what they show for a scene at rest."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from hatspace.lessons.files import Step
from hatspace.pages import controls
from hatspace.pages.components import Markup, SampleTable, trees
from hatspace.pages.controls import aria, button, checkbox, choice, command, in_browser, row, toggle
from hatspace.pages.explore.checks import can_check_all_rows, checks_panel, spoken_checks
from hatspace.pages.explore.frames import Frame, frame_of, hidden_layers, shown_step
from hatspace.pages.explore.lesson_card import lesson_header, lesson_list, lesson_tools
from hatspace.pages.explore.options import fit_options
from hatspace.pages.explore.readouts import notice
from hatspace.pages.site import Site
from hatspace.pages.views import Shown, View, renders
from hatspace.scenes.methods import TITLES
from hatspace.scenes.picture import Picture
from hatspace.scenes.study import Study
from hatspace.wording import distinct_labels

_STAGES = ("space", "data")
_CONTENTS = ("notice", "readouts", "checks", "samples", "step")
_FREELY = [{"value": "free", "label": "Move freely"}]
_HINT = "Drag a point, or an arrow’s ringed tip."
_VALLEY_HINT = "Slide the steps and the rate."
_TIP_HINT = "Drag an arrow’s ringed tip."
_PICTURES = {"none": "Fit", "compare": "Compare two models", "region": "Why overlap hurts"}
_BLANK: Shown = {
    "drawing.data": None,
    "heat.title": "",
    "scenes-page.data-beside": "",
    **{f"{name}.content": None for name in _CONTENTS},
    **{f"{name}-title.children": None for name in _STAGES},
    **{f"{name}-caption.children": None for name in _STAGES},
    **{f"{name}-lock.options": _FREELY for name in _STAGES},
    **{
        f"{name}.children": None
        for name in (
            "scenes-problem",
            "hint",
            "checks-title",
            "fit-title",
            "lesson-tools",
            "toggles",
            "pair",
            "sample-tools",
            "fit-tools",
            "fit-options",
            "lesson-header",
            "lesson-list",
            "spoken",
        )
    },
}


def register(app: Dash, site: Site) -> Component:
    renders(app, site, "scenes-view", render, _BLANK, "scenes-problem.children")
    app.clientside_callback(in_browser("drawScenes"), Input("drawing", "data"))
    app.clientside_callback(
        in_browser("lockDrags"), *(Input(f"{name}-lock", "value") for name in _STAGES)
    )
    # The checks on all rows take a pass over the table, so they follow the rest.
    app.clientside_callback(
        in_browser("checkAllRows"),
        Output("all-rows-view", "data"),
        Input("drawing", "data"),
        State("scenes-view", "data"),
    )
    blank = {"all-rows-checks.data": None}
    renders(app, site, "all-rows-view", render_all_rows, blank, "")
    app.clientside_callback(in_browser("showAllRows"), Input("all-rows-checks", "data"))
    return layout()


def render(view: View) -> Shown:
    """A drag's frame, with the controls and captions that stay still during a drag."""
    study = view.study
    scene = view.study.scene
    step = shown_step(study, view.page)
    frame = frame_of(study, view.page)
    concealed = "fit" in hidden_layers(study, step)
    drawing = {
        "number": view.number,
        "pictures": {name: vars(picture) for name, picture in frame.pictures.items()},
        "matrix": frame.matrix,
        "cameras": {"space": vars(scene.view.camera), "data": vars(scene.view.data_camera)},
        "check_all_rows": view.page == "explore" and can_check_all_rows(study),
    }
    shown: Shown = {
        "drawing.data": drawing,
        **{f"{name}.content": frame.contents[name] for name in _CONTENTS},
        "hint.children": _hint(study, frame, step),
        "checks-title.children": "Is P an orthogonal projection?",
        "heat.title": "P: blue is positive, orange negative",
        "fit-title.children": _fit_title(study),
        "toggles.children": _toggles(study),
        "pair.children": _pair(study),
        "sample-tools.children": _sample_tools(study),
        "fit-tools.children": _method(study),
        "fit-options.children": fit_options(study, in_lesson=step is not None),
        "spoken.children": _spoken(study, concealed),
    }
    shown["samples.content"]["number"] = view.number
    for name, picture in frame.pictures.items():
        shown[f"{name}-title.children"] = picture.title
        shown[f"{name}-caption.children"] = picture.caption
        shown[f"{name}-lock.options"] = _locks(picture)
    if view.page == "lessons":
        shown["lesson-header.children"] = lesson_header(scene, step)
        shown["lesson-list.children"] = None if step else lesson_list(view.folder)
        shown["lesson-tools.children"] = step and lesson_tools(scene, step)
        shown["scenes-page.data-beside"] = step.panel if step else ""
    return shown


def render_all_rows(view: View) -> Shown:
    """The checks again, from a pass over the whole table."""
    content = trees(checks_panel(view.study, on_all_rows=True))
    return {"all-rows-checks.data": {"number": view.number, "content": content}}


def layout() -> Component:
    cameras = [
        button(label, {"type": "look", "value": name})
        for name, label in (("home", "Home"), ("edge", "Edge-on"), ("residual", "Along e"))
    ]
    space = _scene(
        "space",
        [3],
        html.Div(id="pair", className="explore-only"),
        Markup(id="notice"),
        footer=[
            row(*cameras, className="grow", role="group", **aria(label="Camera")),
            row(id="toggles", className="explore-only"),
        ],
    )
    hint = html.P(id="hint", className="grow hint")
    data = _scene("data", [2, 3], footer=[hint])
    stores = ("scenes-view", "drawing", "all-rows-view", "all-rows-checks")
    parts = [
        html.Div([space, data, html.Div(id="scenes-problem")], className="scenes"),
        html.Div(_cards(), className="strip"),
        html.P(id="spoken", className="unseen", role="status"),
        html.P(_HANDLE_HELP, "handle-help", hidden=True),
        html.P(_STAGE_HELP, "stage-help", hidden=True),
        *(dcc.Store(name) for name in stores),
    ]
    beside: Any = {"data-beside": ""}
    return html.Div(parts, "scenes-page", **beside)


_HANDLE_HELP = (
    "Arrow keys move it, and Shift makes the steps larger. "
    "Comma and full stop go to the previous and next point."
)
_STAGE_HELP = "In 3D, arrow keys turn the view, and plus and minus zoom."


def _scene(name: str, dimensions: list[int], *over: Component, footer: list[Any]) -> Component:
    heading = [html.H2(id=f"{name}-title"), html.P(id=f"{name}-caption", className="quiet")]
    described = aria(labelledby=f"{name}-title", describedby=f"{name}-caption stage-help")
    lock = controls.dropdown(
        "Lock drags to an axis",
        f"{name}-lock",
        [("free", "Move freely")],
        "free",
        placeholder="Move freely",
    )
    parts = [
        html.Header(heading),
        controls.stage(name, dimensions, **described),
        *over,
        html.Footer([*footer, lock], className="row"),
    ]
    return html.Section(parts, className="card scene")


def _cards() -> list[Component]:
    def card(name: str, title: str, tools: Component, *body: Component) -> Component:
        header = html.Header(
            [html.H2(title, f"{name}-title", className="grow"), tools], className="row"
        )
        return html.Section([header, *body], f"{name}-card", className="card", **aria(label=title))

    heat = controls.moved_graph("heat-graph")
    matrix = html.Div(heat, "heat", role="img", **aria(label="The hat matrix as a heat map"))
    lesson = [
        html.Header(id="lesson-header", className="row"),
        html.Div(id="lesson-list"),
        Markup(id="step"),
        html.Div(id="lesson-tools"),
    ]
    return [
        html.Section(lesson, "lesson-card", className="card", **aria(label="Lesson")),
        card("samples", "Samples", row(id="sample-tools"), SampleTable("samples")),
        card("fit", "Fit", row(id="fit-tools"), Markup(id="readouts"), html.Div(id="fit-options")),
        card(
            "checks",
            "Checks",
            html.Span("measured live", className="quiet explore-only"),
            html.Div([Markup(id="checks"), matrix], className="judged", tabIndex="0"),
        ),
    ]


def _toggles(study: Study) -> list[Component]:
    view = study.scene.view
    conceal = toggle("Hide answer", {"type": "toggle", "name": "concealed"}, view.concealed)
    if study.inference != "none":
        return [conceal]
    return [
        toggle("Guess", {"type": "toggle", "name": "guess"}, view.guess is not None),
        conceal,
        toggle("Project twice", {"type": "toggle", "name": "twice"}, view.twice),
    ]


def _pair(study: Study) -> list[Component]:
    names = study.plan.names
    if len(names) <= 2 or study.inference == "compare":
        return []
    choices = list(zip(names, distinct_labels(names, 24), strict=True))
    first, second = [*(names[term] for term in study.pair), ""][:2]
    return [
        choice("First column to draw", {"type": "set_pair_member", "place": 0}, choices, first),
        choice(
            "Second column to draw",
            {"type": "set_pair_member", "place": 1},
            [*choices, ("", "no second column")],
            second,
            placeholder="no second column",
        ),
    ]


def _sample_tools(study: Study) -> list[Component]:
    model = study.model
    intercept = {"type": "toggle", "name": "intercept"}
    return [
        checkbox("Intercept", intercept, model.spans_constant, disabled=bool(model.absorbed)),
        button("Add", {"type": "add_sample"}),
        command("Working", "showDialog", "working", title="XᵀX, θ and P as exact fractions"),
    ]


def _hint(study: Study, frame: Frame, step: Step | None) -> str:
    if step and step.takes_typing:
        return ""  # A drag would change the question.
    if study.why_target_locked:
        return "Drag the background to look around."
    if frame.pictures["data"].samples:
        return _HINT
    return _VALLEY_HINT if step and step.second_picture == "valley" else _TIP_HINT


def _fit_title(study: Study) -> list[Component]:
    chooser = choice("What to show", {"type": "set_inference"}, _PICTURES.items(), study.inference)
    named = html.Span(_PICTURES[study.inference], className="lessons-only")
    return [html.Div(chooser, className="explore-only"), named]


def _method(study: Study) -> Component:
    name = study.scene.method.name
    chooser = choice("Method", {"type": "set_method"}, TITLES.items(), name)
    # A lesson's words are about its own method.
    named = html.Span(TITLES[name], className="quiet lessons-only")
    return html.Div([html.Div(chooser, className="explore-only"), named], title=study.fit.note)


def _locks(picture: Picture) -> list[dict[str, str]]:
    locks = [
        {"value": str(at), "label": f"Move {axis['name']}"} for at, axis in enumerate(picture.axes)
    ]
    if len(picture.plane) == 2:
        locks.append({"value": "plane", "label": "Move in the plane"})
    return [*_FREELY, *locks]


def _spoken(study: Study, concealed: bool) -> str:
    if concealed:
        return spoken_checks(study)
    return f"Squared error {study.squares:.4g}. {spoken_checks(study)} {notice(study)}".strip()
