"""The terms that each feature gets, with R's treatment contrasts."""

import math
from itertools import product

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.expressions import is_factor, tree_of
from hatspace.models.model import Model
from hatspace.models.terms import INTERCEPT, Term
from hatspace.tables.profile import Profile, Profiles


def model_terms(model: Model, profiles: Profiles) -> list[Term]:
    """Main effects come before interactions, as `resolve` leaves them."""
    terms = [INTERCEPT] if model.intercept else []
    in_full = fully_coded(model, profiles)
    for name in model.features or ():
        if len(powers := model.powers(name)) == 1:
            own = column_terms(
                name, profiles[name], model.spans_constant, powers[0][1], (name, name) in in_full
            )
            terms += [term._replace(source=model.source(name)) for term in own]
            continue
        choices = [
            _parts(model, variable, profiles[variable], degree, (name, variable) in in_full)
            for variable, degree in powers
        ]
        _refuse_beyond_limit(len(terms) + math.prod(map(len, choices)), "at least ")
        # The first variable changes fastest, as in R.
        terms += [Term(name, parts=parts[::-1]) for parts in product(*reversed(choices))]
    _refuse_beyond_limit(len(terms))
    return terms


def fully_coded(model: Model, profiles: Profiles) -> set[tuple[str, str]]:
    """Each feature and factor in it that keeps every level, where others lose their base.

    A factor loses its base if the rest of the feature lies within an earlier one. With no
    intercept, the first factor keeps every level, or one would be pinned at 0.
    """
    found: set[tuple[str, str]] = set()
    earlier = [dict(model.powers(name)) for name in model.absorbed]
    # An absorbed column is a factor, and so stands in for no slope.
    earlier = [{name: 1 for name in group if profiles[name].is_text} for group in earlier]
    if absorbed := {name for group in model.absorbed for name in model.variables_in(group)}:
        earlier += [{name: 1} for name, source in model.variables if _codes(source, absorbed)]
    needs_constant = not model.spans_constant
    for name in model.features or ():
        powers = dict(model.powers(name))
        for factor in (variable for variable in powers if profiles[variable].is_text):
            rest = {other: degree for other, degree in powers.items() if other != factor}
            is_spanned = not rest or any(_lies_within(rest, other) for other in earlier)
            if needs_constant or not is_spanned:
                found.add((name, factor))
            needs_constant = False
        earlier.append(powers)
    return found


def column_terms(
    name: str, profile: Profile, intercept: bool, degree: int = 1, all_levels: bool = False
) -> list[Term]:
    """A factor's dummies, or a number's powers up to `degree`, about its mean if `intercept`."""
    if profile.is_text:
        return [Term(name, level) for level in profile.levels[0 if all_levels else 1 :]]
    centre = profile.centre
    linear = Term(name, shift=centre if intercept else 0.0)
    # A power of two, so that dividing by it is exact.
    scale = math.ldexp(1.0, math.frexp(max(profile.high - centre, centre - profile.low))[1])
    powers = (linear._replace(power=k, centre=centre, scale=scale) for k in range(2, degree + 1))
    return [linear, *powers]


def _parts(model: Model, name: str, profile: Profile, degree: int, all_levels: bool) -> list[Term]:
    """In their own units, since shifting one would mix the interaction with its main effects."""
    terms = column_terms(name, profile, False, degree, all_levels)
    return [Term(name, term.level, term.power, source=model.source(name)) for term in terms]


def _codes(source: str, columns: set[str]) -> bool:
    tree = tree_of(source)
    return is_factor(tree) and tree.parts[0].text in columns


def _lies_within(part: dict[str, int], whole: dict[str, int]) -> bool:
    return all(degree <= whole.get(variable, 0) for variable, degree in part.items())


def _refuse_beyond_limit(count: int, bound: str = "") -> None:
    if count > limits.TERMS:
        raise InputError(
            f"The model has {bound}{count:,} terms. The limit is {limits.TERMS:,}: choose fewer."
        )
