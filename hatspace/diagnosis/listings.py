"""The report's tables as text, written once for the terminal and for HTML."""

from dataclasses import dataclass, field

import numpy as np

from geometry.inference import CONFIDENCE
from geometry.overlap import ALARM
from hatspace.diagnosis.findings import blamed_terms
from hatspace.diagnosis.report import Report
from hatspace.diagnosis.verdict import INDEX_ALARM
from hatspace.wording import listed, number

UNDETERMINED = "not determined"
_INDICES_SHOWN = 8


@dataclass(frozen=True)
class Listing:
    title: str
    headings: list[str]
    rows: list[list[str]]
    numeric: range = range(0)
    caption: str = ""
    flagged: set[int] = field(default_factory=set)
    """The rows that deserve a look."""


def listings(report: Report) -> dict[str, Listing]:
    return {
        "checklist": _checklist(report),
        "coefficients": _coefficients(report),
        "indices": _indices(report),
        "rows": notable_rows_listing(report),
    }


def coefficient_text(value: float) -> str:
    return UNDETERMINED if np.isnan(value) else number(value)


def notable_rows_listing(report: Report) -> Listing:
    usual = number(report.problem.span.rank / report.problem.design.samples, 2)
    return Listing(
        "Rows that weigh most",
        ["data row", "leverage", "Cook's distance", ""],
        [
            [f"{r.row:,}", number(r.leverage, 3), number(r.cooks_distance, 3), r.remark]
            for r in report.rows
        ],
        range(3),
        f"Leverage is the diagonal of P, and averages {usual} here. Data rows count from 1.",
    )


def _checklist(report: Report) -> Listing:
    marks = {True: "✓", False: "✗", None: ""}
    rows = [[marks[item.fine], item.label, item.value, item.remark] for item in report.checklist]
    failed = {at for at, item in enumerate(report.checklist) if item.fine is False}
    return Listing("Checklist", ["", "check", "found", ""], rows, flagged=failed)


def _coefficients(report: Report) -> Listing:
    estimates, rows = report.estimates, []
    for at, (term, name) in enumerate(zip(report.plan.terms, report.plan.names, strict=True)):
        value, margin = estimates.coefficients[at], estimates.margins[at]
        interval = (
            "—" if np.isnan(margin) else f"{number(value - margin)} to {number(value + margin)}"
        )
        vif = report.vif.get(name if term.is_number else term.column or "")
        inflation = "" if vif is None else "∞" if np.isnan(vif) else number(vif, 3)
        error = number(estimates.standard_errors[at], 3)
        rows.append([name, coefficient_text(value), error, interval, inflation])
    centring = "centred" if report.problem.has_intercept else "uncentred, as there is no intercept"
    return Listing(
        f"Coefficients for {report.plan.model.target}",
        ["term", "coefficient", "standard error", f"{CONFIDENCE:.0%} interval", "VIF"],
        rows,
        range(1, 5),
        f"R² = {number(report.r_squared, 6)}. R² and VIFs are {centring}. A text column has one "
        "generalized VIF (Fox and Monette), and its levels are measured from the one not listed. "
        "Intervals use Student's t and assume independent errors of equal variance.",
        {at for at, value in enumerate(estimates.inflation) if value >= ALARM}
        | blamed_terms(report.findings),
    )


def _indices(report: Report) -> Listing:
    conditioning, rows = report.conditioning, []
    worst = list(zip(conditioning.indices, conditioning.proportions, strict=True))[::-1]
    for index, shares in worst[:_INDICES_SHOWN]:
        pairs = zip(report.plan.names, shares, strict=True)
        rows.append(
            [
                number(index, 3),
                listed(f"{name} ({share:.2f})" for name, share in pairs if share > 0.5),
            ]
        )
    return Listing(
        "Largest condition indices",
        ["index", "terms with over half their variance on it"],
        rows,
        range(1),
        "Belsley's convention: columns at unit length, not centred, intercept included. "
        f"An index above {INDEX_ALARM:g} that carries two or more terms marks a dependency.",
    )
