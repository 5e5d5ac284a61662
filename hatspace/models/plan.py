"""A model checked against a table and spelt out as terms."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.kept import PerTable
from hatspace.models.model import Model
from hatspace.models.terms import INTERCEPT, Term, encode, expansion
from hatspace.tables.batch import Batch
from hatspace.tables.header import distinct, find_name
from hatspace.tables.profile import Profile, Profiles, add_profiles
from hatspace.tables.table import Table
from hatspace.wording import listed
from solvers.arrays import Array
from solvers.caching import cached_property
from solvers.coding import Coding

_LEVELS: PerTable[tuple[frozenset[str], tuple[str, ...]], Profiles] = PerTable()
"""By the columns whose gaps leave rows out, and the factors that were counted."""


@dataclass(frozen=True, eq=False)
class Plan:
    model: Model
    """With every name as the table spells it, and the features listed."""
    terms: tuple[Term, ...]
    target: Term
    gaps: frozenset[str]
    """The columns whose missing values leave rows out."""
    rounding: Array
    levels: dict[str, list[str]]
    """Of each factor in the complete rows, with its base level first."""

    @property
    def features(self) -> tuple[str, ...]:
        return self.model.features or ()

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each feature's terms are. A factor with one level has none, and is not here."""
        places: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            if term.column is not None:
                places.setdefault(term.column, []).append(at)
        return places

    @cached_property
    def names(self) -> list[str]:
        """Distinct, even if a column is called `intercept` or `x^2`."""
        taken: set[str] = set()
        names = []
        for term in self.terms:
            names.append(distinct(term.name, taken))
            taken.add(names[-1])
        return names

    def response(self, batch: Batch) -> Array:
        """y in these rows. A target with two levels is 1 at the second."""
        if self.target.level is None:
            return batch.numbers(self.model.target)
        return encode(batch, [self.target])[:, 0]

    def coding(self, working: Array, ones: Array) -> Coding:
        """`working` and `ones` give the means and spreads that centring needs."""
        coding = Coding.plain(len(self.terms), 0 if self.model.intercept else None)
        coding.rounding[:] = self.rounding
        scaling = self.model.scaling if self.model.intercept else "none"
        for at, term in enumerate(self.terms):
            if not term.is_number:
                continue
            first = at - term.power + 1
            origin, unit = -term.lead, 1.0
            if scaling != "none":
                origin = float(ones @ working[:, first] / (ones @ ones))
            if scaling == "standardise":
                unit = (
                    math.sqrt(np.sum((working[:, first] - origin * ones) ** 2) / (ones @ ones)) or 1
                )
            if term.power == 1:
                coding.to_terms[at, at] = unit
                coding.to_terms[0, at] += origin
                continue
            for row, weight in zip(
                [0, *range(first, at + 1)], expansion(term, origin, unit), strict=True
            ):
                coding.to_terms[row, at] = float(weight)
                coding.to_terms_low[row, at] = float(weight - weight.from_float(float(weight)))
        return coding


def plan_model(table: Table, model: Model, also_complete: Iterable[str] = ()) -> Plan:
    model = resolve(table, model)
    features, degrees = model.features or (), dict(model.degrees)
    members = (member for _, group in model.combined for member in group)
    used = (model.target, *features, *members, *also_complete)
    gaps = frozenset(name for name in used if table.columns[name].missing)
    factors = [name for name in features if table.columns[name].is_text]
    profiles = table.columns
    if gaps and factors:
        profiles = profiles | _complete_profiles(table, gaps, factors)

    terms = [INTERCEPT] if model.intercept else []
    for name in features:
        # Without an intercept the first factor keeps every level, or one would be pinned at 0.
        all_levels = not model.intercept and factors[:1] == [name]
        terms += column_terms(
            name, profiles[name], model.intercept, degrees.get(name, 1), all_levels
        )
    if not terms:
        raise InputError("The model has no terms. Choose a feature, or keep the intercept.")
    if len(terms) > limits.TERMS:
        raise InputError(
            f"The model has {len(terms):,} terms. The limit is {limits.TERMS:,}: choose fewer."
        )
    rounding = [
        abs(term.lead) if term.column and term.power == 1 and not profiles[term.column].exact else 0
        for term in terms
    ]
    (target,) = column_terms(model.target, profiles[model.target], model.intercept)
    levels = {name: profiles[name].levels for name in factors}
    return Plan(model, tuple(terms), target, gaps, np.array(rounding, dtype=np.float64), levels)


def column_terms(
    name: str, profile: Profile, intercept: bool, degree: int = 1, all_levels: bool = False
) -> list[Term]:
    if profile.is_text:
        return [Term(name, level) for level in profile.levels[0 if all_levels else 1 :]]
    centre = profile.centre
    linear = Term(name, lead=centre if intercept else 0.0)
    # A power of two, so that dividing by it is exact.
    scale = math.ldexp(1.0, math.frexp(max(profile.high - centre, centre - profile.low))[1])
    powers = (linear._replace(power=k, centre=centre, scale=scale) for k in range(2, degree + 1))
    return [linear, *powers]


def resolve(table: Table, model: Model) -> Model:
    target = find_column(table, model.target)
    if table.columns[target].is_text and len(table.columns[target].levels) != 2:
        sample = listed(map(repr, table.columns[target].levels), most=3) or "many different words"
        raise InputError(
            f"The target {target!r} is text ({sample}). Choose a column of numbers, or one with "
            "two values."
        )
    if model.features is None:
        features = [
            name for name in table.columns if name != target and not table.why_unusable(name)
        ]
    else:
        features = list(dict.fromkeys(find_column(table, name) for name in model.features))
    if target in features:
        raise InputError(f"{target!r} is the target, so it cannot be a feature too.")
    degrees = {find_column(table, name): degree for name, degree in model.degrees}
    for name, degree in degrees.items():
        if name not in features or table.columns[name].is_text:
            raise InputError(f"{name!r} has a degree, but is not a numeric feature of the model.")
        if not 1 <= degree <= limits.DEGREE or degree != int(degree):
            raise InputError(
                f"The degree of {name!r} must be a whole number, 1 to {limits.DEGREE}."
            )
    for name in (target, *features):
        _check_column(name, table.columns[name], degrees.get(name, 1))
    return replace(model, target=target, features=(*features,), degrees=(*degrees.items(),))


def find_column(table: Table, name: str) -> str:
    return find_name(table.columns, name)


def default_target(table: Table) -> str:
    """The last usable column of numbers."""
    for name, profile in reversed(table.columns.items()):
        if not profile.is_text and not table.why_unusable(name):
            return name
    raise InputError("The table has no column of numbers to fit.")


def target_note(table: Table, plan: Plan) -> str | None:
    """For a target with two values."""
    name, profile = plan.model.target, table.columns[plan.model.target]
    if profile.is_text:
        coding = f"is fitted as 0 for {profile.levels[0]!r} and 1 for {profile.levels[1]!r}"
    elif profile.exact and (profile.low, profile.high) == (0, 1):
        coding = "is 0 or 1"
    else:
        return None
    return (
        f"The target {name!r} {coding}, so this is a linear probability model. "
        "The findings on overlap apply to a logistic model too."
    )


def _check_column(name: str, profile: Profile, degree: int) -> None:
    size = max(profile.high, -profile.low)
    if not profile.present:
        raise InputError(f"Column {name!r} is empty.")
    if profile.is_text:
        if profile.too_many_levels:
            raise InputError(f"Column {name!r} has more than {limits.LEVELS} levels, the limit.")
    elif abs(math.log(size or 1)) * degree > math.log(limits.LARGEST_NUMBER):
        raise InputError(
            f"Column {name!r} or its powers lie beyond 1e±100, which is too far to square. "
            "Change its unit."
        )


def _complete_profiles(table: Table, gaps: frozenset[str], factors: list[str]) -> Profiles:
    """A level that occurs only in incomplete rows must get no column."""

    def profile(batch: Batch) -> Profiles:
        complete = batch.complete(gaps)
        return {name: Profile.of(batch.columns[name][complete]) for name in factors}

    if table.parts:
        parts = (_complete_profiles(part, gaps, factors) for part in table.parts)
        return reduce(add_profiles, parts)
    kept, key = _LEVELS.of(table), (gaps, tuple(factors))
    if key not in kept:
        kept[key] = reduce(add_profiles, table.map(profile, "Counting levels"))
    return {name: replace(found, is_text=True) for name, found in kept[key].items()}
