"""The report's tables as text, written once for the terminal and for HTML."""

from dataclasses import dataclass, field

import numpy as np

from geometry.inference import CONFIDENCE, Estimates, worst_inflation
from geometry.problem import Problem
from hatspace.diagnosis.checklist import INDEX_ALARM
from hatspace.diagnosis.findings import CrossTable, blamed_terms
from hatspace.diagnosis.record import Record
from hatspace.wording import counted, listed, number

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


def listings(report: Record) -> dict[str, Listing]:
    """By name, in the order in which they are shown. Some may have no rows."""
    return {
        "checklist": _checklist(report),
        "coefficients": _coefficients(report) if report.has_target else _inflations(report),
        "tests": _tests(report),
        "indices": _indices(report),
        "rows": notable_rows_listing(report),
    }


def coefficient_text(value: float, digits: int = 4) -> str:
    """NaN stands for a coefficient that is not determined."""
    return UNDETERMINED if np.isnan(value) else number(value, digits)


def notable_rows_listing(report: Record) -> Listing:
    usual = number(report.problem.rank / report.problem.design.samples, 2)
    meaning = f"Leverage is the diagonal of P, and averages {usual} here."
    if (effects := report.plan.selection.effects) and not effects.has_exact_leverages:
        meaning = "These are lower bounds, which count only the absorbed factor with most levels."
    headings = ["data row", "leverage", "Cook's distance", ""]
    rows = [
        [f"{r.row:,}", number(r.leverage, 3), number(r.cooks_distance, 3), r.remark]
        for r in report.rows
    ]
    if not report.has_target:
        for cells in (headings, *rows):
            del cells[2]
    return Listing(
        "Rows that weigh most",
        headings,
        rows,
        range(len(headings) - 1),
        f"{meaning} Data rows count from 1.",
    )


def _tests(report: Record) -> Listing:
    rows = [
        [found.hypothesis, found.statistic, found.sum.figures if found.sum else ""]
        for found in report.tests
    ]
    headings = ["hypothesis", "test", "estimate ± standard error"]
    caption = "A bare name or sum is tested against 0. An estimate has all terms on the left."
    return Listing("Tests", headings, rows, range(2, 3), caption)


def _checklist(report: Record) -> Listing:
    marks = {True: "✓", False: "✗", None: ""}
    rows = [[marks[item.fine], item.label, item.value, item.remark] for item in report.checklist]
    failed = {at for at, item in enumerate(report.checklist) if item.fine is False}
    return Listing("Checklist", ["", "check", "found", ""], rows, flagged=failed)


def cross_listing(table: CrossTable) -> Listing:
    pairs = zip(table.labels, table.counts, strict=True)
    rows = [[label, *(f"{count:,}" for count in counts)] for label, counts in pairs]
    return Listing("Rows by level", table.headings, rows, range(1, len(table.headings)))


def estimate_cells(problem: Problem, estimates: Estimates) -> list[list[str]]:
    """For each term, its coefficient, standard error and interval. Rounding dust shows as 0."""
    values = problem.without_dust(estimates.coefficients)
    noise = 0.0 if problem.fits_exactly else 1.0
    cells = []
    for value, error, margin in zip(
        values, noise * estimates.standard_errors, noise * estimates.margins, strict=True
    ):
        # Enough digits to tell the ends of the interval apart.
        digits = (
            int(np.clip(np.log10(abs(value) / margin) + 2, 4, 12)) if margin > 0 and value else 4
        )
        ends = (number(value + sign * margin, digits) for sign in (-1, 1))
        interval = "—" if np.isnan(margin) else " to ".join(ends)
        cells.append([coefficient_text(value, digits), number(error, 3), interval])
    return cells


def _coefficients(report: Record) -> Listing:
    plan = report.plan
    blamed = blamed_terms(report.findings)
    rows = []
    flagged = set()
    for at, cells in enumerate(estimate_cells(report.problem, report.estimates)):
        term = plan.terms[at]
        name = plan.names[at]
        feature = term.column or ""
        if feature and plan.has_levels(feature) and len(plan.places[feature]) > 1:
            if at == plan.places[feature][0]:
                rows.append(_factor_row(report, feature))
            inflation = ""
        else:
            inflation = _inflation_text(report.estimates.inflation[at]) if feature else ""
        if at in blamed:
            flagged.add(len(rows))
        rows.append([name, *cells, inflation])
    centring = "centred" if plan.model.spans_constant else "uncentred, as there is no intercept"
    caption = [f"R² = {number(report.r_squared, 6)}. R² and VIFs are {centring}."]
    if plan.model.absorbed:
        caption.append("Both count the absorbed factors in.")
    if any(len(terms) > 1 and plan.has_levels(name) for name, terms in plan.places.items()):
        caption.append(
            "A factor's adjusted VIF is GVIF^(1/(2·df)), to be set beside the square root of a VIF."
        )
    if plan.levels:
        caption.append("Levels are measured from the one not listed.")
    variance = "of equal variance"
    if plan.model.weights:
        variance = f"with variance in inverse proportion to {plan.model.weights}"
    caption.append(f"Intervals assume independent errors {variance}.")
    return Listing(
        f"Least-squares coefficients for {plan.model.target}",
        ["term", "coefficient", "standard error", f"{CONFIDENCE:.0%} interval", "VIF"],
        rows,
        range(1, 5),
        " ".join(caption),
        flagged,
    )


def _inflations(report: Record) -> Listing:
    """In place of the coefficients, where there is no target."""
    blamed = {name for found in report.findings for name in found.features}
    rows = []
    for name, terms in report.plan.places.items():
        worst = worst_inflation(report.problem, report.estimates, terms)
        figures = map(_inflation_text, (worst, report.adjusted_vif[name]))
        rows.append([name, f"{len(terms):,}", *figures])
    centring = "centred" if report.problem.has_intercept else "uncentred, as there is no intercept"
    return Listing(
        "Variance inflation",
        ["feature", "terms", "VIF", "adjusted VIF"],
        rows,
        range(1, 4),
        f"VIFs are {centring}. That of several terms is their worst contrast's. "
        "The adjusted VIF is GVIF^(1/(2·df)), which is the VIF's square root for one term.",
        {at for at, row in enumerate(rows) if row[0] in blamed},
    )


def _factor_row(report: Record, name: str) -> list[str]:
    size = counted(len(report.plan.places[name]), "term")
    if name in report.plan.levels:
        size = counted(len(report.plan.levels[name]), "level")
    label = f"{name} ({size})"
    return [label, "", "", "", f"adjusted {_inflation_text(report.adjusted_vif[name])}"]


def _inflation_text(value: float) -> str:
    return "∞" if np.isnan(value) else number(value, 3)


def _indices(report: Record) -> Listing:
    conditioning = report.conditioning
    rows: list[list[str]] = []
    worst = list(zip(conditioning.indices, conditioning.proportions, strict=True))[::-1]
    for index, shares in worst[:_INDICES_SHOWN]:
        pairs = zip(report.plan.names, shares, strict=True)
        carried = listed(f"{name} ({share:.2f})" for name, share in pairs if share > 0.5)
        if carried or not rows:
            rows.append([number(index, 3), carried or "none"])
    columns = "not centred, intercept included"
    if report.problem.absorbed:
        columns = "here net of the absorbed effects"
    return Listing(
        "Large condition indices",
        ["index", "terms with over half their variance on it"],
        rows,
        range(1),
        f"Belsley's convention: columns at unit length, {columns}. "
        f"Above {INDEX_ALARM:g}, an index ties its terms together, if only through their offsets.",
    )
