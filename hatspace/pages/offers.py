"""The buttons beside a finding."""

from dataclasses import dataclass
from typing import Any

from hatspace.diagnosis.charts import pair_of
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.report import Report
from hatspace.scenes.remedies import can_combine
from hatspace.scenes.study import Study
from hatspace.wording import shortened


@dataclass(frozen=True)
class Offer:
    label: str
    action: dict[str, Any]
    """For `apply`. After `set_pair` the page goes to Explore."""
    hint: str = ""


def offers(study: Study, report: Report, finding: Finding) -> list[Offer]:
    terms = report.plan.terms
    pair = [report.plan.names[term] for term in pair_of(report, finding)]
    found = [Offer("See in 3D", {"type": "set_pair", "terms": pair})]
    if finding.lead is not None and (lead := terms[finding.lead].column):
        found.append(Offer(f"Drop {shortened(lead, 18)}", {"type": "drop", "columns": [lead]}))
    members = list(dict.fromkeys(filter(None, (terms[at].column for at in finding.terms))))
    # Averaging suits columns that measure one thing, which an exact sum's parts do not.
    combinable = not finding.exact and all(can_combine(study, name) for name in members)
    if combinable and len(members) > 1:
        hint = "Replace them by the mean of their z-scores"
        found.append(Offer("Combine", {"type": "combine", "columns": members}, hint))
    return found
