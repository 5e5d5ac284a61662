"""Results of passes over a table, which live as long as that table does."""

from collections.abc import Callable, Collection, Hashable
from functools import reduce
from typing import cast
from weakref import WeakKeyDictionary

from hatspace.tables.batch import Batch
from hatspace.tables.table import Table


class PerTable[Key, Value]:
    """One kind of result. A value must not refer to its table, or neither would be freed."""

    def __init__(self) -> None:
        self._results: WeakKeyDictionary[Table, dict[Key, Value]] = WeakKeyDictionary()

    def of(self, table: Table) -> dict[Key, Value]:
        """The table's own results, to read and to add to."""
        return self._results.setdefault(table, {})


_MOST_KEPT = 500
_GATHERED: PerTable[Hashable, object] = PerTable()
"""A key names its pass, and so settles the type of its result."""


def gathered[Value](
    table: Table,
    key: Hashable,
    names: Collection[str],
    work: Callable[[Batch], Value],
    add: Callable[[Value, Value], Value],
    stage: str = "Checking rows",
) -> Value:
    """One pass, in which `work` reads the values of the columns `names`.

    A scene's table is made afresh for each update, so results are kept with its stored part.
    """
    if len(table.parts) == 1:
        # It is an edited copy, in which the edited column has a new profile.
        same = all(table.columns[name] is table.parts[0].columns.get(name) for name in names)
    else:
        same = bool(table.parts)
    if same:
        return reduce(add, (gathered(part, key, names, work, add, stage) for part in table.parts))
    kept = _GATHERED.of(table)
    if (result := kept.get(key)) is None:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        result = kept[key] = reduce(add, table.map(work, stage))
    return cast(Value, result)
