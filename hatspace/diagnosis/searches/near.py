"""Near dependencies, among features from which the exact ones have been taken."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from geometry.chance import CHANCE, overlap_p_value
from geometry.columns import TARGET, Bases, settled
from geometry.formula import Formula
from geometry.overlap import (
    ALARM,
    alarming,
    apart_from,
    cures,
    find_spectra,
    group_around,
)
from geometry.rounding import is_widespread, is_within
from geometry.selection import Dual
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import (
    cheap_drop,
    effect_on_fit,
    helped_by,
    is_costly,
    kept_for_products,
    lost_share,
    products_of,
    times,
)
from hatspace.diagnosis.equations import (
    equation,
    in_readable_units,
    missing_by,
    natural_regressands,
    plainest,
)
from hatspace.diagnosis.findings import Finding, Kind
from hatspace.diagnosis.searches.exact import spectrum_finding
from hatspace.diagnosis.searches.factors import contrast_levels, twin_factors
from hatspace.diagnosis.searches.rules import BrokenRule, rule_finding
from hatspace.wording import listed, percent

MOST_GROUPS = 12
_LONGEST_EQUATION = 12
_MOST_CANDIDATES = 12


@dataclass(eq=False)
class NearSearch:
    """After each finding its drop leaves the search, so that the next says something new."""

    case: Case
    independent: Bases
    free_drops: list[str]
    """Those offered for exact dependencies."""
    leaks: list[str]
    """A drop's cost is reckoned without these, beside which nothing else seems to matter."""
    findings: list[Finding] = field(default_factory=list)
    removed: set[str] = field(default_factory=set)
    dropped: list[str] = field(default_factory=list)
    """Those offered so far. They are safe together, and so is any part of them."""
    unfinished: bool = False
    _duals: dict[Hashable, Dual] = field(default_factory=dict)

    @cached_property
    def judged(self) -> Bases:
        """A product counts only by what it adds to its parents, since centring removes the rest."""
        case = self.case
        bases = dict(self.independent)
        for name in bases.keys() & case.products:
            parents = [case.bases[parent] for parent in sorted(case.ancestors([name]))]
            bases[name] = apart_from(bases[name], parents)
        return bases

    @cached_property
    def inflation(self) -> dict[str, float]:
        """Of each feature's worst contrast, with products taken as they are."""
        return self._dual(self.independent).inflations

    @cached_property
    def true_inflation(self) -> dict[str, float]:
        """The same, with each product as it is `judged`."""
        return self._dual(self.judged).inflations

    def _dual(self, bases: Bases) -> Dual:
        """Factored once for each set of the very same arrays, which the dual keeps alive."""
        key = tuple((name, id(basis)) for name, basis in bases.items())
        if key not in self._duals:
            self._duals[key] = Dual.of(bases)
        return self._duals[key]

    def find_all(self, rules: list[BrokenRule], described: set[str]) -> None:
        """`described` are the features of exact spectra."""
        case = self.case
        self.removed |= described
        for rule in rules:
            found = rule_finding(case, rule)
            names = case.features_of([rule.formula.regressand, *rule.formula.terms])
            found = self._with_drop(found, names[:1] if len(names) > 2 else names)
            rows = "those rows" if len(found.rows) > 1 else "that row"
            self.findings.append(replace(found, advice=f"Check {rows} first. {found.advice}"))
        if max(self.true_inflation.values(), default=1) < ALARM:
            return
        suspects = alarming(self._dual(self.judged), case.feature_df)
        channels = [
            name for name, value in self.true_inflation.items()
            if value >= ALARM and case.is_single(name) and name not in {*case.products, *described}
        ]  # fmt: skip
        for spectrum in find_spectra({name: self.independent[name] for name in channels}):
            if suspects.keys() & spectrum.members:
                worst = max(self.inflation[name] for name in spectrum.members)
                self.findings.append(replace(spectrum_finding(case, spectrum), inflation=worst))
                self.removed.update(spectrum.members)
        self._find_groups(suspects, described)
        self.findings = [found for found in self.findings if not self._is_echo(found)]
        self.findings.sort(key=lambda found: -settled(found.inflation))

    def _is_echo(self, found: Finding) -> bool:
        """A mild overlap that the drop for a worse one already treats."""
        earlier = takewhile(lambda other: other is not found, self.findings)
        treated = any(found.drops == other.drops for other in earlier)
        return found.kind == "near" and found.inflation < ALARM and bool(found.drops) and treated

    def _find_groups(self, suspects: dict[str, str | None], described: set[str]) -> None:
        while True:
            bases = {n: basis for n, basis in self.judged.items() if n not in self.removed}
            regressands = alarming(self._dual(bases), self.case.feature_df)
            if not regressands:
                # What a feature overlapped with may have left the search before its turn came.
                blamed = described.union(*(found.features for found in self.findings))
                regressands = {
                    name: partner for name, partner in suspects.items() if name not in blamed
                }
                bases = self.judged
            self.unfinished = bool(regressands)
            if not regressands or len(self.findings) >= MOST_GROUPS:
                return
            self.findings.append(self._group(bases, *next(iter(regressands.items()))))

    def _group(self, bases: Bases, regressand: str, partner: str | None) -> Finding:
        case = self.case
        dual = self._dual(bases)
        others = [partner] if partner else group_around(dual, regressand, case.feature_df)
        group = self._as_given({regressand, *others})
        within = self._dual(group).inflations
        members = {
            name: bases[name] for name in case.features if name in {regressand, *others} & {*group}
        }
        judged = self._dual(members).inflations
        implied = _implied(case, judged, judged.get(regressand) or max(judged.values()))
        # A product's own figure is mostly its parents' doing, so a plain member tells it better.
        related = case.ancestors(group) | {n for n in group if case.ancestors([n]) & group.keys()}
        plain = {n: value for n, value in within.items() if n not in related and value > ALARM / 3}
        subjects = _implied(case, plain, max(plain.values())) if related and plain else implied
        describe = _in_words if any(map(case.is_factor, group)) else _in_numbers
        free = [name for name in implied if not products_of(case, [name])][:_MOST_CANDIDATES]
        candidates = cures(members, free) if free and len(members) > 1 else implied
        return self._with_drop(_with_doubt(case, describe(case, within, subjects)), candidates)

    def _as_given(self, members: set[str]) -> Bases:
        """A product was judged apart from its parents, so an equation for it may need them."""
        case = self.case
        parents = self.case.ancestors(members)
        group = {
            name: self.independent[name] if name in members else case.bases[name]
            for name in case.features
            if name in members | parents
        }
        if not parents:
            return group
        dual = self._dual(group)
        within = dual.inflations
        regressand = max(group, key=lambda name: (name not in parents, settled(within[name])))
        needed = group_around(dual, regressand, case.feature_df, frozenset(members - parents))
        return {name: group[name] for name in (*needed, regressand)}

    def _with_drop(self, found: Finding, candidates: list[str]) -> Finding:
        """Of the features that the others all but imply, the one whose loss costs least."""
        case = self.case
        if earlier := [n for other in self.findings for n in other.drops if n in found.features]:
            return helped_by(found, earlier[0])
        free = [name for name in candidates if not products_of(case, [name])]
        if not free:
            self.removed.add(candidates[0])
            return kept_for_products(case, found, candidates)
        costs = self._costs(free)
        name = min(free, key=lambda name: (costs.get(name, 0), len(case.plan.places[name])))
        self.removed.add(name)
        if name in self.leaks:
            return replace(found, drops=(name,), advice=f"Dropping the leak takes {name} out.")
        gone = [*self.free_drops, *self.leaks]
        before = lost_share(case, gone)
        after = lost_share(case, [*gone, name])
        effect = self._effect(name, before, after)
        if is_costly(case, [name], before, after, self._overlaps_partly(name)):
            return replace(found, advice=f"No drop is cheap. Without {name}, {effect}.")
        together = [*self.dropped, name]
        in_all = lost_share(case, [*gone, *together]) if self.dropped else after
        if is_costly(case, together, before, in_all, False):
            advice = (
                f"No drop is cheap once {listed(self.dropped, 4)} "
                f"{'have' if len(self.dropped) > 1 else 'has'} gone. "
                f"Without {name} as well, {self._effect(name, before, in_all)}."
            )
            return replace(found, advice=advice)
        self.dropped.append(name)
        advice = f"Drop {name}: {cheap_drop(case, [name], effect)}."
        return replace(found, drops=(name,), advice=advice)

    def _effect(self, name: str, before: float, after: float) -> str:
        effect = effect_on_fit(self.case, after, before)
        if self.leaks or (name in self.case.undetermined and self.case.has_target):
            return f"with the {'leak' if self.leaks else 'exact dependencies'} gone, {effect}"
        return effect

    def _overlaps_partly(self, name: str) -> bool:
        """Whether the other features leave most of its contrasts alone."""
        if self.independent[name].shape[1] == 1:
            return False
        values = np.linalg.svd(self._dual(self.independent).rows[name], compute_uv=False)
        return bool(np.median(values) ** 2 < ALARM / 3)

    def _costs(self, names: list[str]) -> dict[str, float]:
        """Of each one's loss, on top of the drops so far."""
        dual = self._kept
        columns = self.case.columns
        if dual is None:
            return {}
        dual = self._kept = dual.without([name for name in self.dropped if name in dual.bases])
        y = columns.terms[:, TARGET] @ dual.axes / (columns.length(TARGET) or 1)
        return {n: settled(round(dual.cost(n, y), 10)) for n in names if n in dual.bases}

    @cached_property
    def _kept(self) -> Dual | None:
        """The features but the leaks. `_costs` takes the drops out as they come."""
        honest = {name: basis for name, basis in self.independent.items() if name not in self.leaks}
        return self._dual(honest) if honest else None


def _with_doubt(case: Case, found: Finding) -> Finding:
    """Features that describe a few sites may overlap by chance, however many rows each site has."""
    rows = case.repeated_rows(found.features)
    if rows is None:
        return found
    others = len(case.terms_of(found.features)) - 1
    if overlap_p_value(found.inflation, 1, others, rows - case.columns.centred) < CHANCE:
        return found
    doubt = f"They have only {rows:,} distinct rows between them, so it may be chance."
    return replace(found, explanation=f"{found.explanation} {doubt}")


def _implied(case: Case, inflation: dict[str, float], leading: float) -> list[str]:
    """The members that follow from the rest well enough, or about as well as the regressand."""
    names = (n for n in reversed(case.features) if inflation.get(n, 0) >= min(ALARM, leading / 1.5))
    return sorted(names, key=lambda name: -settled(inflation[name]))


def _in_numbers(case: Case, within: dict[str, float], implied: list[str]) -> Finding:
    """`within` is each member's inflation by the others."""
    columns = case.columns
    terms = case.terms_of(name for name in case.features if name in within)
    regressands = case.terms_of(name for name in implied if case.is_single(name))
    if not regressands or len(terms) > _LONGEST_EQUATION:
        return _in_words(case, within, implied)
    others = [term for term in terms if term != regressands[0]]
    weights = [-1.0, *columns.regress(regressands[0], others)[0].tolist()]
    order = [
        t
        for t in natural_regressands(columns, [regressands[0], *others], weights)
        if t in regressands
    ]
    formula = plainest(columns, terms, order, False)
    (name,) = case.features_of([formula.regressand])
    miss = missing_by(case, formula.regressand, formula.miss)
    kind: Kind = "near"
    words = f"{_explained(case, within, name, name)}, {miss}. {_alone(within[name])}"
    if within[name] > 100 * ALARM and _is_rounding(case, formula):
        kind = "rounding"
        words = (
            f"It holds {miss}, which is what rounding to the file's digits leaves. "
            "These coefficients are fitted to that rounding."
        )
    return Finding(
        kind,
        case.in_table_order(within),
        (*sorted(terms),),
        formula.regressand,
        equation(formula, case.symbols, False),
        in_readable_units(case, formula) + words,
        inflation=within[name],
    )


def _in_words(case: Case, within: dict[str, float], implied: list[str]) -> Finding:
    features = case.in_table_order(within)
    name = min(implied, key=lambda name: not case.is_single(name))
    regressand = case.plan.places[name][0]
    table = None
    if len(features) == 2 and all(map(case.is_factor, features)):
        words, table = twin_factors(case, *features)
        words += (
            " This overlap alone makes the standard error of one contrast "
            f"{times(within[name])} times as large."
        )
    elif case.is_factor(name):
        levels = contrast_levels(case, name, [other for other in features if other != name])
        contrast = f"a contrast in {name}, mainly whether it is {levels}"
        words = f"{_explained(case, within, name, contrast)}. {_alone(within[name])}"
    elif case.is_single(name):
        miss = case.columns.size(case.columns.length(regressand)) / within[name] ** 0.5
        words = f"{_explained(case, within, name, name)}, {missing_by(case, regressand, miss)}. "
        words += _alone(within[name])
    else:
        curve = f"one {'contrast' if case.plan.is_interaction(name) else 'curve'} in {name}"
        words = f"{_explained(case, within, name, curve)}. {_alone(within[name])}"
    terms = (*case.terms_of(features),)
    return Finding(
        "near", features, terms, regressand, None, words, False, within[name], cross_table=table
    )


def _explained(case: Case, within: dict[str, float], name: str, subject: str) -> str:
    others = [other for other in case.in_table_order(within) if other != name]
    verb = "explain" if len(others) > 1 else "explains"
    return f"{listed(others, 6)} {verb} {percent(1 - 1 / within[name])} of {subject}"


def _alone(inflation: float) -> str:
    return f"That alone makes its standard error {times(inflation)} times as large."


def _is_rounding(case: Case, formula: Formula) -> bool:
    steps = np.abs([1, *formula.weights]) * case.rounding_steps(
        [formula.regressand, *formula.terms]
    )
    df = case.feature_df - len(formula.terms)
    plausible = is_within(steps, formula.miss, 0.0, df)
    if not plausible or not is_widespread(steps, formula.miss, df):
        return False
    return is_within(steps, formula.miss, abs(case.largest_misses(formula)[0][1]), df)
