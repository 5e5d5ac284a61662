"""What absorbed factors take from the features. The other searches see only what is left."""

from dataclasses import replace

import numpy as np

from geometry.chance import CHANCE, overlap_p_value
from geometry.columns import Bases, largest_square, settled
from geometry.overlap import ALARM
from geometry.selection import Dual
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import times
from hatspace.diagnosis.findings import Finding
from hatspace.wording import counted, listed, percent
from solvers.arrays import Array, column_lengths, nonzero, upper_factor

_NONE_LEFT = 1e-11
"""A share of squares. It comes of a subtraction, so it has no more digits than this."""


def swallowed_finding(case: Case, name: str) -> Finding | None:
    """For a feature that loses all its dimensions, or some."""
    terms = case.plan.places[name]
    left = case.bases[name].shape[1]
    whole = case.problem.whole_working[:, terms]
    had = np.linalg.matrix_rank(whole / nonzero(column_lengths(whole)), 1e-6)
    if left and left >= had:
        return None
    factors = case.plan.model.absorbed
    if left:
        words = (
            f"The effects of {listed(factors)} swallow {had - left} of the "
            f"{counted(int(had), 'dimension')} of {name}, so its terms can trade off."
        )
    elif alone := _constant_within(case, terms):
        words = (
            f"{name} does not vary within {alone}, so the effects of {alone} leave nothing of it."
        )
    else:
        words = f"{name} is a sum of effects of {listed(factors)}, so they leave nothing of it."
    lost = [term for term in terms if not case.problem.span.determined[term]]
    return Finding("absorbed", (name,), (*lost,), terms[0], None, words, True)


def whole_inflations(case: Case, bases: Bases, apart: bool) -> dict[str, tuple[float, float]]:
    """Of each feature's worst contrast: by the absorbed factors alone, and by everything.

    With `apart`, the bases are those of products less their parts in their parents.
    """
    if not bases:
        return {}
    dual = Dual.of(bases)
    found = {}
    for name, basis in bases.items():
        parents = case.terms_of(sorted(case.ancestors([name]))) if apart else []
        factor = _before_absorbing(case, name, basis, parents)
        found[name] = largest_square(factor), largest_square(factor @ dual.rows[name])
    return found


def at_true_lengths(case: Case, bases: Bases) -> Bases:
    """As what is left of orthonormal columns, so that their inflations count what was absorbed."""
    if not case.problem.absorbed:
        return bases
    return {
        name: basis @ np.linalg.inv(_before_absorbing(case, name, basis, []))
        for name, basis in bases.items()
    }


def _before_absorbing(case: Case, name: str, basis: Array, parents: list[int]) -> Array:
    """The triangular factor of the columns that this basis is left of, apart from `parents`."""
    terms = [*case.plan.places[name], *parents]
    before = case.problem.whole_working[:, terms] @ _weights(case.columns.working[:, terms], basis)
    if parents:
        held = case.problem.whole_working[:, parents]
        before = before - held @ _weights(held, before)
    return upper_factor(before)


def mostly_swallowed(
    case: Case, inflations: dict[str, tuple[float, float]], others: list[Finding]
) -> list[Finding]:
    """Features with a high VIF that no overlap among the features accounts for."""
    blamed = {name for found in others if not found.exact for name in found.features}
    factors = case.plan.model.absorbed
    problem = case.problem
    found = []
    for name, (alone, in_all) in inflations.items():
        terms = case.plan.places[name]
        if in_all < ALARM or (alone < ALARM and name in blamed) or problem.absorbed_rank < 2:
            continue
        p_value = overlap_p_value(
            alone, len(terms), problem.absorbed_rank - 1, problem.design.samples - 1
        )
        if p_value >= CHANCE:
            continue
        subject = name if len(terms) == 1 else f"one contrast in {name}"
        if name in case.products:
            subject = f"what {subject} adds to {listed(case.products[name])}"
        words = (
            f"The effects of {listed(factors)} explain {percent(1 - 1 / alone)} of {subject}. "
            f"That alone makes its standard error {times(alone)} times as large."
        )
        if times(in_all) != times(alone):
            words += f" The other features raise that to {times(in_all)}."
        advice = "Its coefficient rests on the change that is left within levels."
        finding = Finding("mostly absorbed", (name,), (*terms,), terms[0], None, words)
        found.append(replace(finding, inflation=alone, advice=advice))
    return sorted(found, key=lambda finding: -settled(finding.inflation))


def net_of_effects(case: Case, found: Finding) -> Finding:
    """Laws and broken rules were checked on the rows as they are, and need no such words."""
    is_law = found.kind == "leak" and not (found.exact or found.equation)
    if is_law or found.rows or found.kind == "absorbed":
        return found
    words = f"All this is net of the effects of {listed(case.plan.model.absorbed)}."
    return replace(found, explanation=f"{found.explanation} {words}")


def _constant_within(case: Case, terms: list[int]) -> str | None:
    """The absorbed factor with fewest levels that swallows all these terms by itself."""
    effects = case.plan.selection.effects
    assert effects is not None
    places = [effects.terms.index(case.terms[term]) for term in terms]
    enough = np.flatnonzero((effects.left_by_each[:, places] < _NONE_LEFT).all(axis=1)).tolist()
    if len(effects.levels) == 1:
        enough = [0]
    return case.plan.model.absorbed[min(enough, key=effects.levels.__getitem__)] if enough else None


def _weights(columns: Array, vectors: Array) -> Array:
    lengths = nonzero(column_lengths(columns))
    return np.linalg.lstsq(columns / lengths, vectors, rcond=1e-12)[0] / lengths[:, None]
