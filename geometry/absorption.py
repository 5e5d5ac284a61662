"""Factors that are projected out of columns without ever making their dummies.

The factor with most levels goes by its group means. The others' effects then solve a sparse
system, by conjugate gradients, which is alternating means with the best step each time.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from geometry.clusters import first_of_group
from solvers.arrays import Array, Indices, nonzero

TOLERANCE = 1e-11
"""The group means that are left, as a share of the column's length."""
_MOST_STEPS = 20_000
_MOST_PROBES = 1024
_DENSE_LEVELS = 500
_DENSE_ENTRIES = 4_000_000
_BLOCK_LEVELS = 256


class UnsettledError(Exception):
    """The group means were still moving after as many rounds as its argument says."""


class TooRedundantError(Exception):
    """The factors have more redundant levels than its argument, which is all that are counted."""


@dataclass(frozen=True, eq=False)
class Leverages:
    """The absorbed factors' part of the diagonal of P."""

    first: int
    by_level: Array
    """Of the factor with most levels."""
    others: dict[int, int]
    """Where each other factor's levels start. Empty if their part is too costly to work out."""
    cross: Array
    inverse: Array

    def of(self, codes: list[Indices]) -> Array:
        """For rows of weight 1 with these levels."""
        first = codes[self.first]
        leverage = self.by_level[first]
        places = [codes[factor] + start for factor, start in self.others.items()]
        size = len(self.inverse)
        for one in places:
            leverage += sum(self.inverse.take(one * size + other) for other in places)
            leverage -= 2 * self.cross.take(first * size + one)
        return leverage


@dataclass(frozen=True, eq=False)
class Absorption:
    codes: list[Indices]
    """For each factor, the level of each row."""
    counts: list[int]
    """How many levels each factor has room for. Some may have no rows."""
    weights: Array

    @cached_property
    def totals(self) -> list[Array]:
        """The weight in each level."""
        pairs = zip(self.codes, self.counts, strict=True)
        return [np.bincount(codes, self.weights, count).astype(float) for codes, count in pairs]

    @cached_property
    def levels(self) -> list[int]:
        return [int(np.count_nonzero(totals)) for totals in self.totals]

    def effects(self, sums: list[Array], lengths: Array) -> list[Array]:
        """For each factor, a row per level and a column per column.

        `sums` are the columns' weighted sums in that shape, and `lengths` their weighted lengths.
        """
        first, *others = self.needed
        effects = [np.zeros_like(each) for each in sums]
        effects[first] = sums[first] * self._first_inverse
        if others:
            left = np.vstack([sums[factor] for factor in others]) - self._cross.T @ effects[first]
            solved = self._solve(left, TOLERANCE * lengths)
            effects[first] -= (self._cross @ solved) * self._first_inverse
            for factor, start in self._starts.items():
                effects[factor] = solved[start : start + self.counts[factor]]
        return effects

    @cached_property
    def rank(self) -> int:
        """The levels less their redundancies."""
        first, *others = self.needed
        if not others:
            return self.levels[first]
        levels = sum(self.levels[factor] for factor in self.needed)
        return levels - self._separate_groups() - self._further_redundancies()

    @property
    def has_exact_leverages(self) -> bool:
        return self._is_dense

    @property
    def _is_dense(self) -> bool:
        """Whether the cross table is small enough to hold whole, as with firms and years."""
        levels = sum(self.counts[factor] for factor in self.needed[1:])
        return levels <= _DENSE_LEVELS and levels * self.counts[self.needed[0]] <= _DENSE_ENTRIES

    def leverages(self) -> Leverages:
        first, *others = self.needed
        by_level = self._first_inverse[:, 0]
        if not others or not self.has_exact_leverages:
            return Leverages(first, by_level, {}, np.zeros(0), np.zeros(0))
        shares = self._cross * self._first_inverse
        values, vectors = np.linalg.eigh(self._within_first)
        kept = slice(len(values) - (self.rank - self.levels[first]), None)
        inverse = vectors[:, kept] / values[kept] @ vectors[:, kept].T
        cross = shares @ inverse
        by_level = by_level + np.einsum("ij,ij->i", cross, shares)
        return Leverages(first, by_level, self._starts, cross, inverse)

    @cached_property
    def needed(self) -> list[int]:
        """Most levels first, and without a factor that has another nested in it."""
        needed: list[int] = []
        for factor in sorted(range(len(self.codes)), key=lambda at: -self.levels[at]):
            if not any(self._is_nested(finer, factor) for finer in needed):
                needed.append(factor)
        return needed

    def _is_nested(self, finer: int, coarser: int) -> bool:
        def holds(rows: slice) -> bool:
            inner = self.codes[finer][rows]
            outer = self.codes[coarser][rows]
            home = np.zeros(self.counts[finer], outer.dtype)
            home[inner] = outer
            return bool((home[inner] == outer).all())

        return holds(slice(10_000)) and holds(slice(None))

    @cached_property
    def _starts(self) -> dict[int, int]:
        others = self.needed[1:]
        starts = np.cumsum([0, *(self.counts[factor] for factor in others)])
        return dict(zip(others, starts.tolist(), strict=False))

    @cached_property
    def _first_inverse(self) -> Array:
        return 1 / nonzero(self.totals[self.needed[0]])[:, None]

    def _cross_tables(self, down: list[int], along: list[int]) -> Any:
        """The weight that each level of the factors `down` shares with each level of those `along`.

        Only a sparse table needs scipy, which is slow to import and which no browser has.
        """
        if self._is_dense:
            return np.block([[self._dense_table(row, column) for column in along] for row in down])
        from scipy import sparse

        def table(row: int, column: int) -> Any:
            """In a panel most rows repeat a pair of levels, and CSR adds those up once."""
            if row == column:
                return sparse.diags_array(self.totals[row], format="csr")
            places = (self.codes[row], self.codes[column])
            return sparse.csr_array((self.weights, places), (self.counts[row], self.counts[column]))

        blocks = [[table(row, column) for column in along] for row in down]
        if len(down) == len(along) == 1:
            return blocks[0][0]
        return sparse.block_array(blocks, format="csr")

    def _dense_table(self, down: int, along: int) -> Array:
        if down == along:
            return np.diag(self.totals[down])
        shape = (self.counts[down], self.counts[along])
        cells = self.codes[down].astype(np.intp) * shape[1] + self.codes[along]
        return np.bincount(cells, self.weights, shape[0] * shape[1]).reshape(shape)

    @cached_property
    def _cross(self) -> Any:
        return self._cross_tables(self.needed[:1], self.needed[1:])

    @cached_property
    def _among_others(self) -> Any:
        return self._cross_tables(self.needed[1:], self.needed[1:])

    @cached_property
    def _within_first(self) -> Array:
        """DᵀD of the other factors' dummies once the first's means are out, if `_is_dense`."""
        scaled = self._cross * np.sqrt(self._first_inverse)
        # In one long product BLAS's threads wait for each other, for seconds on a busy machine.
        blocks = np.split(scaled, range(_BLOCK_LEVELS, len(scaled), _BLOCK_LEVELS))
        return self._among_others - sum(block.T @ block for block in blocks)

    def _times(self, effects: Array) -> Array:
        """The others' group sums of what these effects leave once the first's means are out."""
        if self._is_dense:
            return self._within_first @ effects
        means = (self._cross @ effects) * self._first_inverse
        return self._among_others @ effects - self._cross.T @ means

    def _solve(self, sums: Array, allowed: Array) -> Array:
        """Conjugate gradients on all columns at once. Each stops when it has settled."""
        inverse = 1 / nonzero(self._among_others.diagonal())[:, None]
        effects = np.zeros_like(sums)
        left = sums.copy()
        direction = left * inverse
        squares = np.einsum("ij,ij->j", left, direction)
        for _ in range(_MOST_STEPS):
            moving = squares > allowed**2
            if not moving.any():
                return effects
            image = self._times(direction)
            step = moving * squares / nonzero(np.einsum("ij,ij->j", direction, image))
            effects += step * direction
            left -= step * image
            means = left * inverse
            previous = squares
            squares = np.einsum("ij,ij->j", left, means)
            direction = means + moving * squares / nonzero(previous) * direction
        raise UnsettledError(_MOST_STEPS)

    def _separate_groups(self) -> int:
        """Of the two largest factors: each set of rows that shares no level costs one rank."""
        first, second = self.needed[:2]
        # Levels of the second are joined if they meet in one of the first, through its last row.
        home = np.zeros(self.counts[first], self.codes[second].dtype)
        home[self.codes[first]] = self.codes[second]
        homes = home[self.codes[first]]
        size = self.counts[second]

        def groups(rows: slice) -> int:
            firsts = first_of_group(homes[rows], self.codes[second][rows], size)
            empty_levels = size - self.levels[second]
            return len(np.unique(firsts)) - empty_levels

        # If a share of the rows joins every level, the rest cannot part them.
        stride = len(self.weights) // (8 * size)
        return 1 if stride > 1 and groups(slice(None, None, stride)) == 1 else groups(slice(None))

    def _further_redundancies(self) -> int:
        """Of a third factor and beyond. What solving cannot recover of random effects is lost."""
        if len(self.needed) < 3:
            return 0
        totals = self._among_others.diagonal()
        later = (np.arange(len(totals)) >= self._starts[self.needed[2]]) & (totals > 0)
        scale = np.sqrt(nonzero(totals))[:, None]
        random = np.random.default_rng(0)
        probes = 2 * len(self.needed)
        while probes <= 2 * _MOST_PROBES:
            effects = random.standard_normal((len(totals), probes)) / scale
            allowed = np.full(probes, 0.01 * TOLERANCE * len(totals) ** 0.5)
            lost = (effects - self._solve(self._times(effects), allowed)) * scale
            count = int(np.count_nonzero(np.linalg.svd(lost[later], compute_uv=False) > 1e-5))
            if count < probes - 1:
                return count
            probes *= 4
        raise TooRedundantError(_MOST_PROBES)
