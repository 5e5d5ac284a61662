"""From the arguments that the command line and Python share to a table and a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hatspace.errors import InputError
from hatspace.fitted import is_fitted, read_fitted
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

    def read(self, data: Any, options: ReadOptions) -> tuple[Table, Model]:
        """With no target, the model is of the features alone."""
        if is_fitted(data):
            if self != Request() or options != ReadOptions():
                raise InputError(
                    "A fitted model brings its own target and features. Pass it alone."
                )
            return read_fitted(data)
        table = self._table(data, options)
        if self.target is None:
            return without_target(table), self._model(table, NO_TARGET)
        return table, self._model(table, self.target)

    def read_to_show(self, data: Any, options: ReadOptions) -> tuple[Table, Model]:
        """The page can change the features, and always has a target to draw."""
        table = replace(self, features=None)._table(data, options)
        return table, self._model(table, self.target or default_target(table))

    def _table(self, data: Any, options: ReadOptions) -> Table:
        used = [name for name in (self.target, *(self.features or ())) if name is not None]
        return read_table(data, replace(options, skip=(*options.skip, *self.exclude)), used or None)

    def _model(self, table: Table, target: str) -> Model:
        excluded = {find_name(table.columns, name) for name in self.exclude}
        if target != NO_TARGET and find_name(table.columns, target) in excluded:
            raise InputError(f"{target!r} is the target, so it cannot be excluded.")
        features = None
        if self.features is not None:
            named = (find_name(table.columns, name) for name in self.features)
            features = tuple(name for name in named if name not in excluded)
        return Model(target, features, self.intercept, (*self.degrees,))
