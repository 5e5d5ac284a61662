"""A remedy's before and after, in words and figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from geometry.inference import Estimates, worst_inflation
from geometry.overlap import ALARM
from geometry.remedies import linear_estimates
from hatspace.diagnosis.equations import linear_sum
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.rendering import document
from hatspace.diagnosis.rendering.listings import Listing, estimate_cells
from hatspace.elements import tag
from hatspace.models.edits import Edit, in_own_units
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.scene import Method
from hatspace.scenes.study import Study
from hatspace.scenes.validation import FOLDS, held_out_error
from hatspace.wording import counted, listed, number
from solvers.arrays import EPSILON

_NO_CHANGE = 0.005
_DUST = 1e-20


@dataclass(frozen=True)
class Comparison:
    worst_vif: list[float]
    """Before and after, as are the next two."""
    held_out_error: list[float]
    r_squared: list[float | None]
    remarks: list[str]
    formulas: list[str]
    listing: Listing
    first_verdict: str
    treated: list[Finding]
    """What was found at first and is found no longer, which is why the remedy was applied."""

    @property
    def headlines(self) -> list[tuple[str, str, str]]:
        """Without the figures that neither side has."""
        shown = [
            ("Worst VIF", *_both(self.worst_vif, 3)),
            ("Cross-validated error", *_both(self.held_out_error, 4)),
            ("R²", *_both(self.r_squared, 4)),
        ]
        return [line for line in shown if set(line[1:]) != {number(None)}]

    def summary(self) -> list[Element]:
        """The headline figures and the remarks, without the table of terms."""
        changes = (
            tag("p", tag("span", label, class_="quiet"), tag("b", f"{before} → {after}"))
            for label, before, after in self.headlines
        )
        return [
            tag("h3", "Before and after"),
            tag("div", *changes, class_="changes"),
            tag("p", " ".join(self.remarks)),
            *(tag("code", formula) for formula in self.formulas),
        ]

    def described(self) -> list[Element]:
        """The summary, the table of terms, and the findings that the remedy ended."""
        return [
            *self.summary(),
            document.listing(self.listing),
            tag("h3", "Found before the remedy"),
            tag("p", self.first_verdict),
            *(document.finding(replace(found, advice="")) for found in self.treated),
        ]


def diagnosed(study: Study) -> Study:
    """Only ridge and principal components count as remedies. Any other method is least squares."""
    scene = study.scene
    if scene.method.name in SHRINKING or scene.method == Method():
        return study
    return study.of(replace(scene, method=Method()))


def compare(after: Study) -> Comparison | None:
    """Against the model before the first remedy. None if no remedy is in use."""
    scene = after.scene
    model = scene.baseline.model if scene.baseline else after.plan.model
    if model == after.plan.model and scene.method.name not in SHRINKING:
        return None
    return side_by_side(after.of(replace(scene, model=model, method=Method())), after)


def side_by_side(before: Study, after: Study) -> Comparison:
    """Held-out errors are taken on the rows that both models can use."""
    studies = (before, after)
    estimates = [linear_estimates(study.problem, study.fit) for study in studies]
    gaps = before.plan.gaps | after.plan.gaps
    errors = [_without_dust(study, held_out_error(study, gaps)) for study in studies]
    worst = [
        max(found.values(), default=np.nan)
        for found in map(_inflations, studies, estimates, strict=True)
    ]
    fits = [study.problem.r_squared(study.squares) for study in studies]
    formulas = [_formula(edit) for edit in after.sources.combinations]
    first = before.report
    still_found = {(found.kind, found.features) for found in after.report.findings}
    treated = [found for found in first.findings if (found.kind, found.features) not in still_found]
    remarks = [*_costs(before, after), _on_prediction(*errors)]
    if after.plan.model.absorbed:
        remarks.append("The absorbed effects come from all the rows, which flatters both errors.")
    if not first.has_target:
        errors = [np.nan, np.nan]
        remarks = []
    if first.verdict.level == "leak" and after.report.verdict.level != "leak":
        remarks.append("The figures before were flattered by the leak.")
    centred = after.problem.has_intercept
    if centred and worst[1] >= ALARM and after.report.verdict.level == "clean":
        remarks.append("The high VIFs that remain come of powers or products, and do no harm.")
    listing = _listing(studies, estimates)
    headline = first.verdict.headline
    return Comparison(worst, errors, fits, remarks, formulas, listing, headline, treated)


def _both(figures: Sequence[float | None], digits: int) -> tuple[str, str]:
    return number(figures[0], digits), number(figures[1], digits)


def _without_dust(study: Study, error: float) -> float:
    size = np.linalg.norm(study.problem.y) / np.sqrt(study.problem.design.samples)
    return 0.0 if error <= 64 * EPSILON * size else error


def _formula(edit: Edit) -> str:
    """Weights are rounded first, and the constant then follows, so that offsets cancel."""
    *members, constant = edit.weights
    short = replace(edit, weights=(*(float(f"{weight:.6g}") for weight in members), constant))
    parts = [(weight if name else round(weight, 6), name) for weight, name in in_own_units(short)]
    return f"{edit.column} = {linear_sum(parts)}"


def _inflations(study: Study, estimates: Estimates) -> dict[int, float]:
    """By term. A factor has one, at its first level: that of its worst contrast."""
    found = {}
    for name, terms in study.plan.places.items():
        for group in [terms] if study.plan.has_levels(name) else [[term] for term in terms]:
            found[group[0]] = worst_inflation(study.problem, estimates, group)
    return found


def _costs(before: Study, after: Study) -> list[str]:
    remarks = []
    old = before.plan.model
    new = after.plan.model
    if regained := max(after.problem.design.samples - before.problem.design.samples, 0):
        remarks.append(f"The fit has {counted(regained, 'more row')}, which gaps had kept out.")
    removed = [name for name in before.plan.places if name not in after.plan.features]
    added = [name for name in after.plan.features if name not in before.plan.features]
    terms = [term for name in removed for term in before.plan.places[name]]
    if terms and before.problem.loss_without(terms) > _DUST * before.problem.total_squares:
        remarks.append(
            "The columns that remain now stand in for those removed: steadier, but biased if "
            "those had effects of their own."
        )
    elif terms:
        alone = not (regained or added or after.scene.method.name in SHRINKING)
        same = ", so the fit is exactly the same" if alone and old.degrees == new.degrees else ""
        remarks.append(f"What was removed added nothing{same}.")
    if joined := [name for name in added if name not in dict(new.combined)]:
        remarks.append(f"The model has also gained {listed(joined)}.")
    if old.scaling != new.scaling:
        remarks.append(
            "Rescaling changes the units of the coefficients, not the fit. It cures no overlap"
            + (", though it lowers the VIFs of powers." if new.degrees else ".")
        )
    method = after.scene.method
    most = after.problem.span.rank - after.problem.has_intercept
    if method.name == "pcr" and (method.components or 0) >= most:
        remarks.append("Every principal component is kept, so this is least squares.")
    elif method.name in SHRINKING:
        remarks.append(
            f"{after.fit.note} This buys steadiness with bias, which standard errors do not show."
        )
    return remarks


def _on_prediction(before: float, after: float) -> str:
    if np.isnan(before + after):
        return "There are too few rows to hold any out."
    if abs(after - before) <= _NO_CHANGE * before:
        return "Predictions are as good as before."
    if not before:
        return "Predictions are no longer exact."
    way = "rise" if after > before else "fall"
    return f"Errors on held-out rows {way} by {abs(after / before - 1):.1%}."


def _listing(studies: tuple[Study, Study], estimates: list[Estimates]) -> Listing:
    before, after = map(_cells_by_term, studies, estimates, strict=True)
    columns = ["standard error", "VIF"]
    blank = ["", "", ""]
    return Listing(
        "Before and after, by term",
        ["term", "before", *columns, "after", *columns],
        [[name, *before.get(name, blank), *after.get(name, blank)] for name in before | after],
        range(1, 7),
        f"The error is the root mean square on held-out rows, over {FOLDS} folds of the rows that "
        "both models can use. Scales, combining weights and an automatic λ come from the training "
        "rows alone. A factor's VIF is that of its worst contrast.",
    )


def _cells_by_term(study: Study, estimates: Estimates) -> dict[str, list[str]]:
    inflation = {at: number(value, 3) for at, value in _inflations(study, estimates).items()}
    cells = enumerate(estimate_cells(study.problem, estimates))
    return {study.plan.names[at]: [*row[:2], inflation.get(at, "")] for at, row in cells}
