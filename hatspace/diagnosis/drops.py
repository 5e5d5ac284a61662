"""What dropping features does to the fit."""

from collections.abc import Iterable
from dataclasses import replace

from hatspace.diagnosis.case import Case
from hatspace.diagnosis.findings import Finding
from hatspace.wording import counted, listed, number

COSTLY = 0.1
"""Drops that together take more than this from R², and more than chance would, are not offered."""
_LITTLE_LOST = "the rest carry most of the same information"


def lost_share(case: Case, features: Iterable[str]) -> float:
    """The fall in R² without these features."""
    problem = case.problem
    terms = case.terms_of(dict.fromkeys(features))
    if not terms or problem.r_squared(0.0) is None:
        return 0.0
    return problem.loss_without(terms) / problem.total_squares


def is_costly(case: Case, names: list[str], before: float, after: float, partly: bool) -> bool:
    """From the shares lost without these drops and with them.

    A feature that overlaps only `partly` takes with it contrasts that nothing was wrong with, so
    its loss is measured against what the model leaves unexplained.
    """
    if not case.has_target:
        return partly
    fit = case.problem.r_squared(case.problem.least_squares)
    unexplained = 1 - (fit or 0.0) + before
    by_chance = len(case.terms_of(names)) * unexplained / max(case.problem.residual_df, 1)
    return after - before > max(COSTLY * (unexplained if partly else 1), 4 * by_chance, 1e-9)


def effect_on_fit(case: Case, share: float, lost_already: float = 0.0) -> str:
    """Such as "R² falls from 0.93 to 0.91"."""
    if not case.has_target:
        return "what the rest do not carry is lost"
    fit = case.problem.r_squared(case.problem.least_squares)
    if fit is None:
        return "the fit stays the same"
    old, new = (f"{max(fit - lost, 0):.3f}" for lost in (lost_already, share))
    return f"R² stays at {old}" if old == new else f"R² falls from {old} to {new}"


def rows_regained(case: Case, features: Iterable[str]) -> int:
    """The rows that lack nothing but these features."""
    plan = case.plan
    gone = set(features)
    if not plan.gaps:
        return 0
    kept = replace(plan.model, features=tuple(name for name in plan.features if name not in gone))
    members = (member for name, group in kept.combined if name not in gone for member in group)
    names = plan.gaps.difference(replace(plan, model=kept).columns, members)
    if not names:
        return 0
    return sum(rows for gaps, rows in case.rows.gap_patterns().items() if gaps and gaps <= names)


def with_rows_regained(case: Case, features: Iterable[str], effect: str) -> str:
    """`effect`, with the incomplete rows that come back without these features."""
    rows = rows_regained(case, features)
    return (
        f"on these rows {effect}, and {counted(rows, 'more row')} can be used" if rows else effect
    )


def free_drop(case: Case, features: list[str]) -> str:
    """The effect of dropping features that the rest imply exactly."""
    effect = "the fit stays the same" if case.has_target else "nothing is lost"
    return with_rows_regained(case, features, effect)


def cheap_drop(case: Case, features: list[str], effect: str) -> str:
    """With no target, `effect` cannot say how cheap."""
    return with_rows_regained(case, features, effect if case.has_target else _LITTLE_LOST)


def products_of(case: Case, features: Iterable[str]) -> tuple[str, ...]:
    """The features that are made of any of these."""
    wanted = set(features)
    return case.in_table_order(name for name in case.products if wanted & case.ancestors([name]))


def kept_for_products(case: Case, found: Finding, features: list[str]) -> Finding:
    """For a finding in which all that could go are main effects under products."""
    made = listed(products_of(case, features), 4)
    advice = f"No drop is offered, since it would take a main effect from under {made}."
    return replace(found, advice=advice, main_effects=(*features,))


def reconciled(case: Case, findings: list[Finding]) -> list[Finding]:
    """A finding that was refused a drop may be helped by one that a later finding offers."""
    offered = {name for found in findings for name in found.drops}

    def revised(found: Finding) -> Finding:
        if found.drops or found.kind in ("wide", "spectrum"):
            return found
        helpful = [name for name in found.features if name in offered]
        if helpful and found.kind in ("near", "rounding"):
            return helped_by(found, helpful[0])
        for name in found.main_effects:
            if offered.issuperset(products := products_of(case, [name])):
                then = f"{name} can go too" if found.exact and not helpful else "look again"
                advice = f"Drop {listed(products, 4)} first, being made of {name}. Then {then}."
                return replace(found, advice=advice)
        return found

    return [revised(found) for found in findings]


def helped_by(found: Finding, name: str) -> Finding:
    """For a finding that the drop offered by another one treats too."""
    return replace(found, drops=(name,), advice=f"Dropping {name} helps here too.")


def times(inflation: float) -> str:
    """A variance inflation as one of standard errors."""
    return number(inflation**0.5, 2)
