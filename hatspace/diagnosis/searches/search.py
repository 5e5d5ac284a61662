"""Every finding about a model, worst first."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from geometry.columns import TARGET, Bases
from geometry.redundancy import independent_parts
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import reconciled
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.searches.absorbed import mostly_swallowed, net_of_effects, whole_inflations
from hatspace.diagnosis.searches.exact import ExactSearch, wide_finding
from hatspace.diagnosis.searches.leaks import as_leak, find_leak
from hatspace.diagnosis.searches.near import NearSearch
from hatspace.diagnosis.searches.rules import BrokenRule, find_broken_rules, rule_finding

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
    """Exact dependencies first, then leaks and broken rules, then overlap among what is left."""
    if rows := too_few_rows(case):
        return Diagnosis(_in_few_rows(case, rows), rows)
    exact = ExactSearch(case)
    exact.find_all()
    exact.findings.sort(key=lambda found: found.terms[::-1])
    independent = exact.independent
    leaks, rules = _leaks_and_rules(case, independent)
    near = NearSearch(case, independent, exact.dropped, [name for it in leaks for name in it.drops])
    described = (found.features for found in exact.findings if found.kind in ("spectrum", "wide"))
    near.find_all(rules, set().union(*described))
    findings = reconciled(case, leaks + exact.findings + near.findings)
    if case.problem.absorbed:
        return _with_absorbed(case, findings, near)
    return Diagnosis(findings, None, near.inflation, near.true_inflation, near.unfinished)


def _with_absorbed(case: Case, findings: list[Finding], near: NearSearch) -> Diagnosis:
    """The searches saw what the absorbed factors left. A VIF counts what they took as well."""
    as_given = whole_inflations(case, near.independent, apart=False)
    judged = whole_inflations(case, near.judged, apart=True)
    return Diagnosis(
        [*(net_of_effects(case, it) for it in findings), *mostly_swallowed(case, judged, findings)],
        None,
        {name: in_all for name, (_, in_all) in as_given.items()},
        {name: in_all for name, (_, in_all) in judged.items()},
        near.unfinished,
    )


def _leaks_and_rules(case: Case, independent: Bases) -> tuple[list[Finding], list[BrokenRule]]:
    """Leaks are sought until the features that remain have none. The rules are among features."""
    leaks: list[Finding] = []
    gone: set[str] = set()
    remaining = independent
    while True:
        leak = find_leak(case, remaining, gone)
        if leak is None:
            rules = find_broken_rules(case, [*_single_terms(case, remaining), TARGET])
            broken = next((rule for rule in rules if rule.formula.regressand == TARGET), None)
            if broken is None:
                break
            leak = as_leak(case, rule_finding(case, broken))
        leaks.append(leak)
        gone.update(leak.drops)
        remaining = independent_parts({n: case.bases[n] for n in case.features if n not in gone})
    if leaks:
        rules = find_broken_rules(case, _single_terms(case, independent))
    return leaks, rules


def _single_terms(case: Case, features: Iterable[str]) -> list[int]:
    return case.terms_of(filter(case.is_single, features))


def too_few_rows(case: Case) -> int | None:
    """The distinct rows, if the terms can fit that many whatever they hold."""
    rank = case.problem.span.rank
    count = len(case.plan.terms)
    if case.distinct_rows <= case.problem.rank:
        return case.distinct_rows
    if rank == count or not rank:
        return None
    if case.feature_rows <= rank:
        return case.feature_rows
    # The rows of any factor repeat, but only a few do if they are nearly as many as the terms.
    if rank > 0.8 * case.distinct_rows and len(case.features) > 3:
        return rank if case.rows.distinct(case.plan.terms, rank + 1) == rank else None
    return None


def _in_few_rows(case: Case, rows: int) -> list[Finding]:
    """Any rank + 1 columns are related then, which says nothing about them. Pairs still do."""
    if not case.undetermined or case.problem.absorbed:
        return []
    wide = wide_finding(case, case.undetermined, rows)
    if rows < _FEWEST_TO_COMPARE:
        return [wide]
    exact = ExactSearch(case)
    exact.find_copies(wide=True)
    leaks: list[Finding] = []
    while leak := find_leak(case, {}, [name for found in leaks for name in found.drops]):
        leaks.append(leak)
    return [wide, *leaks, *exact.findings]
