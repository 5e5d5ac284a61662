"""What the user asks to fit."""

from dataclasses import dataclass
from typing import Literal

from hatspace.models.expressions import columns_of

Scaling = Literal["none", "centre", "standardise"]
Powers = tuple[tuple[str, int], ...]
"""Variables, each with its degree."""


@dataclass(frozen=True)
class Model:
    """A variable is a column, or one of `variables`. A feature is a variable or an interaction."""

    target: str
    features: tuple[str, ...] | None = None
    """None stands for every usable column that has no other role."""
    intercept: bool = True
    degrees: Powers = ()
    scaling: Scaling = "none"
    """How numeric features are expressed. It applies with an intercept only."""
    combined: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Columns made by averaging others, with their members."""
    variables: tuple[tuple[str, str], ...] = ()
    """Those worked out from columns: each name, with its source in formula syntax."""
    interactions: tuple[tuple[str, Powers], ...] = ()
    """Each name, with what it multiplies."""
    absorbed: tuple[str, ...] = ()
    """Columns, or interactions of them, whose levels are projected out. They hold the intercept."""
    weights: str | None = None
    gaps_as_level: bool = False
    """A gap in a factor is a level of its own, and leaves no row out."""
    from_all: bool = False
    """The features began as every usable column, so a report names those that were not usable."""

    @property
    def spans_constant(self) -> bool:
        """Whether an intercept or absorbed factors fit the mean."""
        return self.intercept or bool(self.absorbed)

    def source(self, variable: str) -> str | None:
        """None for a column as it is."""
        return dict(self.variables).get(variable)

    def powers(self, feature: str) -> Powers:
        """What a feature or an absorbed factor multiplies."""
        alone = ((feature, dict(self.degrees).get(feature, 1)),)
        return dict(self.interactions).get(feature, alone)

    def variables_in(self, feature: str) -> tuple[str, ...]:
        """For a:b that is a and b, and for a main effect itself alone."""
        return tuple(variable for variable, _ in self.powers(feature))

    def columns_in(self, feature: str) -> tuple[str, ...]:
        """The table's columns that it is made from."""
        variables = self.variables_in(feature)
        return tuple(column for name in variables for column in columns_of(name, self.source(name)))

    def main_effects(self, feature: str) -> tuple[str, ...]:
        """The features under this interaction: a, b and a:b are all under a:b:c."""
        whole = set(self.variables_in(feature))
        if len(whole) < 2:
            return ()
        parts = {name: {part for part, _ in powers} for name, powers in self.interactions}
        return tuple(name for name in self.features or () if parts.get(name, {name}) < whole)

    def has_main_effects(self, feature: str) -> bool:
        """Whether the model has everything under this feature: for a:b:c, all six."""
        return len(self.main_effects(feature)) == 2 ** len(self.variables_in(feature)) - 2

    def interactions_over(self, feature: str) -> tuple[str, ...]:
        """The features that this one is a main effect of."""
        own = set(self.variables_in(feature))
        over = (name for name, powers in self.interactions if own < set(dict(powers)))
        return tuple(name for name in over if name in (self.features or ()))
