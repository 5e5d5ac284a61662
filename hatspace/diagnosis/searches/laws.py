"""Targets that features give, but not as a weighted sum.

The first rows rule most tables out. Any law that they allow is then checked on every row.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from geometry.columns import TARGET, regress
from geometry.curves import (
    Curve,
    Shape,
    curve_columns,
    is_curve,
    is_sum,
    keeps_order,
    likely_curves,
    summands,
    undone_columns,
)
from geometry.rounding import FIVE_DIGITS, rounding_steps
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.findings import Finding
from hatspace.wording import MINUS, listed
from solvers.arrays import Array

_FEWEST_VALUES = 8
_MOST_FACTORS = 4
_MOST_COLUMNS = 100
_UNDONE: dict[str, Callable[[Array], Array]] = {
    "logarithm": np.exp,
    "base-10 logarithm": partial(np.power, 10.0),
    "square root": np.square,
}
_SHAPES: dict[Shape, str] = {
    "log": "logarithm",
    "sqrt": "square root",
    "cbrt": "cube root",
    "reciprocal": "reciprocal",
    "asinh": "inverse hyperbolic sine",
    "logit": "logit",
}


def curve_law(case: Case, features: list[str]) -> Finding | None:
    """As when the target is log wages, and wages are still in the table."""
    terms = _numbers(case, features)
    plain = [case.terms[term]._replace(shift=0.0) for term in (*terms, TARGET)]
    first = case.rows.first(plain)
    if case.columns.is_flag(TARGET) or not keeps_order(first[:, :-1], first[:, -1]).any():
        return None
    sample = case.sample([*terms, TARGET])
    for at in np.flatnonzero(keeps_order(sample[:, :-1], sample[:, -1])).tolist():
        if min(len(np.unique(values)) for values in sample[:, [at, -1]].T) < _FEWEST_VALUES:
            continue
        for places in ([at, -1], [-1, at]):
            pair = sample[:, places]
            for curve in likely_curves(pair):
                make = partial(curve_columns, curve=curve)
                factor = case.rows.factor(curve, [plain[place] for place in places], make)
                if is_curve(curve, factor, pair, case.columns.samples):
                    given, result = (case.names[[*terms, TARGET][place]] for place in places)
                    words = f"{result} is {_of(curve, given)}, apart from units and rounding."
                    names = (*case.features_of([terms[at]]),)
                    return Finding("leak", names, (terms[at],), None, None, words)
    return None


def _of(curve: Curve, name: str) -> str:
    if curve.shape == "linear":
        return name
    if curve.shift:
        return f"the logarithm of {'1' if curve.shift == 1 else 'a constant'} + {name}"
    return f"the {_SHAPES[curve.shape]} of {name}"


def sum_law(case: Case, features: list[str]) -> Finding | None:
    """As when the target is the logarithm of a total, and its parts are still in the table."""
    terms = _numbers(case, features)
    if not 1 < len(terms) <= _MOST_COLUMNS or case.columns.is_flag(TARGET):
        return None
    plain = [case.terms[term]._replace(shift=0.0) for term in (*terms, TARGET)]
    in_first_rows = summands(case.rows.first(plain), list(_UNDONE.values()))
    for (name, undo), parts in zip(_UNDONE.items(), in_first_rows, strict=True):
        if parts == []:
            continue
        sample = case.sample([*terms, TARGET])
        used = summands(sample, [undo])[0] or []
        if not 1 < len(used) <= _MOST_FACTORS:
            continue
        make = partial(undone_columns, undo=undo)
        factor = case.rows.factor(name, [plain[at] for at in (*used, -1)], make)
        if is_sum(factor, sample[:, -1], undo, case.columns.samples):
            chosen = sorted(terms[at] for at in used)
            names = case.features_of(chosen)
            words = f"{case.names[TARGET]} is the {name} of a linear function of {listed(names)}."
            return Finding("leak", (*names,), (*chosen,), None, None, words)
    return None


def _numbers(case: Case, features: list[str]) -> list[int]:
    return [case.plan.places[name][0] for name in features if not case.is_factor(name)]


def product_law(case: Case, features: list[str]) -> Finding | None:
    """As when the target is price × quantity, or weight / height²."""
    terms = _numbers(case, features)
    if not 0 < len(terms) <= _MOST_COLUMNS:
        return None
    plain = [case.terms[term]._replace(shift=0.0) for term in (*terms, TARGET)]
    first = _logarithmic_fit(case.rows.first(plain))
    if first is not None and not first.any():
        return None
    sample = case.sample([*terms, TARGET])
    powers = _logarithmic_fit(sample)
    if powers is None or not np.abs(powers).sum() > 1 or np.count_nonzero(powers) > _MOST_FACTORS:
        return None
    used = np.flatnonzero(powers).tolist()
    make = partial(_product_columns, powers=powers[used])
    factor = case.rows.factor((*powers[used],), [*(plain[at] for at in used), plain[-1]], make)
    y = sample[:, -1]
    miss = regress(factor[:, :1], factor[:, 1])[1]
    rounding = 0.35 * rounding_steps(y)[0] + FIVE_DIGITS**0.5 * y.std()
    if not case.columns.size(miss) <= min(rounding, y.std() / 100):
        return None
    parts = sorted((terms[at], int(powers[at])) for at in used)
    factors = (case.names[t] + (f"^{k}".replace("-", MINUS) if k != 1 else "") for t, k in parts)
    words = f"{case.names[TARGET]} is {' × '.join(factors)}, apart from units and rounding."
    chosen = tuple(term for term, _ in parts)
    return Finding("leak", (*case.features_of(chosen),), chosen, None, None, words)


def _logarithmic_fit(rows: Array) -> Array | None:
    """Whole powers of the other columns whose product may be the last. None if rows cannot say."""
    rows = rows[rows[:, -1] != 0]
    usable = np.flatnonzero(rows[:, :-1].all(axis=0))
    if len(np.unique(rows[:, -1])) < len(usable) + _FEWEST_VALUES:
        return None
    logs = np.log(np.abs(rows[:, [*usable, -1]]))
    logs -= logs.mean(axis=0)
    powers = np.zeros(rows.shape[1] - 1)
    slopes, miss = regress(logs[:, :-1], logs[:, -1])
    if miss <= 0.1 * np.linalg.norm(logs[:, -1]):
        powers[usable] = np.rint(slopes).clip(-4, 4)
        if not powers.any():
            return None
    return powers


def _product_columns(rows: Array, powers: Array) -> Array:
    with np.errstate(all="ignore"):
        product = np.prod(rows[:, :-1] ** powers, axis=1)
    return np.column_stack([np.where(np.isfinite(product), product, 0.0), rows[:, -1]])
