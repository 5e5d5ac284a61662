"""What a triangular factor cannot tell. Each is one pass over the rows, kept with the table."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hatspace.models.kept import gathered
from hatspace.models.selection import Selection
from hatspace.models.summary import block_rows
from hatspace.models.terms import Term, encode
from hatspace.tables.batch import Batch, Labels, is_missing
from hatspace.tables.table import Table
from solvers.arrays import Array
from solvers.factor import merge, triangular_factor

_SAMPLE_ROWS = 1000
_RARE_ROWS = 3
_MOST_PATTERNS = 2000


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that a fit uses, as they are: with no weights, and nothing absorbed."""

    table: Table
    selection: Selection

    def first(self, terms: Sequence[Term]) -> Array:
        """The first few, without a pass. They can refute a claim about every row, and no more."""
        return encode(self.selection.of(self.table.head), terms)

    def sample(self, terms: Sequence[Term], samples: int) -> Array:
        """A thousand or two from all over the table, or all if there are no more."""
        stride = 1 << max(samples // _SAMPLE_ROWS, 1).bit_length() - 1

        def pick(batch: Batch) -> list[Batch]:
            # Scattered by the golden ratio, since a fixed step could keep time with a panel.
            chosen = (batch.rows.astype(np.int64) * 2654435769 & 0xFFFFFFFF) < 2**32 // stride
            chosen[:1] = True
            spread = np.flatnonzero(chosen)
            for column in batch.columns.values():
                if not isinstance(column, Labels) and _is_constant(column[spread]):
                    chosen[np.flatnonzero(column != column[0])[:_RARE_ROWS]] = True
            return [batch.take(np.flatnonzero(chosen))]

        picked = self._gathered(("sample", stride), terms, pick, operator.add)
        return np.vstack([encode(batch, terms) for batch in picked])

    def distinct(self, terms: Sequence[Term], most: int) -> int:
        """How many rows differ in these terms, counting no further than `most`."""
        multipliers = _odd_multipliers(len(terms))

        def hashes(batch: Batch) -> set[int]:
            # One column of measurements usually has enough different values by itself.
            if len(np.unique(encode(batch.take(slice(2 * most)), terms[-1:]))) >= most:
                return set(range(most))
            found: set[int] = set()
            for block in batch.split(block_rows(len(terms))):
                bits = (encode(block, terms) + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
                mixed = (bits ^ bits >> 32) * multipliers
                found.update(np.unique((mixed ^ mixed >> 29).sum(axis=1))[:most].tolist())
                if len(found) >= most:
                    break
            return found

        def add(first: set[int], second: set[int]) -> set[int]:
            return first if len(first) >= most else first | second

        if len(hashes(self.selection.of(self.table.head.take(slice(2 * most))))) >= most:
            return most
        return min(len(self._gathered(("distinct", most, *terms), terms, hashes, add)), most)

    def largest_misses(
        self, terms: Sequence[Term], weights: Array, count: int = 2
    ) -> list[tuple[int, float]]:
        """The rows in which the weighted sum of the terms is furthest from 0, with that sum."""

        def worst(misses: list[tuple[int, float]]) -> list[tuple[int, float]]:
            return sorted(misses, key=lambda miss: (-abs(miss[1]), miss[0]))[:count]

        def measure(batch: Batch) -> list[tuple[int, float]]:
            misses = encode(batch, terms) @ weights
            last = min(count, len(misses)) - 1
            top = np.argpartition(-np.abs(misses), last)[:count]
            return worst([(int(batch.rows[at]), float(misses[at])) for at in top])

        key = ("misses", count, *terms, *(f"{weight:.12g}" for weight in weights))
        return self._gathered(key, terms, measure, lambda a, b: worst(a + b))

    def factor(self, key: Hashable, terms: Sequence[Term], make: Callable[[Array], Array]) -> Array:
        """The triangular factor of the columns that `make` works out from the terms'."""

        def summary(batch: Batch) -> Array:
            blocks = list(batch.split(block_rows(len(terms)))) or [batch]
            return merge(triangular_factor(make(encode(block, terms))) for block in blocks)

        return self._gathered((key, *terms), terms, summary, lambda a, b: merge([a, b]))

    def gap_patterns(self) -> Counter[frozenset[str]]:
        """The incomplete rows, counted by the columns that they lack. Rare sets may be left out."""
        names = sorted(self.selection.gaps)

        def count(batch: Batch) -> Counter[frozenset[str]]:
            missing = np.column_stack([is_missing(batch.columns[name]) for name in names])
            packed = np.ascontiguousarray(np.packbits(missing, axis=1))
            keys = packed.view(f"V{packed.shape[1]}")[:, 0]
            _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:_MOST_PATTERNS]
            return Counter(
                {
                    frozenset(np.compress(missing[firsts[at]], names).tolist()): int(counts[at])
                    for at in commonest
                }
            )

        return gathered(self.table, ("gaps", self.selection.gaps), (), count, operator.add)

    def _gathered[Result](
        self,
        key: Hashable,
        terms: Sequence[Term],
        work: Callable[[Batch], Result],
        add: Callable[[Result, Result], Result],
    ) -> Result:
        rows = self.selection  # A worker is sent `used`, and must not be sent the table with it.

        def used(batch: Batch) -> Result:
            return work(rows.of(batch))

        names = {name for term in terms for name in term.reads}.union(filter(None, [rows.weights]))
        return gathered(self.table, (key, rows), names, used, add)


def _is_constant(values: Array) -> bool:
    return len(values) > 0 and bool((values == values[0]).all() or np.isnan(values).all())


@lru_cache(maxsize=64)
def _odd_multipliers(count: int) -> NDArray[np.uint64]:
    """For hashing rows. They are seeded, so that all workers agree."""
    return np.random.default_rng(0).integers(2**63, size=count, dtype=np.uint64) | 1
