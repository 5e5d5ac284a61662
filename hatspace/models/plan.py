"""A model checked against a table and spelt out as terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatspace.errors import InputError
from hatspace.models.absorbing import absorb
from hatspace.models.contrasts import column_terms, model_terms
from hatspace.models.expressions import columns_of
from hatspace.models.model import Model
from hatspace.models.resolving import check_size, is_factor_variable, resolve, too_many_levels
from hatspace.models.selection import Selection
from hatspace.models.terms import Term, encode
from hatspace.models.variables import (
    select_rows,
    variable_profiles,
    with_gap_level,
)
from hatspace.tables.batch import Batch
from hatspace.tables.header import distinct
from hatspace.tables.profile import Profiles
from hatspace.tables.table import Table
from solvers.arrays import Array


@dataclass(frozen=True, eq=False)
class Plan:
    model: Model
    """With every name as the table spells it, and the features listed."""
    terms: tuple[Term, ...]
    target: Term
    selection: Selection
    rounding: Array
    profiles: Profiles
    """Of every column and variable. A factor's is of the rows used."""

    @property
    def gaps(self) -> frozenset[str]:
        """The columns whose missing values leave rows out."""
        return self.selection.gaps

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        """Of each feature that is a factor, in the rows used, with its base level first."""
        factors = (name for name in self.features if name in self.profiles)
        return {name: self.profiles[name].levels for name in factors if self.profiles[name].is_text}

    @cached_property
    def variables(self) -> list[str]:
        """The target, and those in the features."""
        parts = (name for feature in self.features for name in self.model.variables_in(feature))
        return list(dict.fromkeys((self.model.target, *parts)))

    @cached_property
    def columns(self) -> list[str]:
        """Those of the table that the model reads."""
        model = self.model
        names = (model.target, *self.features, *model.absorbed, *filter(None, [model.weights]))
        return list(dict.fromkeys(column for name in names for column in model.columns_in(name)))

    def has_levels(self, feature: str) -> bool:
        """Whether it is a factor or an interaction with one, whose terms have one VIF together."""
        return any(self.profiles[name].is_text for name in self.model.variables_in(feature))

    def is_interaction(self, feature: str) -> bool:
        return len(self.model.powers(feature)) > 1

    @property
    def features(self) -> tuple[str, ...]:
        """Main effects first, and then interactions by their order."""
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
        """y in these rows, as it is in the table. A target with two levels is 1 at the second."""
        return encode(batch, [self.target.unshifted])[:, 0]

    def entered(self, rows: Batch) -> tuple[Array, Array]:
        """The working columns and y of rows that are used, as they enter the fit."""
        # Absorbed effects were found for the shifted target, and hold its mean.
        target = self.target if self.model.absorbed else self.target.unshifted
        columns = self.selection.columns(rows, (*self.terms, target))
        return columns[:, :-1], columns[:, -1]


def plan_model(table: Table, model: Model, also_complete: Iterable[str] = ()) -> Plan:
    """Checks the model, and makes any passes that its levels, weights and absorbed factors need.

    Rows with a gap in `also_complete` are left out too, so that two models can share their rows.
    """
    model = resolve(table, model)
    in_features = (name for feature in model.features or () for name in model.variables_in(feature))
    sources = {name: model.source(name) for name in (model.target, *in_features)}
    rows = select_rows(table, _gaps(table, model, sources, also_complete), model.weights)
    profiles = table.columns | _own_profiles(table, model, sources, rows)
    for name in (model.target, *(model.features or ())):
        check_size(name, model, profiles)

    terms = model_terms(model, profiles)
    if not terms:
        need = (
            "Name a feature before the |"
            if model.absorbed
            else "Choose a feature, or keep the intercept"
        )
        raise InputError(f"The model has no terms. {need}.")
    rounding = [
        abs(term.shift)
        if term.shift and term.power == 1 and not profiles[str(term.column)].exact
        else 0
        for term in terms
    ]
    (target,) = column_terms(model.target, profiles[model.target], model.spans_constant)
    target = target._replace(source=model.source(model.target))
    if model.absorbed:
        groups = tuple(map(model.variables_in, model.absorbed))
        rows = rows._replace(effects=absorb(table, groups, (*terms, target), rows))
    return Plan(model, tuple(terms), target, rows, np.array(rounding, dtype=np.float64), profiles)


def _gaps(
    table: Table, model: Model, sources: dict[str, str | None], others: Iterable[str]
) -> frozenset[str]:
    needed = {*others, *(member for _, group in model.combined for member in group)}
    needed.update(filter(None, [model.weights]))
    for name, source in sources.items():
        if name == model.target or not (
            model.gaps_as_level and is_factor_variable(table, name, source)
        ):
            needed.update(columns_of(name, source))
    if not model.gaps_as_level:
        needed.update(name for group in model.absorbed for name in model.variables_in(group))
    return frozenset(name for name in needed if table.columns[name].missing)


def _own_profiles(
    table: Table, model: Model, sources: dict[str, str | None], rows: Selection
) -> Profiles:
    """Of the variables that the table's profiles do not describe."""
    factors = [
        name
        for name in sources
        if name != model.target and is_factor_variable(table, name, sources[name])
    ]
    recounted = factors if rows.gaps or rows.weights else []
    wanted = {name: source for name, source in sources.items() if source or name in recounted}
    profiles = variable_profiles(table, wanted, rows) if wanted else {}
    for name in factors:
        profile = profiles.get(name) or table.columns[name]
        if profile.too_many_levels:
            raise too_many_levels(name)
        if model.gaps_as_level:
            profiles[name] = with_gap_level(profile)
    return profiles


def default_target(table: Table) -> str:
    """The last usable column of numbers."""
    for name, profile in reversed(table.columns.items()):
        if not profile.is_text and not table.why_unusable(name):
            return name
    raise InputError("The table has no column of numbers to fit.")


def target_note(plan: Plan) -> str | None:
    """For a target with two values."""
    name = plan.model.target
    profile = plan.profiles[plan.model.target]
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
