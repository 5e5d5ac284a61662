"""The panel in which the target and the features are chosen."""

from dash import html
from dash.development.base_component import Component

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.models.writing import formula_text
from hatspace.pages.controls import button, checkbox, choice, command, problem, row, typed_text
from hatspace.pages.site import INSTALLED_APP
from hatspace.scenes.settings import with_formula
from hatspace.scenes.study import Study
from hatspace.wording import counted, distinct_labels, shortened

_FORMULA_WIDTH = 28
_FORMULA_ROWS = 3
_DEGREES = [(k, "linear" if k == 1 else f"degree {k}") for k in range(1, limits.DEGREE + 1)]


def model_panel(study: Study, is_published: bool = False) -> list[Component]:
    """The formula and the tick boxes, both from one model. It needs no fit, so it always shows."""
    model = study.model
    names = list(study.table.columns)
    labels = dict(zip(names, distinct_labels(names, 24), strict=True))
    roles = _roles(model)
    shown = (name for name in names if name not in model.columns_in(model.target) or name in roles)
    intercept = {"type": "toggle", "name": "intercept"}
    script: Component = command(
        "Save script", "save", "script", title="A Python script, with the clean table"
    )
    if is_published:
        script = html.P(f"Save script needs {INSTALLED_APP}", className="quiet")
    return [
        html.H2("Model"),
        *_formula(study),
        target_choice(study, "model"),
        checkbox(
            "Intercept", intercept, model.spans_constant, "model", disabled=bool(model.absorbed)
        ),
        row(
            html.H3(counted(len(model.features or ()), "feature"), className="grow"),
            button("All", {"type": "set_all_features", "value": True}),
            button("None", {"type": "set_all_features", "value": False}),
        ),
        html.Ul(
            [_feature(study, name, labels[name], roles.get(name)) for name in shown],
            className="features",
        ),
        _rare_choices(study, labels),
        row(
            command("Open data", "showDialog", "data", place="model"),
            command("Save report", "save", "report", title="HTML that opens offline"),
            script,
        ),
    ]


def _formula(study: Study) -> list[Component]:
    refused = study.scene.view.refused_formula
    text = formula_text(study.model) if refused is None else refused
    rows = min(len(text) // _FORMULA_WIDTH + 1, _FORMULA_ROWS)
    parts = [typed_text("Formula", {"type": "set_formula"}, text, rows)]
    if refused is not None:
        try:
            with_formula(study, refused)
        except InputError as error:
            parts.append(problem(str(error)))
    return parts


def _rare_choices(study: Study, labels: dict[str, str]) -> Component:
    model = study.model
    columns = study.table.columns
    straight = [
        (name, labels[name])
        for name in model.features or ()
        if name in columns and _is_own_number(study, name)
        if name not in dict(model.degrees) and model.source(name) is None
    ]
    curve = choice(
        "Add a square", {"type": "add_square"}, straight, None, placeholder="Add a square of…"
    )
    weights = [
        (name, f"Weights: {labels[name]}")
        for name, profile in columns.items()
        if name == model.weights or (_is_own_number(study, name) and profile.low >= 0)
    ]
    parts = [
        html.Summary("Squares, weights and gaps"),
        html.Div(curve, hidden=not straight),
        choice(
            "Weights", {"type": "set_weights"}, [("", "No weights"), *weights], model.weights or ""
        ),
        checkbox(
            "A factor’s gaps are a level", {"type": "toggle_gaps_as_level"}, model.gaps_as_level
        ),
    ]
    return html.Details(parts, className="rare", open=bool(model.weights or model.gaps_as_level))


def target_choice(study: Study, place: str) -> Component:
    """A dropdown of the numbers and the two-level factors. `place` tells its copies apart."""
    columns = study.table.columns
    names = [
        name for name in columns if _is_own_number(study, name) or len(columns[name].levels) == 2
    ]
    names = list(dict.fromkeys((*names, study.model.target)))
    choices = zip(names, distinct_labels(names, 32), strict=True)
    chooser = choice("Explain", {"type": "set_target"}, choices, study.model.target, place)
    return row("Explain", chooser, className="target")


def _is_own_number(study: Study, name: str) -> bool:
    """A column of the file, and not one made by combining others."""
    profile = study.table.columns[name]
    return bool(profile.present) and not profile.is_text and name in study.scene.data.columns


def _roles(model: Model) -> dict[str, list[str]]:
    """For each column in use, the features that are made of it. Its box is ticked."""
    roles: dict[str, list[str]] = {}
    for name in model.features or ():
        for column in dict.fromkeys(model.columns_in(name)):
            is_factor = name == column and model.source(name)
            roles.setdefault(column, []).append("as a factor" if is_factor else name)
    for name in model.absorbed:
        for column in model.columns_in(name):
            roles.setdefault(column, []).append("absorbed")
    return roles


def _feature(study: Study, name: str, label: str, roles: list[str] | None) -> Component:
    profile = study.table.columns[name]
    unusable = study.table.why_unusable(name)
    parts = [checkbox(label, {"type": "toggle_feature", "column": name}, bool(roles))]
    remark = None
    if degree := dict(study.model.degrees).get(name):
        action = {"type": "set_degree", "column": name}
        parts.append(choice(f"Degree of {name}", action, _DEGREES, degree))
    elif roles and roles != [name]:
        remark = shortened(roles[0], 16) if len(roles) == 1 else f"used {len(roles)} times"
    elif name == study.model.weights:
        remark = "weights"
    elif unusable and not roles:
        remark = "left out"
    elif profile.is_text:
        remark = counted(len(profile.levels), "level")
    if remark:
        parts.append(html.Span(remark, className="quiet"))
    return html.Li(parts, title=f"{name}: {unusable}" if unusable else name)
