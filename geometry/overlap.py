"""Near dependencies: small groups of columns in which one all but follows from the others."""

from dataclasses import dataclass

import numpy as np

from geometry.problem import Problem
from solvers.arrays import Array, Indices, column_lengths, upper_factor

ALARM = 10.0
"""The variance inflation from which overlap is reported."""
CHANCE = 1e-3
"""How often unrelated columns may raise the alarm. With few rows they overlap by luck."""
MOST_GROUPS = 12
_ALLOWED_LOSS = 2.0
"""A group sheds columns while its lead's unexplained variance grows by less than this."""


@dataclass(frozen=True, eq=False)
class Overlap:
    lead: int
    weights: Array
    """On the terms. They sum to the small miss, and the lead's is 1."""
    inflation: float
    """The lead's variance over that of the miss."""
    miss: float
    """The root mean square of the miss, in the lead's units."""


def find_overlaps(problem: Problem, families: Indices) -> list[Overlap]:
    """Worst first. Overlap within a family, such as a factor's levels, does not count."""
    from scipy.special import betainc  # Slow to import.

    intercept = problem.design.coding.intercept
    active = problem.span.basis[problem.span.basis != intercept]
    if len(active) < 2 or problem.spare_rows < 1:
        return []
    columns = upper_factor(problem.varying_working)
    rows = problem.design.samples - problem.has_intercept
    # Row j of the dual basis has length 1 / (the distance from column j to all the others).
    dual = np.linalg.inv(upper_factor(columns[:, active]))
    found: list[Overlap] = []
    while len(active) > 1 and len(found) < MOST_GROUPS:
        own, kin = _variance_within_family(columns[:, active], families[active])
        inflation = np.maximum(own * column_lengths(dual.T) ** 2, 1.0)
        strangers = np.maximum(len(active) - kin, 1)
        luck = betainc((rows - len(active) + 1) / 2, strangers / 2, 1 / inflation)
        alarming = (inflation >= ALARM) & (luck < CHANCE / len(active))
        if not alarming.any():
            break
        # Of near twins, the later column is the likelier copy.
        lead = int(np.argmax(alarming * inflation * (1 + 1e-6 * np.arange(len(active)))))
        found.append(_group(problem, active, dual, lead, own[lead], rows))
        active, dual = np.delete(active, lead), _without(dual, lead)
    return sorted(found, key=lambda overlap: -overlap.inflation)


def _variance_within_family(columns: Array, families: Indices) -> tuple[Array, Indices]:
    """What each column's own family leaves unexplained, and that family's size."""
    own = column_lengths(columns) ** 2
    sizes = np.bincount(families)
    for family in np.flatnonzero(sizes > 1):
        members = families == family
        dual = np.linalg.inv(upper_factor(columns[:, members]))
        own[members] = column_lengths(dual.T) ** -2
    return own, sizes[families]


def _without(dual: Array, column: int) -> Array:
    """The dual basis once this column has left the model."""
    leaving, rest = dual[column], np.delete(dual, column, axis=0)
    return rest - np.outer(rest @ leaving, leaving / (leaving @ leaving))


def _group(
    problem: Problem, active: Indices, dual: Array, lead: int, own: float, rows: int
) -> Overlap:
    """Backward elimination, since a forward search misses columns that matter only together."""
    term = int(active[lead])
    variance = 1 / (dual[lead] @ dual[lead]) / (rows - len(active) + 1)
    while len(active) > 2:
        squares = column_lengths(dual.T) ** 2
        remaining = squares[lead] - (dual @ dual[lead]) ** 2 / squares
        remaining[lead] = -np.inf
        idle = int(remaining.argmax())
        if remaining[idle] * _ALLOWED_LOSS * variance * (rows - len(active) + 2) < 1:
            break
        active, dual, lead = np.delete(active, idle), _without(dual, idle), lead - (idle < lead)

    design, others = problem.design, np.delete(active, lead)
    if design.coding.intercept is not None:
        others = np.append(others, design.coding.intercept)
    working = design.working()
    q, r = np.linalg.qr(working[:, others])
    weights = np.zeros(design.count)
    weights[term], weights[others] = 1.0, -np.linalg.solve(r, q.T @ working[:, term])
    missed = float(np.sum((working @ weights) ** 2))
    weights = design.coding.to_terms @ weights
    miss = np.sqrt(missed / design.samples) / abs(weights[term])
    return Overlap(term, weights / weights[term], own / missed, float(miss))


def without_needless_constant(problem: Problem, overlap: Overlap) -> Overlap:
    """A change of units has no constant, though a fit to rounded values finds a small one."""
    others = np.flatnonzero(overlap.weights)
    others = others[(others != overlap.lead) & (others != problem.design.coding.intercept)]
    terms = problem.design.terms()
    q, r = np.linalg.qr(terms[:, others])
    weights = np.eye(len(overlap.weights))[overlap.lead]
    weights[others] = -np.linalg.lstsq(r, q.T @ terms[:, overlap.lead])[0]
    miss = float(np.linalg.norm(terms @ weights) / np.sqrt(problem.design.samples))
    if miss**2 > overlap.miss**2 * (1 + 12 / problem.design.samples):
        return overlap
    return Overlap(overlap.lead, weights, overlap.inflation, miss)


def power_families(sample: Array) -> Indices:
    """For each column, the column of which it is a whole power, or else itself."""
    roots = np.arange(sample.shape[1])
    with np.errstate(all="ignore"):
        logs = np.log(np.abs(sample))
        usable = np.flatnonzero(np.isfinite(logs).mean(axis=0) > 0.8)
        logs = logs[np.isfinite(logs[:, usable]).all(axis=1)][:, usable]
        if len(logs) < 4 or len(usable) < 2:
            return roots
        logs -= logs.mean(axis=0)
        products = logs.T @ logs
        slopes = products / np.diag(products)[:, None]
        is_power = (slopes * slopes.T > 1 - 1e-6) & (np.abs(slopes - np.rint(slopes)) < 1e-3)
    exponents = np.where(is_power & (slopes > 1.5), slopes, 0.0)
    powers = exponents.any(axis=0)
    roots[usable[powers]] = usable[exponents.argmax(axis=0)[powers]]
    return roots
