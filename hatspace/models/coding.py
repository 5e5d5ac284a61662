"""From the coefficients of working columns to those of the terms that users read."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from hatspace.errors import InputError
from hatspace.models.model import Scaling
from hatspace.models.terms import INTERCEPT, Term, expansion
from solvers.arrays import Array
from solvers.coding import Coding

_Monomial = frozenset[tuple[str | None, str | None, int]]
"""A term apart from how it is shifted: the variable, level and power of each of its factors."""


def coding_of(terms: Sequence[Term], scaling: Scaling, working: Array, ones: Array) -> Coding:
    """`working` and `ones` give the means and spreads that centring needs."""
    has_intercept = terms[0] == INTERCEPT
    coding = Coding.plain(len(terms), 0 if has_intercept else None)
    scaling = scaling if has_intercept else "none"
    units = {
        term.column: (term.shift, *_origin_and_unit(term, scaling, working[:, at], ones))
        for at, term in enumerate(terms)
        if term.is_number and term.power == 1 and not term.parts
    }
    places: dict[_Monomial, int] = {}
    for at, term in enumerate(terms):
        if not term.is_number or (term.parts and scaling == "none"):
            continue
        if term.power == 1 and not term.parts:
            _, origin, coding.to_terms[at, at] = units[term.column]
            if has_intercept:
                coding.to_terms[0, at] += origin
            continue
        places = places or {_monomial(each.factors): place for place, each in enumerate(terms)}
        for monomial, weight in _expanded(term, units).items():
            if (row := places.get(monomial)) is not None:
                coding.to_terms[row, at] = float(weight)
                coding.to_terms_low[row, at] = float(weight - Fraction(float(weight)))
            elif term.parts:
                raise _lacks_main_effects(term)
    return coding


def _origin_and_unit(
    term: Term, scaling: Scaling, column: Array, ones: Array
) -> tuple[float, float]:
    """The working column is origin + unit·t, where t is the variable as users see it."""
    if scaling == "none":
        return -term.shift, 1.0
    origin = float(ones @ column / (ones @ ones))
    if scaling == "centre":
        return origin, 1.0
    return origin, math.sqrt(np.sum((column - origin * ones) ** 2) / (ones @ ones)) or 1.0


def _expanded(
    term: Term, units: dict[str | None, tuple[float, float, float]]
) -> dict[_Monomial, Fraction]:
    """The working column as a sum of terms."""
    sums = []
    for factor in term.factors:
        if not factor.is_number:
            sums.append([(factor, Fraction(1))])
            continue
        if factor.column not in units:
            raise _lacks_main_effects(term)
        shift, origin, unit = units[factor.column]
        start = Fraction(origin) + Fraction(shift) - Fraction(factor.shift)
        weights = enumerate(expansion(factor, start, unit))
        sums.append([(factor._replace(power=power), weight) for power, weight in weights])
    return {
        _monomial([factor for factor, _ in chosen]): math.prod(
            (weight for _, weight in chosen), start=Fraction(1)
        )
        for chosen in product(*sums)
    }


def _monomial(factors: Sequence[Term]) -> _Monomial:
    return frozenset((f.column, f.level, f.power) for f in factors if f.column and f.power)


def _lacks_main_effects(term: Term) -> InputError:
    return InputError(
        f"Centring would change the model, since {term.column} lacks a main effect. "
        "Add that, or leave the features unscaled."
    )
