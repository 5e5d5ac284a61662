"""Dropping whole features, worst first, until none overlaps too much with the rest."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from geometry.columns import Bases, settled
from geometry.overlap import inflations
from geometry.redundancy import Redundancy
from geometry.selection import Dual

_STALE = 1e10
"""Once the worst inflation has fallen by this factor, what is left of it is worked out afresh."""
_NEAR_ENOUGH = 2.0
"""If kept features overlap with each other, the rest may raise that by no more than this factor."""


class Drop(NamedTuple):
    feature: str
    inflation: float
    """Of its worst contrast, or of that of the feature that it `serves`."""
    serves: str | None = None
    """A feature over the limit that could not go itself."""


@dataclass(eq=False)
class Pruner:
    features: list[str]
    """Of two that tie, the later goes."""
    limit: float
    keep: Collection[str]
    parts: Mapping[str, Collection[str]]
    """For each product, all that it is made of. They stay as long as it does."""
    gone: set[str] = field(default_factory=set)

    def exact_drops(self, lacking: Collection[str], redundancy: Redundancy) -> Iterator[Drop]:
        """`lacking` have fewer dimensions than terms. `redundancy` is left with no relation."""
        while drop := self._exact_drop(lacking, redundancy):
            redundancy.remove(drop.feature)
            self.gone.add(drop.feature)
            yield drop
        while redundancy.weights:
            redundancy.shed(next(iter(redundancy.weights)))

    def near_drops(self, independent: Bases) -> Iterator[Drop]:
        """Worst first, until every inflation is under the limit or no more can go."""
        dual: Dual | None = None
        while left := {name: basis for name, basis in independent.items() if name not in self.gone}:
            if dual is None:
                dual = Dual.of(left)
                highest = max(dual.inflations.values())
            if not (drop := self._near_drop(dual, left)):
                return
            self.gone.add(drop.feature)
            yield drop
            dual = dual.without([drop.feature]) if drop.inflation * _STALE > highest else None

    def _exact_drop(self, lacking: Collection[str], redundancy: Redundancy) -> Drop | None:
        """One that loses nothing, if there is one, and then the weightiest in the relations."""

        def fitness(name: str) -> tuple[bool, int, float]:
            weights = redundancy.weights[name]
            return redundancy.is_implied(name), -len(weights), settled(float(np.sum(weights**2)))

        free = self._free()[::-1]
        if name := next((name for name in free if name in lacking), None):
            return Drop(name, np.inf)
        if tied := [name for name in free if name in redundancy.weights]:
            return Drop(max(tied, key=fitness), np.inf)
        staying = self.fixed | self.gone
        blocked = [name for name in (*lacking, *redundancy.weights) if name not in staying]
        return Drop(self._product_over(blocked[0]), np.inf, blocked[0]) if blocked else None

    def _near_drop(self, dual: Dual, bases: Bases) -> Drop | None:
        over = {name: value for name, value in dual.inflations.items() if value >= self.limit}
        worst_first = sorted(over, key=lambda name: settled(over[name]))[::-1]
        free = [name for name in self._free() if name in dual.bases]
        if name := next((name for name in worst_first if name in free), None):
            return Drop(name, over[name])
        fixed = self.fixed
        for name in worst_first:
            staying = {name, *fixed, *self.parts.get(name, ())}
            least = inflations({n: basis for n, basis in bases.items() if n in staying})[name]
            if free and (least < self.limit or over[name] > _NEAR_ENOUGH * least):
                relief = {other: settled(dual.inflation_without(name, other)) for other in free}
                return Drop(min(reversed(free), key=relief.__getitem__), over[name], name)
            if name not in fixed:
                return Drop(self._product_over(name), over[name], name)
        return None

    @property
    def fixed(self) -> set[str]:
        """Those that can never go."""
        return set(self.keep).union(*(self.parts.get(name, ()) for name in self.keep))

    def _free(self) -> list[str]:
        """Those that can go now."""
        needed = (parts for product, parts in self.parts.items() if product not in self.gone)
        held = self.gone.union(self.keep, *needed)
        return [name for name in self.features if name not in held]

    def _product_over(self, name: str) -> str:
        return next(other for other in reversed(self._free()) if name in self.parts.get(other, ()))
