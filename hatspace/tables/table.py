"""A table of any size, reached only by passes over its batches."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hatspace import progress
from hatspace.tables.batch import Batch, stacked
from hatspace.tables.profile import Profiles, add_profiles, profile_batch
from hatspace.tables.spool import Spool

Runner = Callable[[Callable[[Batch], Any]], Iterator[Any]]
"""Applies a function to every batch in order, here or on a cluster."""

HEAD_ROWS = 500


@dataclass(frozen=True, eq=False)
class Table:
    columns: Profiles
    head: Batch
    """The first rows, for previews and for judging how the numbers were rounded."""
    run: Runner
    notes: tuple[str, ...] = ()
    """What reading left out or assumed."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """Columns that are no features unless asked for, and why."""
    parts: tuple[Table, ...] = ()
    """Tables that together have the same rows, gaps and labels, and may have counted them."""
    name: str = ""
    """The file's name without its folder. A frame has none."""
    sheets: tuple[str, ...] = ()
    """If it came from a workbook, the sheets of that, with its own first."""
    is_design_matrix: bool = False
    """If it came from a fitted model, whose columns are terms and not those of the user's table."""

    @classmethod
    def of(cls, batches: Iterable[Batch], store: Spool | list[Batch] | None = None) -> Table:
        """It takes one pass over the batches, and keeps them in `store` or else in a new spool."""
        kept = Spool() if store is None else store
        columns: Profiles = {}
        head = None
        for batch in batches:
            head = longer_head(head, batch)
            columns = add_profiles(columns, profile_batch(batch))
            kept.append(batch)
        assert head is not None
        return cls(columns, head, lambda work: map(work, kept))

    @property
    def rows(self) -> int:
        return next((column.present + column.missing for column in self.columns.values()), 0)

    @property
    def size(self) -> int:
        """In bytes."""
        return 8 * self.rows * (len(self.columns) + 1)

    def map[Result](self, work: Callable[[Batch], Result], stage: str) -> Iterator[Result]:
        """One pass: the result for each batch, in order. `stage` names it on the progress line."""
        done = 0
        for rows, result in self.run(lambda batch: (len(batch), work(batch))):
            done += rows
            progress.report(stage, done / max(self.rows, 1))
            yield result

    def why_unusable(self, name: str) -> str | None:
        """Why the column is no feature unless asked for, or None if it is one."""
        return self.set_aside.get(name) or self.columns[name].why_unusable()


def longer_head(head: Batch | None, following: Batch) -> Batch:
    """The head is the same however the rows were cut into batches."""
    if head is None:
        return following.take(slice(HEAD_ROWS))
    if len(head) == HEAD_ROWS:
        return head
    more = following.take(slice(HEAD_ROWS - len(head)))
    columns = {name: stacked(cells, more.columns[name]) for name, cells in head.columns.items()}
    return Batch(np.append(head.rows, head.rows[-1] + 1 + more.rows - more.rows[0]), columns)
