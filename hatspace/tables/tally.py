"""What a column's cells look like, counted. Tallies of batches add up, in any order."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hatspace import limits
from hatspace.tables.cells import Cells, Typed
from hatspace.tables.kinds import DOUBTFUL_MARKS, NUMBERS, WHOLES, Kind, Shape
from hatspace.tables.profile import Unit, joined_order
from solvers.arrays import Array, Indices

EXAMPLES = 3
MOST_TEXTS = 5 * limits.LEVELS
FAR = 10
"""Numbers stand apart from others that are this many times as large."""
_UNWRITTEN = {Kind.GAP, Kind.TYPED}


class Cell(NamedTuple):
    line: int
    text: str


@dataclass(frozen=True)
class Tally:
    counts: Counter[Shape] = field(default_factory=Counter)
    examples: dict[Shape, list[Cell]] = field(default_factory=dict)
    """The first cells of each shape."""
    texts: Counter[tuple[str, Kind]] | None = field(default_factory=Counter)
    """None once there are too many for a factor."""
    short_years: frozenset[int] = frozenset()
    leads: frozenset[int] = frozenset()
    order: tuple[str, ...] | None = None
    unit: Unit | None = None
    unknown_type: str | None = None
    largest_doubtful: float = 0.0
    """The size of the largest cell such as 1.250, read as a decimal."""
    least_certain: float = np.inf
    """The size of the smallest other number that is not zero."""
    has_thousandths: bool = False
    """Some cell needs its third decimal, as 1.253 does and 1.250 does not."""

    @classmethod
    def of(cls, cells: Cells, lines: Indices) -> Tally:
        """Of one batch of a column. `lines` are its rows' places in the source."""
        if isinstance(cells, Typed):
            return _typed_tally(cells, lines)
        row_shapes = cells.shape_codes[cells.codes]
        by_shape = np.argsort(row_shapes, kind="stable")
        sizes = np.bincount(row_shapes)
        ends = sizes.cumsum()
        counts: Counter[Shape] = Counter()
        examples: dict[Shape, list[Cell]] = {}
        for place, shape in enumerate(cells.shapes):
            rows = by_shape[ends[place] - sizes[place] : ends[place]]
            counts[shape] = len(rows)
            examples[shape] = [
                Cell(int(lines[row]), cells.texts[int(cells.codes[row])]) for row in rows[:EXAMPLES]
            ]
        texts: Counter[tuple[str, Kind]] | None = None
        if len(cells.texts) <= MOST_TEXTS:
            texts = Counter()
            repeats = np.bincount(cells.codes).tolist()
            for text, place, count in zip(cells.texts, cells.shape_codes, repeats, strict=True):
                texts[text, cells.shapes[place].kind] += count

        def sizes_of(kinds: set[Kind]) -> Array:
            is_wanted = np.array([shape.kind in kinds for shape in cells.shapes], bool)
            return abs(cells.values[is_wanted[cells.shape_codes]])

        return cls(
            counts,
            examples,
            texts,
            _seen(cells.short_years),
            _seen(cells.leads),
            cells.order,
            largest_doubtful=sizes_of(DOUBTFUL_MARKS).max(initial=0),
            least_certain=sizes_of(NUMBERS - DOUBTFUL_MARKS - {Kind.ZERO}).min(initial=np.inf),
            has_thousandths=cells.texts.str.contains(r"[.,]\d\d[1-9]\b").any(),
        )

    def __add__(self, other: Tally) -> Tally:
        texts = None if self.texts is None or other.texts is None else self.texts + other.texts
        examples = {
            shape: (self.examples.get(shape, []) + other.examples.get(shape, []))[:EXAMPLES]
            for shape in self.examples | other.examples
        }
        return Tally(
            self.counts + other.counts,
            examples,
            None if texts is None or len(texts) > MOST_TEXTS else texts,
            self.short_years | other.short_years,
            self.leads | other.leads,
            joined_order(self.order, other.order),
            self.unit or other.unit,
            self.unknown_type or other.unknown_type,
            max(self.largest_doubtful, other.largest_doubtful),
            min(self.least_certain, other.least_certain),
            self.has_thousandths or other.has_thousandths,
        )

    def count(self, *kinds: Kind) -> int:
        """Cells of any of these kinds."""
        return sum(count for shape, count in self.counts.items() if shape.kind in kinds)

    def shapes(self, kinds: Collection[Kind]) -> set[Shape]:
        return {shape for shape in self.counts if shape.kind in kinds}

    def first_cells(self, shapes: Collection[Shape]) -> list[Cell]:
        """The earliest few of these shapes, to quote in a message."""
        return sorted(cell for shape in shapes for cell in self.examples.get(shape, []))[:EXAMPLES]

    def first(self, *kinds: Kind) -> Cell:
        return self.first_cells(self.shapes(kinds))[0]

    def texts_of(self, kinds: Collection[Kind]) -> Counter[str]:
        """Rows for each text of these kinds. Empty if there were too many texts to keep."""
        found: Counter[str] = Counter()
        for (text, kind), count in (self.texts or {}).items():
            if kind in kinds:
                found[text] += count
        return found

    @property
    def far_below(self) -> float:
        """As a decimal, a cell such as 1.250 under this size would stand apart from all others."""
        return self.least_certain / FAR

    @property
    def doubtful_stand_apart(self) -> bool:
        """As decimals, all the cells such as 1.250 would lie far below the other numbers."""
        return 0 < self.largest_doubtful < self.far_below < np.inf

    @property
    def has_three_decimals(self) -> bool:
        """As in 12.345 throughout, where only a bare 854 would raise a doubt."""
        return {shape.kind for shape in self.counts} - _UNWRITTEN == {Kind.DOUBTFUL_POINT}

    @property
    def plain_type(self) -> type | None:
        """int or float, if more bare numbers of that type could change nothing about the column."""
        written = {shape for shape in self.counts if shape.kind not in _UNWRITTEN}
        kinds = {shape.kind for shape in written}
        if not written or not all(shape.plain for shape in written) or self.doubtful_stand_apart:
            return None
        if len({shape.unit for shape in self.shapes({Kind.GAP})} - {""}) > 1:
            return None  # The parser takes one spelling of a gap for each column.
        if Kind.POINT in kinds or self.has_three_decimals:
            return float
        return int if kinds <= WHOLES - {Kind.PADDED} else None


def _typed_tally(cells: Typed, lines: Indices) -> Tally:
    counts = Counter({Shape(Kind.TYPED): len(cells.values)})
    examples = {}
    if len(rows := cells.infinite_rows):
        infinite = Shape(Kind.EXCUSE, plain=True)
        counts[infinite] = len(rows)
        examples[infinite] = [Cell(int(lines[at]), str(cells.values[at])) for at in rows[:EXAMPLES]]
    return Tally(counts, examples, unit=cells.unit, unknown_type=cells.unknown_type)


def _seen(numbers: Array) -> frozenset[int]:
    return frozenset(np.unique(numbers[~np.isnan(numbers)]).astype(int).tolist())
