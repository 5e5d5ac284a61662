"""Prune's settings and the steps that they give. Nothing is dropped until the user says so."""

from dash import html
from dash.development.base_component import Component

from hatspace.diagnosis.rendering import document
from hatspace.elements import tag
from hatspace.errors import InputError
from hatspace.pages.components import Markup
from hatspace.pages.controls import aria, button, choice, problem, row
from hatspace.scenes.pruning import pruning_steps
from hatspace.scenes.scene import Pruning
from hatspace.scenes.study import Study
from hatspace.wording import counted, distinct_labels, number

_LIMITS = (2.5, 5.0, 10.0, 20.0, 100.0)


def pruning_panel(study: Study) -> list[Component]:
    """Empty until Prune is opened."""
    if (pruning := study.scene.view.pruning) is None:
        return []
    return [html.Div([_settings(study, pruning), *_outcome(study, pruning)], className="pruning")]


def _settings(study: Study, pruning: Pruning) -> Component:
    features = study.plan.features
    labels = dict(zip(features, distinct_labels(features, 32), strict=True))
    limits = [(limit, number(limit)) for limit in sorted({*_LIMITS, pruning.max_vif})]
    others = [(name, label) for name, label in labels.items() if name not in pruning.keep]
    kept = [
        button(
            f"Keeping {label} ×",
            {"type": "toggle_kept", "value": name},
            className="chip",
            **aria(label=f"Stop keeping {label}"),
        )
        for name, label in labels.items()
        if name in pruning.keep
    ]
    return row(
        "Drop features, worst first, until every VIF is under",
        choice("Highest VIF", {"type": "set_max_vif"}, limits, pruning.max_vif),
        choice("Keep a feature", {"type": "toggle_kept"}, others, None, placeholder="But keep…"),
        *kept,
    )


def _outcome(study: Study, pruning: Pruning) -> list[Component]:
    try:
        found = pruning_steps(study, pruning.max_vif, pruning.keep)
    except InputError as error:
        return [problem(str(error))]
    words = tag("p", " ".join([found.headline, *found.remarks]))
    if not found.steps:
        return [Markup(words)]
    action = {"type": "drop", "columns": [*found.dropped]}
    drop = button(f"Drop {counted(len(found.steps), 'feature')}", action, "pruning")
    return [Markup(words, document.listing(found.listing)), row(drop)]
