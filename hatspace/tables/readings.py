"""The ways to read a column, once it is decided: as amounts, as a factor, or as identifiers."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np

from hatspace.tables.batch import Labels
from hatspace.tables.cells import Cells, Texts, Typed
from hatspace.tables.dates import DAYS_A_CENTURY
from hatspace.tables.kinds import NUMBERS, Kind, Shape
from hatspace.tables.profile import Unit
from hatspace.tables.tally import MOST_TEXTS
from solvers.arrays import Array, Mask


@dataclass(frozen=True)
class Amounts:
    kinds: frozenset[Kind] = frozenset(NUMBERS)
    divisors: dict[str, float] = field(default_factory=lambda: {"": 1.0})
    """By the units that it takes. Any other is a stray: 3 lb among kilograms is not 3."""
    swapped: frozenset[Kind] = frozenset()
    """The doubtful kinds that take their rival value."""
    unit: Unit | None = None
    first_old_year: int = 100

    def takes(self, shape: Shape) -> bool:
        """Whether cells of this shape give a value. The others count as missing."""
        if shape.kind == Kind.ZERO:
            return shape.kind in self.kinds
        if self.unit == "duration" and shape.kind in NUMBERS and not shape.unit:
            return False
        return shape.kind in self.kinds and shape.unit in self.divisors

    def read(self, cells: Cells) -> Array:
        """One number for each row, or NaN. Dates and durations are in days."""
        if isinstance(cells, Typed):
            if not len(cells.infinite_rows):
                return cells.values
            return np.where(np.isinf(cells.values), np.nan, cells.values)
        shapes = cells.shapes
        divisors = [
            self.divisors.get(shape.unit, 1) if self.takes(shape) else np.nan for shape in shapes
        ]
        swapped = np.array([shape.kind in self.swapped for shape in shapes])[cells.shape_codes]
        values = np.where(swapped, cells.rivals, cells.values)
        values[cells.short_years >= self.first_old_year] -= DAYS_A_CENTURY
        return (values / np.array(divisors)[cells.shape_codes])[cells.codes]


@dataclass(frozen=True)
class Factor:
    levels: tuple[str, ...] | None = None
    """Given, they keep this order and stay apart however alike they are spelt."""
    renamed: dict[str, str] = field(default_factory=dict)
    kept_gaps: frozenset[str] = frozenset()
    """Spellings of a missing value that are levels here, such as NA."""
    crowded: bool = False

    def label(self, text: str, kind: Kind) -> str | None:
        """The level that a cell belongs to, or None if it is missing."""
        if kind == Kind.GAP and text not in self.kept_gaps:
            return None
        return self.renamed.get(text) or unicodedata.normalize("NFC", " ".join(text.split()))

    def read(self, cells: Cells) -> Labels:
        """Where there are too many labels to keep, it records only which rows have one."""
        if isinstance(cells, Typed):
            return Labels.of([None] * len(cells), self.levels)
        if self.crowded or len(cells.texts) > MOST_TEXTS:
            return Labels(np.where(_is_gap(cells), -1, 0), ("…",), crowded=True)
        kinds = (cells.shapes[place].kind for place in cells.shape_codes)
        labels = Labels.of([*map(self.label, cells.texts, kinds, strict=True)], self.levels)
        return labels[cells.codes]


@dataclass(frozen=True)
class Identifier:
    """Labels that are too many to keep. Each becomes a number of its own, by a 53-bit hash."""

    def read(self, cells: Cells) -> Array:
        if isinstance(cells, Typed):
            return np.full(len(cells), np.nan)
        hashes = cells.texts.hash().to_numpy() >> 11
        return np.where(_is_gap(cells), np.nan, hashes[cells.codes])


def _is_gap(cells: Texts) -> Mask:
    """For each row."""
    by_shape = np.array([shape.kind == Kind.GAP for shape in cells.shapes])
    return by_shape[cells.shape_codes][cells.codes]


Reading = Amounts | Factor | Identifier
