"""A remedy's before and after, in words and figures."""

from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from geometry.inference import Estimates
from geometry.remedies import linear_estimates
from hatspace.diagnosis import document
from hatspace.diagnosis.equations import linear_sum
from hatspace.diagnosis.listings import Listing, coefficient_text
from hatspace.elements import tag
from hatspace.models.edits import in_own_units
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.scene import Method
from hatspace.scenes.study import Study
from hatspace.scenes.validation import FOLDS, held_out_error
from hatspace.wording import number

_NO_CHANGE = 0.005


@dataclass(frozen=True)
class Comparison:
    headlines: list[tuple[str, str, str]]
    remarks: list[str]
    formulas: list[str]
    listing: Listing

    def described(self) -> list[Element]:
        changes = (
            tag("p", tag("span", label, class_="quiet"), tag("b", f"{before} → {after}"))
            for label, before, after in self.headlines
        )
        return [
            tag("h3", "Before and after"),
            tag("div", *changes, class_="changes"),
            tag("p", " ".join(self.remarks)),
            *(tag("code", formula) for formula in self.formulas),
            document.listing(self.listing),
        ]


def diagnosed(study: Study) -> Study:
    """Only ridge and principal components count as remedies. Any other method is least squares."""
    scene = study.scene
    return study if scene.method.name in SHRINKING else study.of(replace(scene, method=Method()))


def compare(after: Study) -> Comparison | None:
    scene = after.scene
    model = scene.baseline.model if scene.baseline else after.plan.model
    if model == after.plan.model and scene.method.name not in SHRINKING:
        return None
    before = after.of(replace(scene, model=model, method=Method()))
    studies = (before, after)
    estimates = [linear_estimates(study.problem, study.fit) for study in studies]
    gaps = before.plan.gaps | after.plan.gaps
    errors = [held_out_error(study, gaps) for study in studies]
    worst = [_worst_inflation(*pair) for pair in zip(studies, estimates, strict=True)]
    fits = [study.problem.r_squared(study.squares) for study in studies]
    headlines = [
        ("Worst VIF", number(worst[0], 3), number(worst[1], 3)),
        ("Cross-validated error", number(errors[0]), number(errors[1])),
        ("R²", number(fits[0]), number(fits[1])),
    ]
    formulas = [
        f"{edit.column} = {linear_sum(in_own_units(edit), 5)}"
        for edit in after.sources.combinations
    ]
    remarks = [*_costs(before, after), _on_prediction(*errors)]
    return Comparison(headlines, remarks, formulas, _listing(studies, estimates))


def _worst_inflation(study: Study, estimates: Estimates) -> float:
    features = estimates.inflation[int(study.problem.has_intercept) :]
    return float(np.nan_to_num(features, nan=np.inf).max()) if len(features) else np.nan


def _costs(before: Study, after: Study) -> list[str]:
    remarks, old, new = [], before.plan.model, after.plan.model
    if old.features != new.features:
        same_rows = before.problem.design.samples == after.problem.design.samples
        if same_rows and before.problem.span.rank == after.problem.span.rank:
            remarks.append("What was removed added nothing, so the fit is exactly the same.")
        else:
            remarks.append(
                "The columns that remain now stand in for those removed: steadier, but biased if "
                "those had effects of their own."
            )
    if old.scaling != new.scaling:
        remarks.append(
            "Rescaling changes the units of the coefficients, not the fit. It cures no overlap"
            + (", though it lowers the VIFs of powers." if new.degrees else ".")
        )
    if after.scene.method.name in SHRINKING:
        remarks.append(
            f"{after.fit.note} This buys steadiness with bias, which standard errors do not show."
        )
    return remarks


def _on_prediction(before: float, after: float) -> str:
    if np.isnan(before + after):
        return "There are too few rows to hold any out."
    if abs(after - before) <= _NO_CHANGE * before or not before:
        return "Predictions are as good as before."
    way = "rise" if after > before else "fall"
    return f"Errors on held-out rows {way} by {abs(after / before - 1):.1%}."


def _listing(studies: tuple[Study, Study], estimates: list[Estimates]) -> Listing:
    def cells(study: Study, found: Estimates, name: str) -> list[str]:
        if name not in study.plan.names:
            return ["", "", ""]
        at = study.plan.names.index(name)
        is_feature = study.plan.terms[at].column is not None
        inflation = number(np.nan_to_num(found.inflation[at], nan=np.inf), 3) if is_feature else ""
        return [
            coefficient_text(found.coefficients[at]),
            number(found.standard_errors[at], 3),
            inflation,
        ]

    names = dict.fromkeys(name for study in studies for name in study.plan.names)
    columns = ["standard error", "VIF"]
    return Listing(
        "Before and after, by term",
        ["term", "before", *columns, "after", *columns],
        [
            [name, *cells(studies[0], estimates[0], name), *cells(studies[1], estimates[1], name)]
            for name in names
        ],
        range(1, 7),
        f"The error is the root mean square on held-out rows, over {FOLDS} folds of the rows that "
        "both models can use. Scales, combining weights and an automatic λ come from the training "
        "rows alone.",
    )
