"""Exact dependencies: equations between numbers first, and then whole factors."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from geometry.columns import Bases, settled
from geometry.formula import Formula, plain_formula
from geometry.overlap import Spectrum, find_spectra
from geometry.redundancy import Redundancy
from geometry.relations import less, parallel_sets, relations_among
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import (
    effect_on_fit,
    free_drop,
    kept_for_products,
    lost_share,
    products_of,
    rows_regained,
)
from hatspace.diagnosis.equations import equation, in_readable_units, natural_regressands, plainest
from hatspace.diagnosis.findings import Finding, Kind
from hatspace.diagnosis.searches.absorbed import swallowed_finding
from hatspace.diagnosis.searches.factors import (
    cross_counts,
    empty_cells,
    marked_levels,
    shared_levels,
)
from hatspace.wording import counted, listed, percent
from solvers.arrays import Array, Mask

_FEW_RELATIONS = 3
"""More than this many within a spectrum are not written out."""
_SHORT = 4
_SPARSE_CELLS = "Some combinations have too few rows. Merging levels can end the dependency."


@dataclass(eq=False)
class ExactSearch:
    """Each finding takes what it repeats out of `redundancy`, so the drops are safe together."""

    case: Case
    findings: list[Finding] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    redundancy: Redundancy = field(init=False)

    def __post_init__(self) -> None:
        self.redundancy = self.case.redundancy()

    @property
    def independent(self) -> Bases:
        """What remains of the features. It spans all that they did."""
        return self.redundancy.bases

    def find_all(self) -> None:
        """Constants and copies, then equations between numbers, then groups with factors."""
        self._find_equations(self.find_copies())
        while len(group := self.redundancy.smallest_group()) > 1:
            self._describe_group(group)

    def find_copies(self, wide: bool = False) -> list[int]:
        """Finds constants and pairs. Returns a term for each different column that is left.

        In a `wide` table any column can be spared, so nothing is checked or shed.
        """
        case = self.case
        columns = self.case.columns
        numbers = [name for name in case.suspects if not case.is_factor(name)]
        for name in case.suspects:
            if case.problem.absorbed and (swallowed := swallowed_finding(case, name)):
                self._swallowed(swallowed)
            elif name in numbers and not case.bases[name].size:
                self._constant(name)
            elif case.plan.is_interaction(name):
                self._empty_cells(name)
        terms = case.terms_of(name for name in numbers if case.bases[name].size)
        determined = case.problem.span.determined
        terms = [t for t in terms if case.terms[t].power == 1 or not determined[t]]
        terms = list(filter(columns.varies, terms))
        kept = []
        for members in parallel_sets(columns, terms):
            different = members[:1]
            for term in members[1:]:
                twins = (plain_formula(columns, term, [other], True) for other in different)
                formula = next(filter(_is_equality, twins), None)
                if formula is None:
                    formula = plainest(columns, [members[0], term], [term, members[0]], True)
                    different.append(term)
                pair = [term, *{formula.regressand, *formula.terms} - {term}]
                self._add(_equation_finding(case, formula), case.features_of(pair), wide)
            kept.append(min(members, key=lambda term: case.terms[term].column in self.dropped))
        return kept

    def _swallowed(self, found: Finding) -> None:
        (name,) = found.features
        if self.case.bases[name].size:
            advice = "Keep it: the contrasts that vary within levels are still determined."
        elif above := self.case.plan.model.interactions_over(name):
            advice = f"No harm is done: {listed(above)} can be read without it."
        else:
            self.findings.append(self._dropping(found, name))
            return
        self.findings.append(replace(found, advice=advice))

    def _empty_cells(self, name: str) -> None:
        case = self.case
        empty = [term for term in case.plan.places[name] if not case.problem.span.lengths[term]]
        if empty:
            names = listed((case.names[term] for term in empty), 4)
            words = f"{names} {'are' if len(empty) > 1 else 'is'} zero in every row used."
            found = Finding("zero", (name,), (*empty,), empty[0], None, words, True)
            self.findings.append(replace(found, advice=_SPARSE_CELLS))

    def _constant(self, name: str) -> None:
        case = self.case
        terms = self.case.plan.places[name]
        formula = plain_formula(case.columns, terms[0], [], True)
        kind: Kind = "constant" if formula.constant else "zero"
        why = (
            f"It never varies in the rows used, so it cannot be told from {_ones(case)}."
            if formula.constant
            else "It is zero in every row used, so it can have no coefficient."
        )
        shown = (*_intercept(case, formula), *terms)
        text = equation(formula, case.symbols, True)
        explanation = in_readable_units(case, formula) + why
        found = Finding(kind, (name,), shown, terms[0], text, explanation, True)
        self.findings.append(self._dropping(found, name))

    def _find_equations(self, terms: list[int]) -> None:
        case = self.case
        columns = self.case.columns
        if len(terms) < 2:
            return
        offsets = case.problem.design.coding.rounding[terms]
        relations = relations_among(columns.terms[:, terms], columns.samples, offsets)
        flags = np.array([len(np.unique(values)) == 2 for values in case.sample(terms).T])
        relations = _with_whole_sets(relations, flags)
        supports = [[terms[at] for at in np.flatnonzero(weights)] for weights in relations]
        folded = self._fold_repeats(supports) or self._fold_spectra(supports)
        for weights, support in zip(relations, supports, strict=True):
            if not folded.issuperset(case.features_of(support)):
                regressands = natural_regressands(columns, support, weights[weights != 0].tolist())
                formula = plainest(columns, support, regressands, True)
                self._add(_equation_finding(case, formula), case.features_of(regressands))

    def _fold_repeats(self, supports: list[list[int]]) -> set[str]:
        """Gives one finding to features with too few distinct rows to differ, and returns them."""
        case = self.case
        members: list[str] = []
        rows = 0
        for support in supports:
            wider = list(dict.fromkeys([*members, *case.features_of(support)]))
            if (count := case.repeated_rows(wider)) and count <= len(support):
                members = wider
                rows = count
        if members:
            self.findings.append(wide_finding(case, members, rows))
            self._shed_within(members)
        return set(members)

    def _shed_within(self, members: Sequence[str]) -> None:
        for name in reversed(members):
            if self.redundancy.count_within(members):
                self.redundancy.shed(name, members)

    def _fold_spectra(self, supports: list[list[int]]) -> set[str]:
        """Gives one finding to each spectrum with many relations, and returns their members."""
        case = self.case
        folded: set[str] = set()
        if len(supports) <= _FEW_RELATIONS:
            return folded
        channels = {n: basis for n, basis in self.independent.items() if case.is_single(n)}
        for spectrum in find_spectra({n: channels[n] for n in case.undetermined if n in channels}):
            inside = sum(set(case.features_of(terms)) <= {*spectrum.members} for terms in supports)
            if inside > _FEW_RELATIONS:
                found = spectrum_finding(case, spectrum)
                words = f"{found.explanation} {inside} of them follow exactly from the others."
                self.findings.append(replace(found, exact=True, explanation=words))
                folded.update(spectrum.members)
                self._shed_within(spectrum.members)
        return folded

    def _describe_group(self, group: list[str]) -> None:
        case = self.case
        redundancy = self.redundancy
        # A number goes before a factor, and a coarse factor before a fine one.
        order = sorted(
            group, key=lambda n: (case.is_factor(n), len(case.plan.places[n]), -group.index(n))
        )
        found = _group_finding(case, order, redundancy.count_within(group))
        if any(map(redundancy.is_implied, order)):
            self._add(found, order)
            return
        shares = {name: settled(lost_share(case, [name])) for name in order}
        cheapest = min(order, key=shares.__getitem__)
        advice = (
            f"Each holds something that the rest do not, so no drop is free: without {cheapest}, "
            f"{effect_on_fit(case, shares[cheapest])}. Merging levels can end the dependency."
        )
        self.findings.append(replace(found, advice=advice))
        redundancy.shed(order[0], group)

    def _add(self, found: Finding, order: list[str], wide: bool = False) -> None:
        """With a drop that loses nothing, if there is one: the first in `order` that can go."""
        case = self.case
        redundancy = self.redundancy
        if wide:
            spare = [n for n in order if n not in self.dropped and case.is_single(n)]
            self.findings.append(self._dropping(found, spare[0]) if spare else found)
            return
        implied = [name for name in order if redundancy.is_implied(name)]
        free = [name for name in implied if not products_of(case, [name])]
        free.sort(key=lambda name: -rows_regained(case, [name]))
        gone = [name for name in order if name in self.dropped]
        if free or (gone and not implied):
            found = self._dropping(found, (free or gone)[0])
        elif implied:
            found = kept_for_products(case, found, implied)
        elif crossed := [name for name in order if case.plan.is_interaction(name)]:
            found = replace(found, advice=_interaction_advice(case, crossed[0]))
        elif curved := [name for name in order if len(case.plan.places[name]) > 1]:
            advice = f"Lower the degree of {curved[0]}. Dropping it would lose its other powers."
            found = replace(found, advice=advice)
        self.findings.append(found)
        tied = free or implied or [name for name in order if name in redundancy.weights]
        if tied and len(order) > 1:
            redundancy.shed(tied[0])

    def _dropping(self, found: Finding, name: str) -> Finding:
        if set(self.case.plan.model.interactions_over(name)) & self.case.products.keys():
            return kept_for_products(self.case, found, [name])
        self.dropped.append(name)
        role = " as the base level" if found.kind == "dummy trap" else ""
        advice = f"Drop {name}{role}: {free_drop(self.case, [name])}."
        return replace(found, drops=(name,), advice=advice)


def wide_finding(case: Case, members: Sequence[str], rows: int) -> Finding:
    """For features that have only so many distinct rows between them."""
    features = case.in_table_order(members)
    determined = case.problem.span.determined
    intercept = [0] if case.problem.has_intercept else []
    terms = [term for term in (*intercept, *case.terms_of(features)) if not determined[term]]
    words = f"With {counted(rows, 'distinct row')}, any {rows + 1:,} terms are related, "
    advice = "Add rows, choose fewer features, or use ridge or principal components."
    if rows < case.feature_rows and rows < case.problem.span.rank:
        words = f"{listed(features, 6)} repeat together. {words}"
        advice = f"Keep at most {rows - case.columns.centred:,} of them, and better far fewer."
    words += "whatever they measure."
    return Finding("wide", features, (*terms,), None, None, words, True, advice=advice)


def spectrum_finding(case: Case, spectrum: Spectrum) -> Finding:
    members = case.in_table_order(spectrum.members)
    count = spectrum.directions
    carry = "One direction carries" if count == 1 else f"About {count} directions carry"
    return Finding(
        "spectrum",
        members,
        (*case.terms_of(members),),
        case.plan.places[members[-1]][0],
        None,
        f"{len(members)} features move together: {listed(members, 3)}. "
        f"{carry} {percent(spectrum.share)} of their variation.",
        advice="Use principal components or ridge. Dropping a few would not help.",
    )


def _interaction_advice(case: Case, name: str) -> str:
    model = case.plan.model
    variables = model.variables_in(name)
    if case.plan.has_levels(name) and not model.has_main_effects(name):
        return f"It may come of {name} lacking a main effect. Try {' * '.join(variables)}."
    return f"Dropping {name} would lose its other terms, so the fit is best left as it is."


def _ones(case: Case) -> str:
    """What gives the model a constant. Without an intercept, its first factor has every level."""
    if case.problem.has_intercept:
        return "the intercept"
    return f"the sum of the levels of {next(iter(case.plan.levels), 'a factor')}"


def _is_equality(formula: Formula) -> bool:
    return formula.weights == (1,) and not formula.constant


def _intercept(case: Case, formula: Formula) -> list[int]:
    return [0] if formula.constant and case.problem.has_intercept else []


def _equation_finding(case: Case, formula: Formula) -> Finding:
    terms = sorted([formula.regressand, *formula.terms])
    kind: Kind = "exact"
    why = "This holds in every row used, so these coefficients can trade off without limit."
    if _is_equality(formula):
        kind = "duplicate"
        why = "They are equal in every row used, so any split of their joint effect fits alike."
    elif {*formula.weights, -formula.constant} == {-1} and all(map(case.columns.is_flag, terms)):
        kind = "dummy trap"
        why = f"A full set of dummies adds up to {_ones(case)}."
    return Finding(
        kind,
        case.in_table_order(case.features_of(terms)),
        (*_intercept(case, formula), *terms),
        formula.regressand,
        equation(formula, case.symbols, True, as_total=not any(map(case.unit, terms))),
        in_readable_units(case, formula) + why,
        True,
    )


def _with_whole_sets(relations: list[Array], flags: Mask) -> list[Array]:
    """Where one dummy is a sum of others, a full set of dummies is written with those others."""
    among_flags = [weights for weights in relations if flags[weights != 0].all()]
    sums = [
        (int(np.argmax(side)), weights)
        for weights in among_flags
        for side in (weights > 0, weights < 0)
        if side.sum() == 1 < np.count_nonzero(weights) - 1
    ]
    sets = []
    others = []
    for weights in relations:
        if not flags[weights != 0].all() or weights.min() < 0 < weights.max():
            others.append(weights)
            continue
        whole = weights
        for total, parts in sums:
            if whole[total] and np.count_nonzero(whole * parts) == 1:
                whole = less(whole, parts * whole[total] / parts[total])
        sets.append(whole)
    return others + sets


def _group_finding(case: Case, order: list[str], count: int) -> Finding:
    """`count` relations tie these features, among which is a factor."""
    first, *rest = order
    whole = count == case.bases[first].shape[1]
    kind: Kind = "exact"
    text = None
    is_crossed = case.plan.is_interaction(first) and not case.is_single(first)
    if len(order) > 2 or not case.is_factor(order[-1]) or is_crossed or case.problem.absorbed:
        part = first
        if not whole and (is_crossed or case.is_factor(first)):
            part = f"A contrast {'in' if is_crossed else 'between levels of'} {first}"
        words = f"{part} follows exactly from {listed(case.in_table_order(rest))}."
        for name in order:
            if set(order) <= {name, *case.plan.model.main_effects(name)}:
                words = f"{words} {empty_cells(case, name)}".rstrip()
    elif not case.is_factor(first):
        kind = "nested"
        words = marked_levels(case, first, rest[0])
        text = _level_equation(case, first, rest[0])
    else:
        counts = cross_counts(case, first, rest[0])
        if (np.count_nonzero(counts, axis=0) > 1).any():
            kind = "shared levels"
            words = shared_levels(case, *case.in_table_order(order))
        elif len(counts) < counts.shape[1]:
            kind = "nested"
            words = (
                f"{rest[0]} is nested in {first}: each of its {counts.shape[1]} levels lies "
                f"within one of the {len(counts)} levels of {first}."
            )
        else:
            labels = [case.plan.levels[rest[0]][at] for at in counts.argmax(axis=1)]
            kind = "duplicate" if labels == case.plan.levels[first] else "nested"
            words = f"{first} and {rest[0]} split the rows into the same {len(counts)} groups."
    features = case.in_table_order(order)
    determined = case.problem.span.determined
    terms = [term for term in case.terms_of(features) if not determined[term]]
    terms = terms or case.terms_of(features)
    regressand = next((term for term in terms if term in case.plan.places[first]), terms[0])
    return Finding(kind, features, (*terms,), regressand, text, words, True)


def _level_equation(case: Case, column: str, factor: str) -> str | None:
    """Such as is_pro = plan[Pro], if it is that short."""
    columns = case.columns
    (regressand, *_) = case.plan.places[column]
    levels = case.plan.places[factor]
    weights = np.abs(columns.regress(regressand, levels)[0])
    needed = np.compress(weights > 1e-9 * weights.max(), levels).tolist()
    if len(needed) > _SHORT or not case.problem.has_intercept:
        return None
    return equation(plain_formula(columns, regressand, needed, True), case.symbols, True)
