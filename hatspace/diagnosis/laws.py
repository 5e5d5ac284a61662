"""Targets that features give, but not as a weighted sum.

The first rows rule most tables out. Any law that they allow is then checked on every row.
"""

from functools import partial

import numpy as np

from geometry.columns import TARGET, regress
from geometry.rounding import FIVE_DIGITS, rounding_steps
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.findings import Finding
from hatspace.wording import MINUS
from solvers.arrays import Array, column_lengths

_FEWEST_VALUES = 8
_MOST_FACTORS = 4
_MOST_COLUMNS = 100


def logarithmic_law(case: Case) -> Finding | None:
    """As when the target is log wages, and wages are still in the table."""
    terms = [case.plan.places[name][0] for name in case.features if not case.is_factor(name)]
    plain = [case.terms[term]._replace(lead=0.0) for term in (*terms, TARGET)]
    first = case.rows.first(plain)
    for logged in (0, 1):
        if not _might_be_logarithm(first, logged).any():
            continue
        sample = case.sample([*terms, TARGET])
        for at in np.flatnonzero(_might_be_logarithm(sample, logged)).tolist():
            pair = sample[:, [at, -1]]
            if len(np.unique(pair[:, 1])) < _FEWEST_VALUES:
                continue
            make = partial(_logarithm_columns, logged=logged)
            factor = case.rows.factor(("logarithm", logged), [plain[at], plain[-1]], make)
            if _is_logarithm(factor, pair[:, logged], pair[:, 1 - logged], case.columns.samples):
                names = [case.names[terms[at]], case.plan.model.target]
                words = (
                    f"{names[1 - logged]} is the logarithm of {names[logged]}, "
                    "apart from units and rounding."
                )
                features = (*case.features_of([terms[at]]),)
                return Finding("leak", features, (terms[at],), None, None, words)
    return None


def _might_be_logarithm(rows: Array, logged: int) -> Array:
    """For each column but the last, which is y: whether these rows allow it.

    `logged` is 0 if y is to be the column's logarithm, and 1 if the column is to be y's.
    """
    sides = [rows[:, :-1], rows[:, -1:]]
    positive = (sides[logged] > 0).all(axis=0)
    sides[logged] = _logarithm(sides[logged])
    x, y = (side - side.sum(axis=0) / max(len(rows), 1) for side in sides)
    flat = np.ptp(y) == 0 if len(rows) else True
    lengths = column_lengths(x) * column_lengths(y)
    return positive & (flat | ((np.abs(y.T @ x)[0] >= 0.99 * lengths) & (lengths > 0)))


def _logarithm(values: Array) -> Array:
    return np.log(np.maximum(values, 1e-300))


def _logarithm_columns(pair: Array, logged: int) -> Array:
    raw = pair[:, logged]
    return np.column_stack([np.ones(len(pair)), _logarithm(raw), raw, pair[:, 1 - logged]])


def _is_logarithm(factor: Array, raw: Array, logs: Array, samples: int) -> bool:
    (_, weight), miss = regress(factor[:, :2], factor[:, -1])
    straight = regress(factor[:, [0, 2]], factor[:, -1])[1]
    spread = regress(factor[:, :1], factor[:, -1])[1]
    step = rounding_steps(logs)[0]
    carried = min(
        abs(weight) * rounding_steps(raw)[0] * float(np.sqrt(np.mean(raw**-2.0))), 100 * step
    )
    allowed = max(0.35 * np.hypot(step, carried) * samples**0.5, FIVE_DIGITS**0.5 * spread)
    return bool(miss <= min(allowed, straight / 3, spread / 100))


def product_law(case: Case) -> Finding | None:
    """As when the target is price × quantity, or weight / height²."""
    terms = [case.plan.places[name][0] for name in case.features if not case.is_factor(name)]
    if not 0 < len(terms) <= _MOST_COLUMNS:
        return None
    plain = [case.terms[term]._replace(lead=0.0) for term in (*terms, TARGET)]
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
    y, miss = sample[:, -1], regress(factor[:, :1], factor[:, 1])[1]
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
