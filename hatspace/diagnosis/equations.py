"""Relations written out in the user's names and units."""

from collections.abc import Iterable, Sequence

import numpy as np

from solvers.arrays import Array

EXACT_DIGITS = 10


def linear_sum(parts: Iterable[tuple[float, str]], digits: int) -> str:
    """An empty name makes a constant.

    >>> linear_sum([(1, "a"), (-2.5, "b"), (3, "")], 4)
    'a - 2.5 * b + 3'
    """
    text = ""
    for weight, name in parts:
        # Prefer the short spelling where the digits beyond it are only rounding.
        short = float(f"{abs(weight):.6g}")
        size = (
            short if abs(short - abs(weight)) < 1e-8 * short else float(f"{abs(weight):.{digits}g}")
        )
        figure = f"{size:.12g}"
        part = figure if not name else name if size == 1 else f"{figure} * {name}"
        text += f" - {part}" if weight < 0 else f" + {part}"
    return text[3:] if text.startswith(" +") else f"-{text[3:]}" if text else "0"


def solved_for(
    lead: int, weights: Array, names: Sequence[str], intercept: int | None, digits: int
) -> str:
    others = [term for term in np.flatnonzero(weights).tolist() if term != lead]
    others.sort(key=lambda term: (term == intercept, weights[term] / weights[lead] > 0))
    parts = ((-weights[t] / weights[lead], "" if t == intercept else names[t]) for t in others)
    return f"{names[lead]} {'=' if digits == EXACT_DIGITS else '≈'} {linear_sum(parts, digits)}"


def natural_lead(weights: Array, intercept: int | None) -> int:
    """The term that is a plain sum of the others if there is one, else the last."""
    terms = np.flatnonzero(weights).tolist()

    def minus_signs(lead: int) -> float:
        alike = (term for term in terms if term != lead and weights[term] * weights[lead] > 0)
        return sum(0.5 if term == intercept else 1.0 for term in alike)

    return int(min((term for term in reversed(terms) if term != intercept), key=minus_signs))


def exact_equation(weights: Array, names: Sequence[str], intercept: int | None) -> str:
    lead = natural_lead(weights, intercept)
    terms = [term for term in np.flatnonzero(weights).tolist() if term != intercept]
    if len(terms) > 1 and intercept is not None and (weights[terms] / weights[lead] > 0).all():
        left = linear_sum(((weights[t] / weights[lead], names[t]) for t in terms), EXACT_DIGITS)
        total = [(-weights[intercept] / weights[lead], "")] if weights[intercept] else []
        return f"{left} = {linear_sum(total, EXACT_DIGITS)}"
    return solved_for(lead, weights, names, intercept, EXACT_DIGITS)
