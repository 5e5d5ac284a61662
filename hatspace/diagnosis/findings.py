"""Names what the geometry found: which columns are to blame, and in what way."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from geometry.overlap import (
    ALARM,
    Overlap,
    find_overlaps,
    power_families,
    without_needless_constant,
)
from geometry.problem import Problem
from geometry.relations import shortest_relations
from hatspace.diagnosis.equations import exact_equation, natural_lead, solved_for
from hatspace.models.plan import Plan
from hatspace.tables.batch import Batch
from hatspace.wording import listed, number, percent
from solvers.arrays import Array, Indices, column_lengths

Kind = Literal["zero", "constant", "duplicate", "dummy trap", "exact", "wide", "rounding", "near"]

TITLES: dict[Kind, str] = {
    "zero": "Zero column",
    "constant": "Constant column",
    "duplicate": "Duplicate",
    "dummy trap": "Dummy trap",
    "exact": "Exact dependency",
    "wide": "More columns than rows",
    "rounding": "Exact up to the file's rounding",
    "near": "Near dependency",
}
_EXPLANATIONS: dict[Kind, str] = {
    "zero": "It is zero in every row, so it can have no coefficient.",
    "constant": "It never varies, so it cannot be told from the intercept.",
    "duplicate": "They hold the same values, so any split of their joint effect fits alike.",
    "dummy trap": "A full set of dummies adds up to the intercept. Drop one as the base level.",
    "exact": "This holds in every row, so these coefficients can trade off without limit.",
    "wide": "So few rows fit perfectly in many ways. Add rows, drop columns or use ridge.",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    terms: tuple[int, ...]
    lead: int | None
    """The term that the others imply, and so the first to drop."""
    equation: str
    explanation: str
    inflation: float = np.inf

    @property
    def exact(self) -> bool:
        return self.kind not in ("rounding", "near")

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def term_families(plan: Plan, head: Batch, inflation: Array) -> Indices:
    """Terms of one feature share a number, and so do columns that are powers of one another."""
    columns = [term.column for term in plan.terms]
    families = np.array([columns.index(column) for column in columns])
    suspects = [
        at for at, term in enumerate(plan.terms) if term.is_number and term.power == 1
        if not inflation[at] < ALARM
    ]  # fmt: skip
    if len(suspects) > 1:
        sample = np.column_stack([head.numbers(plan.terms[at].name) for at in suspects])
        for at, root in zip(suspects, power_families(sample), strict=True):
            families[families == at] = suspects[root]
    return families


def blamed_terms(findings: Iterable[Finding]) -> set[int]:
    return {term for finding in findings for term in finding.terms}


def find_dependencies(
    problem: Problem, plan: Plan, head: Batch, families: Indices
) -> list[Finding]:
    """Worst first."""
    design, relations = problem.design, shortest_relations(problem.span.relations)
    findings = []
    if problem.span.rank == design.samples < design.count:
        # Any rank + 1 columns are related then, which says nothing about them.
        relations = [
            weights for weights in relations if np.count_nonzero(weights) <= design.samples
        ]
        involved = tuple(np.flatnonzero(~problem.span.determined).tolist())
        shape = f"{design.count} terms > {design.samples} rows"
        findings.append(Finding("wide", involved, None, shape, _EXPLANATIONS["wide"]))
    findings += [_exact(problem, plan, weights) for weights in relations]
    return findings + [
        _near(problem, plan, head, near) for near in find_overlaps(problem, families)
    ]


def _exact(problem: Problem, plan: Plan, weights: Array) -> Finding:
    intercept = problem.design.coding.intercept
    terms, lead = np.flatnonzero(weights), natural_lead(weights, intercept)
    features = terms[terms != intercept]
    ratios = weights[features] / weights[lead]
    has_constant = len(features) < len(terms)
    kind: Kind = "exact"
    if len(features) == 1:
        kind = "constant" if has_constant else "zero"
    elif len(terms) == 2 and np.allclose(ratios.sum(), 0, atol=1e-12):
        kind = "duplicate"
    elif has_constant and np.allclose([*ratios, -weights[0] / weights[lead]], 1):
        columns = problem.design.terms()[:, features]
        if np.allclose(column_lengths(columns) ** 2, problem.ones @ columns):  # Only 0 and 1.
            kind = "dummy trap"
    equation = exact_equation(weights, plan.names, intercept)
    return Finding(kind, tuple(terms.tolist()), lead, equation, _EXPLANATIONS[kind])


def _near(problem: Problem, plan: Plan, head: Batch, overlap: Overlap) -> Finding:
    intercept, lead = problem.design.coding.intercept, overlap.lead
    members = [int(term) for term in np.flatnonzero(overlap.weights) if term != intercept]
    steps = [
        _rounding_step(head.numbers(term.name)) if term.is_number and term.power == 1 else 0.0
        for term in (plan.terms[at] for at in members)
    ]
    # Rounding to a step leaves a uniform error, whose standard deviation is step / √12.
    from_rounding = np.linalg.norm(overlap.weights[members] * steps) / np.sqrt(12)
    if overlap.inflation > 100 * ALARM and overlap.miss <= 1.5 * from_rounding:
        overlap = without_needless_constant(problem, overlap)
        equation = solved_for(lead, overlap.weights, plan.names, intercept, 5)
        explanation = (
            f"It misses by only {number(overlap.miss, 2)}, which is what rounding to the file's "
            "digits leaves. These coefficients are fitted to that rounding."
        )
        return Finding("rounding", (*members,), lead, equation, explanation, overlap.inflation)
    others = [plan.names[term] for term in members if term != lead]
    explanation = (
        f"{listed(others, 5)} explain{'s' * (len(others) == 1)} "
        f"{percent(1 - 1 / overlap.inflation)} of {plan.names[lead]}, to within about "
        f"{number(overlap.miss, 2)}. That makes its standard error "
        f"{number(overlap.inflation**0.5, 2)} times as large."
    )
    equation = solved_for(lead, overlap.weights, plan.names, intercept, 4)
    return Finding("near", (*members,), lead, equation, explanation, overlap.inflation)


def _rounding_step(values: Array) -> float:
    """The typical size of the last written digit, for fixed decimals or significant figures."""
    values = values[np.isfinite(values) & (values != 0)][:100]
    if not len(values):
        return 0.0
    written = [Decimal(repr(value)).normalize() for value in values.tolist()]
    figures = max(len(value.as_tuple().digits) for value in written)
    last = min(value.adjusted() + 1 - len(value.as_tuple().digits) for value in written)
    steps = 10.0 ** np.maximum(last, [value.adjusted() + 1 - figures for value in written])
    if np.abs(values).max() < 1e38 and (values == values.astype(np.float32)).all():
        steps = np.maximum(steps, np.spacing(np.abs(values).astype(np.float32)))
    step = float(np.sqrt(np.mean(steps**2)))
    return step if step < values.std() / 5 else 0.0  # Flags and small counts are exact.
