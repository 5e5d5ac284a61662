"""The controls that the chosen method has, under the readouts."""

import math
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from dash.development.base_component import Component

from geometry.region import MOST_REFITS
from hatspace.elements import tag
from hatspace.pages import controls
from hatspace.pages.components import Markup
from hatspace.scenes.methods import ITERATIVE, method_options
from hatspace.scenes.study import Study
from hatspace.wording import number


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    action: dict[str, Any]
    value: float
    span: tuple[Any, ...]
    """The least, the most and the step."""

    @property
    def label_id(self) -> str:
        return f"{self.name}-label"

    @property
    def caption(self) -> Element:
        return tag("span", self.label)


def fit_options(study: Study, in_lesson: bool = False) -> list[Component]:
    options = [
        controls.slider(
            Markup(each.caption, id=each.label_id),
            controls.control_id("slider", each.action),
            each.value,
            each.span,
        )
        for each in sliders(study)
    ]
    if study.inference == "compare" and not in_lesson:
        options.append(_tested(study))
    if study.region is not None:
        label = "Clear" if study.scene.view.refits == MOST_REFITS else "Shake"
        hint = "Refit with fresh noise"
        options.append(controls.row(controls.button(label, {"type": "shake"}, title=hint)))
    method = study.scene.method
    if method.name in ITERATIVE and not in_lesson:
        action = {"type": "toggle", "name": "standardise"}
        options.append(controls.checkbox("Standardise", action, method.standardise))
    return options


def _tested(study: Study) -> Component:
    features = [(name, study.labels[name]) for name in study.plan.features]
    chooser = controls.choice(
        "Features to test", {"type": "compare_models"}, features, [*study.tested], multi=True
    )
    return controls.row("Test", chooser, className="tested")


def sliders(study: Study) -> list[Slider]:
    """The method's own options, or else one that closes the angle between two columns."""
    method = study.scene.method
    problem = study.problem

    def option(name: str, label: str, value: float, *span: float) -> Slider:
        return Slider(name, label, {"type": "set_option", "name": name}, value, span)

    if method.name == "ridge":
        penalty = method_options(problem, method)["penalty"]
        middle = round(math.log10(problem.design.samples))
        label = f"λ = {number(penalty, 2)}"
        action = {"type": "set_penalty_power"}
        power = math.log10(penalty or 1e-12)
        return [Slider("penalty", label, action, power, (middle - 5, middle + 2, 0.05))]
    if method.name == "pcr":
        most = problem.span.rank - problem.has_intercept
        kept = min(max(most - 1, 1) if method.components is None else method.components, most)
        return [option("components", f"Keep {kept} of {most}", kept, 0, most, 1)]
    if method.name in ITERATIVE:
        steps = option("steps", f"Steps {method.steps}", method.steps, 0, 200, 1)
        rate = option("rate", f"Rate {method.rate:g}", method.rate, 0.05, 2.3, 0.05)
        return [steps] if method.name == "cd" else [steps, rate]
    angle = study.column_angle
    if (
        angle is None
        or study.inference == "compare"
        or all(map(study.why_locked, study.frame.drawn[:2]))
    ):
        return []
    power = math.log10(max(angle, 1e-9))
    # Under a degree the ellipse is a line, while rounding starts to show only far below that.
    least = min(power, 0) if study.inference == "region" else -7
    return [Slider("gap", "Close the angle", {"type": "set_gap"}, power, (least, 2, "any"))]
