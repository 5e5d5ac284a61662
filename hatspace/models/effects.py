"""What absorbed factors take from each term, level by level. Workers are sent all of this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from geometry.absorption import Leverages
from geometry.problem import Absorbed
from hatspace.models.terms import Term
from hatspace.tables.batch import Batch, Labels
from solvers.arrays import Array, Indices

_SLOTS_A_LEVEL = 4


@dataclass(frozen=True, eq=False)
class Grouping:
    """Numbers the levels of an absorbed factor alike in every batch.

    A gap, where it is a level, comes last.
    """

    column: str = ""
    labels: tuple[str, ...] | None = None
    """Of a text column."""
    run: range | None = None
    """Of whole numbers that lie close together, and so need no search."""
    values: Array | None = None
    """Of any other numbers, sorted. For an interaction, the keys that occur."""
    parts: tuple[Grouping, ...] = ()
    """Of an interaction."""

    @property
    def count(self) -> int:
        """The levels that it has room for, with one for gaps."""
        known = (self.labels, self.run, self.values)
        return 1 + next(len(levels) for levels in known if levels is not None)

    def keys(self, batch: Batch) -> Array:
        """A number for each row, which is the same just where the level is."""
        if not self.parts:
            return batch.numbers(self.column)
        keys = np.zeros(len(batch))
        for part in self.parts:
            keys = keys * part.count + part.codes(batch)
        return keys

    def codes(self, batch: Batch) -> Indices:
        """Each row's level, from 0 to `count` − 1."""
        gap = self.count - 1
        if self.values is not None:
            return self._places(self.values, self.keys(batch))
        if self.run is not None:
            return np.fmin(self.keys(batch) - self.run.start, gap).astype(np.intp)
        column = batch.columns[self.column]
        if not isinstance(column, Labels):
            return np.full(len(batch), gap)
        places = {column.key(label): at for at, label in enumerate(self.labels or ())}
        codes = [places.get(column.key(name), gap) for name in column.names]
        return np.array([*codes, gap])[column.codes]

    def _places(self, values: Array, keys: Array) -> Indices:
        """As `np.searchsorted`, which is slow on many levels and is left to shared slots."""
        places = self._place_by_slot.take(_slots(keys, len(self._place_by_slot)))
        missed = np.flatnonzero(np.append(values, np.nan).take(places) != keys)
        places[missed] = np.searchsorted(values, keys[missed])
        return places.astype(np.intp)

    @cached_property
    def _place_by_slot(self) -> NDArray[np.int32]:
        """A hash table of `values`. Of those that share a slot, the last has it."""
        assert self.values is not None
        table = np.zeros(_SLOTS_A_LEVEL << self.count.bit_length(), np.int32)
        table[_slots(self.values, len(table))] = np.arange(len(self.values))
        return table


def _slots(keys: Array, size: int) -> Indices:
    """Fibonacci hashing of the floats' bits. `size` is a power of two."""
    mixed = keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(65 - size.bit_length())).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Effects:
    groupings: list[Grouping]
    levels: list[int]
    """How many of each factor occur."""
    needed: list[int]
    """The factors that add something: not an industry, where its firms are absorbed too."""
    rank: int
    terms: tuple[Term, ...]
    by_level: list[Array]
    """For each factor, a row per level and a column per term."""
    lengths: Array
    """Of the terms before anything is taken."""
    left_by_each: Array
    """For each factor, the share of each term's squares that it would leave by itself."""
    explained: Array
    """Compressed rows of what is taken from the terms, about their means."""
    leverages: Leverages
    has_exact_leverages: bool

    def codes(self, batch: Batch) -> list[Indices]:
        """For each factor, the level of each row."""
        return [grouping.codes(batch) for grouping in self.groupings]

    def take_out(self, batch: Batch, terms: Sequence[Term], columns: Array) -> None:
        """In place. The constant stays, since it carries the weights."""
        places = [at for at, term in enumerate(terms) if term.column is not None]
        own = [self.terms.index(terms[at]) for at in places]
        # All of a level's effects lie together, and clipping is twice as fast as checking.
        pairs = zip(self.codes(batch), self.by_level, strict=True)
        first, *others = (effects.take(levels, axis=0, mode="clip") for levels, effects in pairs)
        for effects in others:
            first += effects
        for at, source in zip(places, own, strict=True):
            columns[:, at] -= first[:, source]

    def absorbed(self, terms: Sequence[Term], target: Term) -> Absorbed:
        """What the factors took from these terms and the target, for R² and the VIFs."""
        places = [self.terms.index(term) for term in terms]
        y = self.explained[:, self.terms.index(target)]
        return Absorbed(self.rank, self.explained[:, places], y)

    def lengths_of(self, terms: Sequence[Term]) -> Array:
        """Weighted, and before any effects were taken out."""
        return self.lengths[[self.terms.index(term) for term in terms]]
