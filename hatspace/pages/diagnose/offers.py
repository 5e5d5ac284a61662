"""The buttons beside a finding."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from geometry.remedies import tuned_components
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.rendering.charts import pair_of
from hatspace.diagnosis.report import Report
from hatspace.scenes.remedies import can_combine
from hatspace.scenes.study import Study
from hatspace.wording import counted, listed, shortened

_ALIKE = 0.8
"""The least correlation between columns that may be averaged."""


@dataclass(frozen=True)
class Offer:
    label: str
    action: dict[str, Any]
    """For `apply`. After `set_pair` the page goes to Explore."""
    hint: str = ""


def offers(study: Study, report: Report, finding: Finding) -> list[Offer]:
    """The 3D picture, and then whichever of Drop, components and Combine suit the finding."""
    pair = [report.plan.names[term] for term in pair_of(report, finding)]
    found = [Offer("See in 3D", {"type": "set_pair", "terms": pair})]
    if drops := finding.drops:
        names = listed(shortened(name, 18) for name in drops)
        label = f"Drop {names if len(drops) < 3 else counted(len(drops), 'feature')}"
        found.append(Offer(label, {"type": "drop", "columns": [*drops]}, finding.advice))
    if finding.kind in ("spectrum", "wide"):
        count = tuned_components(report.problem)
        hint = "That many should predict best, by generalized cross-validation"
        action = {"type": "use_components", "value": count}
        found.append(Offer(f"Use {counted(count, 'principal component')}", action, hint))
    elif _can_average(study, report, finding):
        hint = "Replace them by the mean of their z-scores"
        found.append(Offer("Combine", {"type": "combine", "columns": [*finding.features]}, hint))
    return found


def inference_offers(report: Report, finding: Finding) -> list[Offer]:
    """The pictures on Explore of what a near dependency does to intervals and tests."""
    problem = report.problem
    pair = pair_of(report, finding)
    has_errors = problem.residual_df > 0 and problem.least_squares > 0
    if finding.kind != "near" or not has_errors:
        return []
    test = {"type": "compare_models", "value": [*finding.features]}
    found = [Offer("Draw the test", test, "The F test that all of these are zero, as a triangle")]
    if len(pair) == 2 and problem.span.determined[pair].all():
        region = {"type": "show_region", "terms": [report.plan.names[term] for term in pair]}
        found.insert(0, Offer("Why it hurts", region, "The confidence region of two coefficients"))
    return found


def _can_average(study: Study, report: Report, finding: Finding) -> bool:
    """Averaging suits columns that measure one thing, which a sum's parts do not."""
    if finding.exact or finding.kind == "leak" or len(finding.features) < 2:
        return False
    if not all(can_combine(study, name) for name in finding.features):
        return False
    places = np.array(finding.terms) - report.problem.has_intercept
    alike = np.abs(report.conditioning.correlations[np.ix_(places, places)]).min() >= _ALIKE
    return bool(alike) and set(finding.terms) <= set(report.plain_terms)
