"""The columns that pandas or R may hold in a type that would change an exported model."""

from typing import Literal

from hatspace.models.expressions import columns_of
from hatspace.models.plan import Plan
from hatspace.tables.profile import Profile, Profiles

Conversion = Literal["whole number", "truth value", "date", "duration"]


def conversions(plan: Plan, columns: Profiles) -> dict[str, Conversion]:
    """For each such column, what it holds. `columns` are the profiles of the whole table.

    Integers overflow in arithmetic, booleans and dates pass for factors, and the words TRUE and
    FALSE are read as booleans.
    """
    model = plan.model
    combined = dict(model.combined)
    found: dict[str, Conversion] = {}
    for variable in plan.variables:
        for name in combined.get(variable) or columns_of(variable, model.source(variable)):
            profile = columns[name]
            if profile.unit:
                found[name] = profile.unit
            elif truth_levels(profile):
                found[name] = "truth value"
            elif profile.exact and not profile.is_text and _needs_floats(plan, variable):
                found[name] = "whole number"
    return found


def truth_levels(profile: Profile) -> dict[bool, str]:
    """How a factor spells true and false. Empty if it has any other level."""
    spellings = {level.casefold(): level for level in profile.levels}
    if spellings.keys() != {"true", "false"}:
        return {}
    return {True: spellings["true"], False: spellings["false"]}


def _needs_floats(plan: Plan, variable: str) -> bool:
    """Whether it enters arithmetic, or may be a boolean where a factor would keep both levels."""
    model = plan.model
    profile = plan.profiles[variable]
    if profile.is_text:
        return False
    features = [name for name in plan.features if variable in model.variables_in(name)]
    has_powers = any(dict(model.powers(name))[variable] > 1 for name in features)
    if model.source(variable) or has_powers:
        return True
    if (profile.low, profile.high) != (0, 1):
        return False
    lacks_margin = not all(map(model.has_main_effects, features))
    return variable == model.target or not model.spans_constant or lacks_margin
