"""A model checked against a table, before any pass over its rows."""

import math
from dataclasses import replace

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.expressions import columns_of, is_factor, tree_of
from hatspace.models.model import Model
from hatspace.models.syntax import quoted
from hatspace.models.variables import (
    usable_columns,
)
from hatspace.tables.header import find_name
from hatspace.tables.options import HASHED
from hatspace.tables.profile import Profile, Profiles
from hatspace.tables.table import Table
from hatspace.wording import listed


def resolve(table: Table, model: Model) -> Model:
    """Checked, with the table's spellings, and with main effects before their interactions."""
    sources = dict(model.variables)
    interactions = dict(model.interactions)

    def variable(name: str) -> str:
        return name if name in sources else find_column(table, name)

    def feature(name: str) -> str:
        return name if name in interactions else variable(name)

    _check_definitions(table, model)
    target = variable(model.target)
    _check_target(table, target, sources.get(target))
    weights = model.weights and find_column(table, model.weights)
    if weights and table.columns[weights].is_text:
        raise InputError(f"The weights {weights!r} are text. Choose a column of numbers.")
    absorbed = tuple(dict.fromkeys(map(feature, model.absorbed)))
    grouping = [name for group in absorbed for name in model.variables_in(group)]
    if target in grouping:
        raise InputError(f"{target!r} is the target, so it cannot be absorbed too.")
    for name in grouping:
        _check_absorbed(table, name, sources)
    if model.features is None:
        taken = {*columns_of(target, sources.get(target)), weights, *grouping}
        features = [
            name for name in usable_columns(table, model.gaps_as_level) if name not in taken
        ]
    else:
        features = list(dict.fromkeys(map(feature, model.features)))
        features.sort(key=lambda name: len(interactions.get(name, "1")))
    degrees = {variable(name): degree for name, degree in model.degrees}
    for name, degree in degrees.items():
        if name not in features or is_factor_variable(table, name, sources.get(name)):
            raise InputError(f"{name!r} has a degree, but is not a numeric feature of the model.")
        _check_degree(name, degree)
    used = [part for name in features for part, _ in interactions.get(name, [(name, 1)])]
    if target in used:
        raise InputError(f"{target!r} is the target, so it cannot be a feature too.")
    for name in filter(None, (target, *used, weights)):
        for column in columns_of(name, sources.get(name)):
            if table.set_aside.get(column) == HASHED:
                raise too_many_levels(column)
            _check_column(column, table.columns[column], degrees.get(column, 1))
    return replace(
        model,
        target=target,
        features=(*features,),
        intercept=model.intercept and not absorbed,
        degrees=(*degrees.items(),),
        absorbed=absorbed,
        weights=weights or None,
    )


def find_column(table: Table, name: str) -> str:
    """The table's own spelling of a name. Raises if none or several match."""
    return find_name(table.columns, name)


def _check_definitions(table: Table, model: Model) -> None:
    """A formula makes sound ones, but a scene may have been written by hand."""
    sources = dict(model.variables)
    for name, source in sources.items():
        for column in columns_of(name, source):
            if column not in table.columns or table.columns[column].is_text:
                raise InputError(f"{name} needs a column of numbers called {column!r}.")
    for name, powers in model.interactions:
        is_known = all(part in sources or part in table.columns for part, _ in powers)
        is_new = name not in sources and name not in table.columns
        if len(dict(powers)) != len(powers) or len(powers) < 2 or not (is_known and is_new):
            raise InputError(f"The interaction {name!r} does not fit this table.")
        for part, degree in powers:
            _check_degree(part, degree)


def _check_target(table: Table, name: str, source: str | None) -> None:
    if source is not None:
        if is_factor(tree_of(source)):
            raise InputError(f"The target {name!r} is a factor. Choose a column of numbers.")
    elif table.columns[name].is_text and len(table.columns[name].levels) != 2:
        sample = listed(map(repr, table.columns[name].levels), most=3) or "many different words"
        raise InputError(
            f"The target {name!r} is text ({sample}). Choose a column of numbers, or one with "
            "two values."
        )


def _check_absorbed(table: Table, name: str, sources: dict[str, str]) -> None:
    if name in sources or not table.columns[name].present:
        raise InputError(f"{name!r} cannot be absorbed, as it is not a column with values.")
    if table.columns[name].crowded:
        raise InputError(
            f"The labels of {name!r} were too many to keep. To absorb it, give the formula when "
            "the table is opened, or press Factor beside it in the preview."
        )


def _check_degree(name: str, degree: int) -> None:
    if not 1 <= degree <= limits.DEGREE or degree != int(degree):
        raise InputError(f"The degree of {name!r} must be a whole number, 1 to {limits.DEGREE}.")


def _check_column(name: str, profile: Profile, degree: int) -> None:
    if not profile.present:
        raise InputError(f"Column {name!r} is empty.")
    if profile.is_text and profile.too_many_levels:
        raise too_many_levels(name)
    if abs(_log_size(profile)) * degree > math.log(limits.LARGEST_NUMBER):
        raise InputError(
            f"Column {name!r} or its powers lie beyond 1e±100, which is too far to square. "
            "Change its unit."
        )


def check_size(feature: str, model: Model, profiles: Profiles) -> None:
    """Raises if a product or power could lie beyond what float64 can square."""
    size = sum(_log_size(profiles[name]) * degree for name, degree in model.powers(feature))
    if abs(size) > math.log(limits.LARGEST_NUMBER):
        raise InputError(
            f"{feature} lies beyond 1e±100, which is too far to square. Change its columns' units."
        )


def _log_size(profile: Profile) -> float:
    is_numbers = profile.present and not profile.is_text
    return math.log(max(profile.high, -profile.low) or 1) if is_numbers else 0.0


def too_many_levels(name: str) -> InputError:
    """The error for a factor past the limit, which points to absorbing it."""
    return InputError(
        f"Column {name!r} has more than {limits.LEVELS} levels, the limit. A formula can absorb "
        f"any number: end it with | {quoted(name)}."
    )


def is_factor_variable(table: Table, name: str, source: str | None) -> bool:
    """Whether it is a column of text, or C() of one of numbers."""
    return table.columns[name].is_text if source is None else is_factor(tree_of(source))
