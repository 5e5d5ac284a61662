"""Results of passes over a table, which live as long as that table does."""

from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from hatspace.tables.table import Table

Key = TypeVar("Key")
Value = TypeVar("Value")


class PerTable(Generic[Key, Value]):
    """One kind of result. A value must not refer to its table, or neither would be freed."""

    def __init__(self) -> None:
        self._results: WeakKeyDictionary[Table, dict[Key, Value]] = WeakKeyDictionary()

    def of(self, table: Table) -> dict[Key, Value]:
        return self._results.setdefault(table, {})
