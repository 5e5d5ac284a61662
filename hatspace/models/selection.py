"""Which rows a fit uses, and how each of them enters it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hatspace.models.effects import Effects
from hatspace.models.terms import Term, encode
from hatspace.tables.batch import Batch
from solvers.arrays import Array, Mask


class Selection(NamedTuple):
    """It holds no table, so it can be sent to workers, and be the key of a pass."""

    gaps: frozenset[str] = frozenset()
    """The columns whose missing values leave rows out."""
    weights: str | None = None
    """A row whose weight is 0 is left out, as in R."""
    mean_weight: float | None = None
    """Weights are divided by it, so that they add up to the rows. None weighs all rows alike."""
    effects: Effects | None = None

    @property
    def plain(self) -> Selection:
        """The same rows, with no weights and nothing absorbed."""
        return Selection(self.gaps, self.weights)

    def uses(self, batch: Batch) -> Mask:
        """For each row: whether it is complete, with a weight above 0."""
        used = batch.complete(self.gaps)
        return used if self.weights is None else used & (batch.numbers(self.weights) > 0)

    def of(self, batch: Batch) -> Batch:
        """The rows that are used."""
        used = self.uses(batch)
        return batch if used.all() else batch.take(used)

    def row_weights(self, rows: Batch) -> Array:
        """For rows that are used, as in all that follows."""
        if self.weights is None or self.mean_weight is None:
            return np.ones(len(rows))
        return rows.numbers(self.weights) / self.mean_weight

    def columns(self, rows: Batch, terms: Sequence[Term]) -> Array:
        """The working columns, less the absorbed effects, and times the root of each weight."""
        columns = encode(rows, terms)
        if self.effects is not None:
            self.effects.take_out(rows, terms, columns)
        if self.mean_weight is not None:
            columns *= np.sqrt(self.row_weights(rows))[:, None]
        return columns

    def absorbed_leverage(self, rows: Batch) -> Array:
        """The absorbed factors' part of each row's leverage, to which the terms' part is added."""
        if self.effects is None:
            return np.zeros(len(rows))
        return self.effects.leverages.of(self.effects.codes(rows)) * self.row_weights(rows)
