"""The verdict, the checklist, and overlap that only looks like a problem."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from geometry.conditioning import Conditioning
from geometry.overlap import ALARM, CHANCE, MOST_GROUPS
from geometry.problem import Problem
from hatspace.diagnosis.findings import Finding, blamed_terms
from hatspace.models.plan import Plan
from hatspace.wording import counted, listed, number
from solvers.arrays import Array, Indices

INDEX_ALARM = 30.0
THRESHOLDS = (
    f"Overlap is reported from a VIF of {ALARM:g}, if unrelated columns would reach it less than "
    f"once in {1 / CHANCE:,.0f} tables of this size. The {MOST_GROUPS} worst groups are shown. "
    "Exact means to 13 digits."
)
_SAFE_FOR_PREDICTION = "This hurts the coefficients, but not predictions for rows like these."


@dataclass(frozen=True)
class Verdict:
    level: Literal["clean", "overlap", "exact", "few rows"]
    headline: str
    detail: str


class Item(NamedTuple):
    label: str
    value: str
    fine: bool | None
    """None where the figure is no test."""
    remark: str


def give_verdict(
    problem: Problem, plan: Plan, findings: list[Finding], inflation: Array
) -> Verdict:
    def blamed(group: list[Finding]) -> str:
        terms = (plan.terms[at] for finding in group for at in finding.terms)
        return listed(dict.fromkeys(term.column for term in terms if term.column), most=6)

    design, exact = problem.design, [finding for finding in findings if finding.exact]
    if problem.spare_rows < 1:
        headline = f"Too few rows: {design.samples:,} for {counted(design.count, 'term')}."
        return Verdict(
            "few rows", headline, "The fit passes through every row, so it proves nothing."
        )
    if exact:
        lost, near = design.count - problem.span.rank, findings[len(exact) :]
        unknown = counted(int((~problem.span.determined).sum()), "coefficient")
        return Verdict(
            "exact",
            f"{counted(lost, 'column')} add{'s' * (lost == 1)} nothing: look at {blamed(exact)}.",
            f"The data cannot determine {unknown}. "
            + (f"There is heavy overlap too, in {blamed(near)}. " if near else "")
            + _SAFE_FOR_PREDICTION,
        )
    if findings:
        worst = number(findings[0].inflation ** 0.5, 2)
        return Verdict(
            "overlap",
            f"Heavy overlap in {blamed(findings)}.",
            f"Standard errors are up to {worst} times as large as they would be without it, "
            f"so signs can flip. {_SAFE_FOR_PREDICTION}",
        )
    by_luck = (design.samples - 1) / problem.spare_rows
    if by_luck > 2 and (inflation >= ALARM).any():
        return Verdict(
            "few rows",
            "No column is to blame, but rows are few.",
            f"With {design.samples} rows for {design.count} terms, unrelated columns reach a VIF "
            f"of about {number(by_luck, 2)} by luck. More rows or fewer columns would help.",
        )
    return Verdict(
        "clean", "Nothing to fix.", "No column comes close to following from the others."
    )


def false_alarms(
    plan: Plan,
    findings: list[Finding],
    families: Indices,
    inflation: Array,
    conditioning: Conditioning,
) -> list[str]:
    """Why other tools' figures may look alarming where nothing is wrong."""
    remarks, blamed = [], blamed_terms(findings)
    for family in np.flatnonzero(np.bincount(families) > 1):
        members = np.flatnonzero(families == family)
        if (
            (inflation[members] >= ALARM).any()
            and plan.terms[family].is_number
            and blamed.isdisjoint(members)
        ):
            remarks.append(
                f"{listed(plan.names[at] for at in members)} have high VIFs only because they are "
                "powers of one column. The curve is well determined, and centring before taking "
                "powers lowers the VIFs without changing it."
            )
    scaled, centred = conditioning.indices[-1], conditioning.centred_indices.max(initial=1)
    if plan.model.intercept and INDEX_ALARM < scaled < np.inf and scaled > 5 * centred:
        remarks.append(
            f"Offsets raise the condition index from {number(centred, 3)} to {number(scaled, 3)}: "
            "a column far from zero resembles the intercept. Centring removes that part."
        )
    if np.inf > conditioning.raw > INDEX_ALARM * scaled:
        remarks.append(
            f"Units raise the condition number from {number(scaled, 3)} to "
            f"{number(conditioning.raw, 3)}. That part is no overlap, and rescaling removes it."
        )
    return remarks


def checklist(problem: Problem, conditioning: Conditioning) -> list[Item]:
    rows, count, rank = problem.design.samples, problem.design.count, problem.span.rank
    standardised, exponent = (
        conditioning.centred_indices.max(initial=1),
        conditioning.log_determinant,
    )
    determinant = "0" if rank < count else f"{10 ** (exponent % 1):.1f}e{number(exponent // 1, 9)}"
    return [
        Item(
            "Shapes",
            f"X is {rows:,} × {count}, y is {rows:,} × 1",
            rows > count,
            "There must be more rows than terms.",
        ),
        Item(
            "Intercept",
            "present" if problem.has_intercept else "absent",
            problem.has_intercept or None,
            "Without one, the fit is forced through the origin and R² is uncentred.",
        ),
        Item(
            "Rank", f"{rank} of {count}", rank == count, "Each lost rank is one exact dependency."
        ),
        Item(
            "Condition number, as given",
            number(conditioning.raw, 3),
            None,
            "It mixes overlap with units and offsets.",
        ),
        Item(
            "Condition number, standardised",
            number(standardised, 3),
            bool(standardised <= INDEX_ALARM),
            f"Overlap alone. Above {INDEX_ALARM:g} is severe.",
        ),
        Item(
            "det(XᵀX)",
            determinant,
            None,
            "It misleads: metres to millimetres in one column multiplies it by a million.",
        ),
    ]
