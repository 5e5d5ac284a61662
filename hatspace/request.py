"""From the arguments that the command line and Python share to a table and a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hatspace.errors import InputError
from hatspace.fitted import is_fitted, read_fitted
from hatspace.models.formulas import absorbed_columns, formula_columns, read_formula
from hatspace.models.model import Model
from hatspace.models.plan import default_target
from hatspace.models.untargeted import NO_TARGET, without_target
from hatspace.tables.header import find_name
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table
from hatspace.tables.table import Table


@dataclass(frozen=True)
class Request:
    target: str | None = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    intercept: bool = True
    degrees: Sequence[tuple[str, int]] = ()
    formula: str | None = None
    weights: str | None = None
    gaps_as_level: bool = False

    def __post_init__(self) -> None:
        is_spelt_out = self.target is not None or self.features is not None or self.degrees
        if self.formula is not None and (is_spelt_out or not self.intercept):
            raise InputError(
                "A formula names the target, the features, their powers and the intercept, so "
                "give it in place of those options."
            )

    def read(self, data: Any, options: ReadOptions) -> tuple[Table, Model]:
        """With no target, the model is of the features alone."""
        if is_fitted(data):
            if self != Request() or options != ReadOptions():
                raise InputError(
                    "A fitted model brings its own target and features. Pass it alone."
                )
            return read_fitted(data)
        table = self._table(data, options)
        if self.formula is not None:
            if self.formula.lstrip().startswith("~"):
                table = without_target(table)
            return table, self._from_formula(table, self.formula)
        if self.target is None:
            return without_target(table), self._model(table, NO_TARGET)
        return table, self._model(table, self.target)

    def read_to_show(self, data: Any, options: ReadOptions) -> tuple[Table, Model]:
        """The page can change the features, and always has a target to draw."""
        if self.formula is not None:
            table = self._table(data, options)
            return table, self._from_formula(table, self.formula)
        table = replace(self, features=None)._table(data, options)
        return table, self._model(table, self.target or default_target(table))

    def _table(self, data: Any, options: ReadOptions) -> Table:
        used = [name for name in (self.target, *(self.features or ())) if name is not None]
        options = replace(options, skip=(*options.skip, *self.exclude))
        if self.formula is not None:
            used = formula_columns(self.formula)
            options = replace(options, identifiers=absorbed_columns(self.formula))
        if self.weights is not None and len(used) > 1:
            used.append(self.weights)
        return read_table(data, options, used or None)

    def _from_formula(self, table: Table, formula: str) -> Model:
        """A dot leaves the excluded columns out, and to name one as well is a contradiction."""
        model = read_formula(table, formula, self.weights, self.gaps_as_level)
        names = (model.target, *(model.features or ()), *model.absorbed)
        used = {column for name in names for column in model.columns_in(name)}
        for name in self.exclude:
            if find_name(table.columns, name) in used:
                raise InputError(f"{name!r} is in the formula, so it cannot be excluded.")
        return model

    def _model(self, table: Table, target: str) -> Model:
        excluded = {find_name(table.columns, name) for name in self.exclude}
        if target != NO_TARGET and find_name(table.columns, target) in excluded:
            raise InputError(f"{target!r} is the target, so it cannot be excluded.")
        features = None
        if self.features is not None:
            named = (find_name(table.columns, name) for name in self.features)
            features = tuple(name for name in named if name not in excluded)
        return Model(
            target,
            features,
            self.intercept,
            (*self.degrees,),
            weights=self.weights,
            gaps_as_level=self.gaps_as_level,
        )
