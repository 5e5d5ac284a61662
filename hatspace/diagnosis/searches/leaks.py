"""Features that give the target: exactly, to its rounding, or by a law that is not linear."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from geometry.columns import TARGET, Bases
from geometry.formula import Formula, plain_formula
from geometry.leak import fewest_features, unexplained
from geometry.overlap import ALARM
from geometry.rounding import FIVE_DIGITS, is_within
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import lost_share, products_of
from hatspace.diagnosis.equations import equation, in_readable_units, missing_by
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.searches.laws import curve_law, product_law, sum_law
from hatspace.wording import listed
from solvers.arrays import column_lengths

_WORTH_A_LOOK = 0.02
"""Rounding that is fine enough to count leaves less of y's variance than this."""


def find_leak(case: Case, independent: Bases, gone: Collection[str] = ()) -> Finding | None:
    """Among the features that have not `gone`. With none `independent`, each is tried alone."""
    features = [name for name in case.features if name not in gone]
    if case.problem.r_squared(0.0) is None or not features:
        return None
    found = (
        _linear_leak(case, independent, gone)
        or curve_law(case, features)
        or product_law(case, features)
        or sum_law(case, features)
    )
    return found and as_leak(case, found)


def as_leak(case: Case, found: Finding) -> Finding:
    """A product cannot stay once what it is made of has gone."""
    drops = case.in_table_order([*found.features, *products_of(case, found.features)])
    target = case.plan.model.target
    many = len(found.features) > 1
    return replace(
        found,
        kind="leak",
        drops=drops,
        explanation=(
            f"{found.explanation} That is a law of the subject, or a leak: "
            f"{'they' if many else 'it'} may not be known when {target} is to be predicted."
        ),
        advice=leak_advice(drops),
    )


def leak_advice(drops: Iterable[str]) -> str:
    return f"Unless it is the law that you are after, drop {listed(drops)}."


def _linear_leak(case: Case, independent: Bases, gone: Collection[str]) -> Finding | None:
    columns = case.columns
    problem = case.problem
    y = columns.terms[:, TARGET]
    total = columns.length(TARGET) ** 2
    squares = problem.least_squares + lost_share(case, gone) * problem.total_squares
    if squares > _WORTH_A_LOOK * total:
        return None
    step = case.rounding_steps([TARGET])[0, 0]
    residual_df = case.distinct_rows - problem.rank
    variance = squares / residual_df if residual_df > 0 else 0.0
    if variance > max(step**2 * len(case.terms), FIVE_DIGITS * total / case.df):
        return None
    overlapping = (
        n for n in case.features if not (case.inflation[case.plan.places[n]] < ALARM).all()
    )
    stand_ins = {n: case.bases[n] for n in overlapping if case.bases[n].size and n not in gone}
    exact = 2 * variance + (4 * columns.dust[TARGET]) ** 2 / max(residual_df, 1)
    rounded = max(exact, 1.2 * step**2 / 12, FIVE_DIGITS * total / case.df)
    # An exact law is named whole, even if its small parts are lost in the target's rounding.
    for allowed in (exact, rounded) if variance < rounded * 1e-6 else (rounded,):
        names = fewest_features(independent, stand_ins, y, case.df, allowed)
        if names and (found := _described(case, names)):
            return found
    return None


def _described(case: Case, names: list[str]) -> Finding | None:
    """None if they miss by more than rounding explains."""
    columns = case.columns
    features = case.in_table_order(names)
    terms = case.terms_of(features)
    weights = columns.regress(TARGET, terms)[0]
    squares, rank = unexplained([case.bases[name] for name in names], columns.terms[:, TARGET])
    sizes = np.abs(weights) * column_lengths(columns.terms[:, terms])
    dust = columns.dust[TARGET] + np.abs(weights) @ columns.dust[terms]
    exact = bool(squares**0.5 <= dust)
    miss = columns.size(squares**0.5)
    if not exact and squares > FIVE_DIGITS * columns.length(TARGET) ** 2:
        # Features may be rounded too. One that is coarser than y is more likely a count.
        steps = np.abs([*weights, 1]) * case.rounding_steps([*terms, TARGET])
        steps = np.minimum(steps, steps[:, -1:])
        level = float(columns.means[TARGET]) - weights @ [float(columns.means[t]) for t in terms]
        best = Formula(TARGET, (*terms,), (*weights.tolist(),), float(level), miss)
        if not is_within(steps, miss, abs(case.largest_misses(best)[0][1]), case.df - rank):
            return None
    text = None
    units = ""
    if not any(map(case.is_factor, names)):
        needed = np.compress(sizes > 1e-12 * sizes.max(), terms).tolist()
        formula = plain_formula(columns, TARGET, needed, exact)
        text = equation(formula, case.symbols, exact)
        units = in_readable_units(case, formula)
    how = "exactly" if exact else f"to its rounding, {missing_by(case, TARGET, miss)}"
    verb = "give" if len(names) > 1 else "gives"
    words = f"{units}{listed(features)} {verb} {case.plan.model.target} {how}."
    return Finding("leak", features, (*terms,), None, text, words, exact)
