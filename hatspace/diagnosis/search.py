"""Every finding about a model, worst first."""

from dataclasses import dataclass, field

import numpy as np

from geometry.columns import TARGET
from geometry.relations import parallel_sets
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.exact import ExactSearch
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.leaks import as_leak, find_leak
from hatspace.diagnosis.near import NearSearch
from hatspace.diagnosis.rules import find_broken_rules, rule_finding
from hatspace.wording import counted

_FEWEST_TO_COMPARE = 4
"""In fewer distinct rows than this, two columns are in line too easily."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    findings: list[Finding]
    too_few_rows: int | None = None
    """The distinct rows, if the terms can fit that many whatever they hold."""
    inflation: dict[str, float] = field(default_factory=dict)
    """By feature, of its worst contrast, once the exact dependencies are gone."""
    true_inflation: dict[str, float] = field(default_factory=dict)
    """The same, less what comes of products and powers."""
    unfinished: bool = False
    """There are more near dependencies than are shown."""


def diagnose(case: Case) -> Diagnosis:
    if rows := _too_few_rows(case):
        return Diagnosis(_in_few_rows(case, rows), rows)
    exact = ExactSearch(case)
    exact.find_all()
    exact.findings.sort(key=lambda found: found.terms[::-1])
    independent = exact.independent
    leak = find_leak(case, independent)
    leaks = [leak] if leak else []

    terms = case.terms_of(filter(case.is_single, independent))
    rules = find_broken_rules(case, terms if leak else [*terms, TARGET])
    leaks += [as_leak(case, rule_finding(case, r)) for r in rules if r.formula.lead == TARGET]
    near = NearSearch(case, independent, exact.dropped, [name for it in leaks for name in it.drops])
    spectra = (found.features for found in exact.findings if found.kind == "spectrum")
    near.find_all([rule for rule in rules if rule.formula.lead != TARGET], set().union(*spectra))
    findings = leaks + exact.findings + near.findings
    return Diagnosis(findings, None, near.inflation, near.true_inflation, near.unfinished)


def _too_few_rows(case: Case) -> int | None:
    rank, count = case.problem.span.rank, len(case.plan.terms)
    if case.distinct_rows <= rank:
        return case.distinct_rows
    if rank == count or not rank:
        return None
    # Rows may repeat in the features and differ in the target. But so do those of any factor,
    # so this counts only if few repeat, or if numeric columns alone outnumber them.
    numbers = [term for term in range(count) if case.terms[term].is_number]
    numbers = list(filter(case.columns.varies, numbers))
    crowded = len(numbers) > rank and len(parallel_sets(case.columns, numbers)) > rank
    if (crowded or rank > 0.8 * case.distinct_rows) and len(case.features) > 3:
        return rank if case.rows.distinct(case.plan.terms, rank + 1) == rank else None
    return None


def _in_few_rows(case: Case, rows: int) -> list[Finding]:
    """Any rank + 1 columns are related then, which says nothing about them. Pairs still do."""
    if not case.undetermined:
        return []
    wide = Finding(
        "wide",
        case.in_table_order(case.undetermined),
        (*np.flatnonzero(~case.problem.span.determined).tolist(),),
        None,
        None,
        f"With {counted(rows, 'distinct row')}, any {rows + 1:,} terms are related, "
        "whatever they measure.",
        True,
        advice="Add rows, choose fewer features, or use ridge or principal components.",
    )
    if rows < _FEWEST_TO_COMPARE:
        return [wide]
    exact = ExactSearch(case)
    exact.find_copies(wide=True)
    leak = find_leak(case, {})
    return [wide, *([leak] if leak else []), *exact.findings]
