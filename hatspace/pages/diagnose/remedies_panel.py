"""The remedies on offer, and those in use, each with its own removal."""

from dash import html
from dash.development.base_component import Component

from geometry.remedies import tuned_components
from hatspace.pages.controls import Action, aria, button, choice, row
from hatspace.pages.diagnose.pruning_panel import pruning_panel
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.study import Study
from hatspace.wording import distinct_labels


def remedies_panel(study: Study) -> list[Component]:
    """The switches, a chip for each feature that was dropped or combined, and Prune."""
    scene = study.scene
    problem = study.problem
    most = problem.span.rank - problem.has_intercept
    components = {"type": "use_components", "value": tuned_components(problem)}
    unscaled = {"type": "rescale", "value": "none"}
    unshrunk = {"type": "use_least_squares"}
    parts: list[Component] = [html.H2("Remedies")]
    for scaling in ("centre", "standardise"):
        rescale = {"type": "rescale", "value": scaling}
        parts.append(_switch(scaling.title(), scene.model.scaling == scaling, rescale, unscaled))
    parts += [
        _switch("Ridge", scene.method.name == "ridge", {"type": "use_ridge"}, unshrunk),
        _switch("Principal components", scene.method.name == "pcr", components, unshrunk),
    ]
    if scene.method.name == "pcr":
        kept = max(most - 1, 1) if scene.method.components is None else scene.method.components
        counts = [(count, f"keep {count} of {most}") for count in range(most + 1)]
        action = {"type": "use_components"}
        parts.append(choice("Components to keep", action, counts, min(kept, most)))
    is_open = scene.view.pruning is not None
    parts.append(button("Prune…", {"type": "toggle_pruning"}, **aria(expanded=is_open)))
    parts.append(html.Span("Drop and Combine stand beside each finding.", className="grow quiet"))
    if scene.baseline or scene.method.name in SHRINKING:
        parts.append(button("Clear all", {"type": "clear_remedies"}))
    changes = _changed_features(study)
    return [row(*parts), row(*changes, hidden=not changes), *pruning_panel(study)]


def _switch(label: str, on: bool, use: Action, remove: Action) -> Component:
    return button(label, remove if on else use, label, **aria(pressed=on))


def _changed_features(study: Study) -> list[Component]:
    """How the features differ from before the first remedy."""
    if (baseline := study.scene.baseline) is None:
        return []
    before = baseline.model.features or ()
    now = study.plan.features
    combined = dict(study.model.combined)
    members = {member for group in combined.values() for member in group}
    changes = {name: "Dropped" for name in before if name not in (*now, *members)}
    changes |= {
        name: "Combined:" if name in combined else "Added" for name in now if name not in before
    }
    buttons = []
    for (name, change), label in zip(changes.items(), distinct_labels(changes, 44), strict=True):
        kind = "toggle_feature" if change == "Added" else "put_back"
        text = f"{change} {label}"
        props = {"className": "chip", "title": "Take this back", **aria(label=f"Take back: {text}")}
        buttons.append(button(f"{text} ×", {"type": kind, "column": name}, "remedies", **props))
    return buttons
