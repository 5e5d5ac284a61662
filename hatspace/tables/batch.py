"""A run of clean rows."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hatspace import progress
from solvers.arrays import Array, Indices, Mask


def level_key(label: str) -> str:
    """Spellings with one key are one level. Case tells short codes apart, such as Aa and AA."""
    plain = unicodedata.normalize("NFKC", label)
    return plain.casefold().rstrip(".\0") if len(plain) > 2 else plain


@dataclass(frozen=True, eq=False)
class Labels:
    """A text column: an index into `names` for each row, or -1 where it is missing."""

    codes: Indices
    names: tuple[str, ...]
    crowded: bool = False
    """It had too many different values to be a factor, so they were not kept."""
    declared: bool = False
    """`names` are the levels, in their order, and those that are spelt alike stay apart."""

    @classmethod
    def of(cls, cells: Sequence[object], levels: Sequence[str] | None = None) -> Labels:
        """None is a missing cell. `levels`, if given, are declared and come first."""
        found = (str(cell) for cell in cells if cell is not None)
        names = tuple(dict.fromkeys((*(levels or ()), *found)))
        places: dict[object, int] = {name: place for place, name in enumerate(names)}
        codes = np.array([places.get(cell, -1) for cell in cells], dtype=np.intp)
        return cls(codes, names, declared=levels is not None)

    def __getitem__(self, rows: slice | Mask | Indices) -> Labels:
        return Labels(self.codes[rows], self.names, self.crowded, self.declared)

    def key(self, label: str) -> str:
        """Labels with one key are one level."""
        return label if self.declared else level_key(label)

    def equals(self, level: str) -> Mask:
        """Which rows have this level, in any of its spellings."""
        key = self.key(level)
        return np.array([*(own == key for own in self._keys), False])[self.codes]

    @cached_property
    def _keys(self) -> list[str]:
        return [self.key(name) for name in self.names]

    def counts(self) -> dict[str, int]:
        """Rows for each spelling that occurs."""
        tally = np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]
        return {name: int(count) for name, count in zip(self.names, tally, strict=True) if count}

    def tolist(self) -> list[str | None]:
        return [self.names[code] if code >= 0 else None for code in self.codes]


Column = Array | Labels
"""Numbers are float64, with NaN where one is missing."""


def stacked(first: Column, second: Column) -> Column:
    """The rows of `first` and then of `second`, with their labels coded afresh."""
    if not isinstance(first, Labels):
        return np.append(first, second)  # type: ignore[arg-type]
    levels = first.names if first.declared else None
    return replace(Labels.of([*first.tolist(), *second.tolist()], levels), crowded=first.crowded)


def has_level(column: Column, level: str) -> Mask:
    """A scene's own rows are all NaN in a text column that has no value among them."""
    return column.equals(level) if isinstance(column, Labels) else np.zeros(len(column), bool)


def is_missing(column: Column) -> Mask:
    return column.codes < 0 if isinstance(column, Labels) else np.isnan(column)


@dataclass(frozen=True, eq=False)
class Batch:
    rows: Indices
    """Each row's number in its table, from 1."""
    columns: dict[str, Column]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: slice | Mask | Indices) -> Batch:
        """By place in this batch, from 0. The rows keep their numbers."""
        return Batch(self.rows[rows], {name: cells[rows] for name, cells in self.columns.items()})

    def split(self, size: int) -> Iterator[Batch]:
        """In runs of at most `size` rows."""
        for at in range(0, len(self), size):
            if at:
                progress.pause()  # One batch of a model with many terms can take a minute.
            yield self.take(slice(at, at + size))

    def numbers(self, name: str) -> Array:
        column = self.columns[name]
        assert not isinstance(column, Labels)
        return column

    def complete(self, names: Iterable[str]) -> Mask:
        """Which rows have a value in all of these columns."""
        missing = np.zeros(len(self), dtype=bool)
        for name in names:
            missing |= is_missing(self.columns[name])
        return ~missing

    def without_gaps(self, names: Iterable[str]) -> Batch:
        complete = self.complete(names)
        return self if complete.all() else self.take(complete)

    def cells(self) -> dict[str, list[float | str | None]]:
        """Plain lists, with None where a value is missing."""
        return {
            name: [None if cell != cell else cell for cell in column.tolist()]
            for name, column in self.columns.items()
        }

    @property
    def size(self) -> int:
        """In bytes."""
        return 8 * len(self) * (len(self.columns) + 1)
