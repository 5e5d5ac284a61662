"""Features are screened alone by giving them a target of zeros, which leaves nothing to fit."""

from dataclasses import replace

import numpy as np

from hatspace.tables.batch import Batch
from hatspace.tables.profile import Profile
from hatspace.tables.table import Table

NO_TARGET = ""
"""The name of that target. The reader gives no column an empty name."""


def without_target(table: Table) -> Table:
    """A view of the table with a column of zeros called `NO_TARGET`."""
    return replace(
        table,
        columns=table.columns | {NO_TARGET: Profile(table.rows, 0, low=0.0, high=0.0)},
        head=_with_zeros(table.head),
        run=lambda work: table.run(lambda batch: work(_with_zeros(batch))),
    )


def _with_zeros(batch: Batch) -> Batch:
    return replace(batch, columns={**batch.columns, NO_TARGET: np.zeros(len(batch))})
