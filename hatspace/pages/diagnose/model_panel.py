"""The panel in which the target and the features are chosen."""

from dash import html
from dash.development.base_component import Component

from hatspace import limits
from hatspace.pages.controls import button, checkbox, choice, command, row
from hatspace.scenes.study import Study
from hatspace.wording import counted, distinct_labels

_DEGREES = [(k, "linear" if k == 1 else f"degree {k}") for k in range(1, limits.DEGREE + 1)]


def model_panel(study: Study) -> list[Component]:
    model = study.model
    names = list(study.table.columns)
    labels = dict(zip(names, distinct_labels(names, 24), strict=True))
    straight = [
        (name, labels[name])
        for name in model.features or ()
        if _is_own_number(study, name) and name not in dict(model.degrees)
    ]
    curve = choice(
        "Add a square", {"type": "add_square"}, straight, None, placeholder="Add a square of…"
    )
    return [
        html.H2("Model"),
        target_choice(study, "model"),
        checkbox("Intercept", {"type": "toggle", "name": "intercept"}, model.intercept, "model"),
        row(
            html.H3(counted(len(model.features or ()), "feature"), className="grow"),
            button("All", {"type": "set_all_features", "value": True}),
            button("None", {"type": "set_all_features", "value": False}),
        ),
        html.Ul(
            [_feature(study, name, labels[name]) for name in names if name != model.target],
            className="features",
        ),
        html.Div(curve, hidden=not straight),
        row(
            command("Open data", "showDialog", "data", place="model"),
            command("Save report", "save", "report", title="HTML that opens offline"),
            command("Save script", "save", "script", title="A Python script, with the clean table"),
        ),
    ]


def target_choice(study: Study, place: str) -> Component:
    columns = study.table.columns
    names = [
        name for name in columns if _is_own_number(study, name) or len(columns[name].levels) == 2
    ]
    choices = zip(names, distinct_labels(names, 32), strict=True)
    chooser = choice("Explain", {"type": "set_target"}, choices, study.model.target, place)
    return row("Explain", chooser, className="target")


def _is_own_number(study: Study, name: str) -> bool:
    """A column of the file, and not one made by combining others."""
    profile = study.table.columns[name]
    return bool(profile.present) and not profile.is_text and name in study.scene.data.columns


def _feature(study: Study, name: str, label: str) -> Component:
    profile, unusable = study.table.columns[name], study.table.why_unusable(name)
    used = name in (study.model.features or ())
    parts = [checkbox(label, {"type": "toggle_feature", "column": name}, used)]
    if degree := dict(study.model.degrees).get(name):
        action = {"type": "set_degree", "column": name}
        parts.append(choice(f"Degree of {name}", action, _DEGREES, degree))
    elif unusable and not used:
        parts.append(html.Span("left out", className="quiet"))
    elif profile.is_text:
        parts.append(html.Span(counted(len(profile.levels), "level"), className="quiet"))
    return html.Li(parts, title=f"{name}: {unusable}" if unusable else name)
