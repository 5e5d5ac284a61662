"""Relations written out in the user's names and units."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

import numpy as np

from geometry.columns import Columns, settled
from geometry.formula import Formula, plain_formula
from hatspace.diagnosis.case import Case
from hatspace.wording import number

_REGRESSANDS_TRIED = 4
_LIGHT = 0.6
_SPANS = (
    ("year", 365.25),
    ("day", 1),
    ("hour", 1 / 24),
    ("minute", 1 / 1440),
    ("second", 1 / 86400),
)


def linear_sum(parts: Iterable[tuple[float, str]]) -> str:
    """With every digit of each weight. An empty name makes a constant.

    >>> linear_sum([(1, "a"), (-2.5, "b"), (1700000012, "")])
    'a - 2.5 * b + 1700000012'
    """
    text = ""
    for weight, name in parts:
        figure = repr(abs(float(weight))).removesuffix(".0")
        part = figure if not name else name if abs(weight) == 1 else f"{figure} * {name}"
        if weight:
            text += f" - {part}" if weight < 0 else f" + {part}"
    return text[3:] if text.startswith(" +") else f"-{text[3:]}" if text else "0"


def equation(formula: Formula, names: Sequence[str], exact: bool, as_total: bool = False) -> str:
    """`as_total` writes a + b = 1 where it would be b = -a + 1."""
    parts = sorted(zip(formula.terms, formula.weights, strict=True))
    if as_total and parts and max(formula.weights) < 0:
        parts = sorted([(formula.regressand, -1.0), *parts])
        left = linear_sum((-weight, names[term]) for term, weight in parts)
        return f"{left} = {linear_sum([(formula.constant, '')])}"
    right = [*((weight, names[term]) for term, weight in parts), (formula.constant, "")]
    plus_first = sorted(right[:-1], key=lambda part: part[0] < 0)
    if plus_first and plus_first[0][0] < 0 < formula.constant:
        right = [right[-1], *plus_first]
    else:
        right = [*plus_first, right[-1]]
    return f"{names[formula.regressand]} {'=' if exact else '≈'} {linear_sum(right)}"


def natural_regressands(
    columns: Columns, terms: Sequence[int], weights: Sequence[float]
) -> list[int]:
    """The terms of a relation, with first those that are most nearly a plain sum of the others.

    Then come the weightiest, and then the last. A light term comes late whatever its sign, since
    the rest would still overlap without it.
    """
    plus = sum(weight > 0 for weight in weights)
    sizes = np.abs(weights) * [columns.length(term) for term in terms]

    def rank(at: int) -> tuple[bool, int, float, int]:
        alike = plus if weights[at] > 0 else len(terms) - plus
        size = settled(sizes[at] / sizes.max())
        return size < _LIGHT, alike, -size, -at

    return [terms[at] for at in sorted(range(len(terms)), key=rank)]


def plainest(
    columns: Columns, terms: Sequence[int], regressands: Sequence[int], exact: bool
) -> Formula:
    """The relation among `terms`, solved for whichever of `regressands` reads best."""

    def awkwardness(formula: Formula) -> tuple[int, bool, int, int]:
        minus_signs = sum(weight < 0 for weight in formula.weights)
        fractions = sum(abs(weight) < 1 for weight in formula.weights)
        return minus_signs, formula.constant < 0, fractions, formula.digits

    formulas = []
    for regressand in regressands[:_REGRESSANDS_TRIED]:
        formulas.append(
            plain_formula(columns, regressand, [t for t in terms if t != regressand], exact)
        )
        if (
            len(terms) > 2 and min(formulas[-1].weights) > 0
        ):  # No other regressand gives a plain sum.
            break
    return min(formulas, key=awkwardness)


def amount(case: Case, term: int, value: float, digits: int = 2) -> str:
    """A difference in this term's units."""
    return span_of_time(value) if case.unit(term) else number(float(f"{value:.{digits}g}"), 6)


def missing_by(case: Case, term: int, miss: float) -> str:
    """`miss` is a root mean square, in the units of the term."""
    return f"with a root mean square miss of {amount(case, term, miss)}"


def span_of_time(days: float) -> str:
    """
    >>> span_of_time(0.015), span_of_time(30), span_of_time(1), span_of_time(1 / 24)
    ('21.6 minutes', '30 days', '24 hours', '60 minutes')
    """
    noun, length = next((span for span in _SPANS if abs(days) >= 1.999 * span[1]), _SPANS[-1])
    figure = number(days / length, 3)
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def in_readable_units(case: Case, formula: Formula) -> str:
    """What the numbers mean, if dates or durations take part. It ends in a space."""
    units = {case.unit(term) for term in (formula.regressand, *formula.terms)} - {None}
    if not units:
        return ""
    scale = "Dates are in days" if "date" in units else "Durations are in days"
    pairs = zip(formula.weights, formula.terms, strict=True)
    dates = sum(weight for weight, term in pairs if case.unit(term) == "date")
    unit = case.unit(formula.regressand)
    constant = abs(formula.constant)
    figure = linear_sum([(constant, "")])
    if unit and constant and abs(dates - (unit == "date")) < 1e-9:
        return f"{scale}, so {figure} is {span_of_time(constant)}. "
    if unit == "date" and not dates and 0 < formula.constant < 2e6:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(constant * 86400))
        return f"{scale}, so {figure} is {str(moment).removesuffix(' 00:00:00')}. "
    return f"{scale} since 1970-01-01. " if "date" in units else f"{scale}. "
