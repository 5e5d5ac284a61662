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
    bases: Bases
    """Of two features that tie, the later goes."""
    limit: float
    keep: Collection[str]
    parts: Mapping[str, Collection[str]]
    """For each product, all that it is made of. They stay as long as it does."""
    gone: set[str] = field(default_factory=set)

    def drops(self, redundancy: Redundancy) -> list[Drop]:
        """`redundancy` holds the exact relations among `bases`, and is used up."""
        found = []
        for drop in self._exact_then_near(redundancy):
            self.gone.add(drop.feature)
            found.append(drop)
        return found

    def _exact_then_near(self, redundancy: Redundancy) -> Iterator[Drop]:
        while constants := [name for name in self._free() if not self.bases[name].size]:
            yield Drop(constants[-1], np.inf)
        while redundancy.weights:
            if drop := self._exact_drop(redundancy):
                redundancy.remove(drop.feature)
                yield drop
            else:
                redundancy.shed(next(iter(redundancy.weights)))
        yield from self._near_drops(redundancy.bases)

    def _exact_drop(self, redundancy: Redundancy) -> Drop | None:
        """One that loses nothing, if there is one, and then the weightiest in the relations."""

        def fitness(name: str) -> tuple[bool, int, float]:
            weights = redundancy.weights[name]
            return redundancy.is_implied(name), -len(weights), settled(float(np.sum(weights**2)))

        if tied := [name for name in reversed(self._free()) if name in redundancy.weights]:
            return Drop(max(tied, key=fitness), np.inf)
        blocked = [name for name in redundancy.weights if name not in self._fixed()]
        return Drop(self._product_over(blocked[0]), np.inf, blocked[0]) if blocked else None

    def _near_drops(self, independent: Bases) -> Iterator[Drop]:
        while left := {name: basis for name, basis in independent.items() if name not in self.gone}:
            dual = Dual.of(left)
            highest = max(map(dual.inflation, left))
            while (drop := self._near_drop(dual, left)) and drop.inflation * _STALE > highest:
                if drop.feature in dual.places:
                    dual = dual.without(drop.feature)
                yield drop
            if drop is None:
                return
            yield drop

    def _near_drop(self, dual: Dual, bases: Bases) -> Drop | None:
        over = {
            name: value for name in dual.places if (value := dual.inflation(name)) >= self.limit
        }
        worst_first = sorted(over, key=lambda name: settled(over[name]))[::-1]
        free = [name for name in self._free() if name in dual.places]
        if name := next((name for name in worst_first if name in free), None):
            return Drop(name, over[name])
        fixed = self._fixed()
        for name in worst_first:
            staying = {name, *fixed, *self.parts.get(name, ())}
            least = inflations({n: basis for n, basis in bases.items() if n in staying})[name]
            if free and (least < self.limit or over[name] > _NEAR_ENOUGH * least):
                relief = {other: settled(dual.inflation_without(name, other)) for other in free}
                return Drop(min(reversed(free), key=relief.__getitem__), over[name], name)
            if name not in fixed:
                return Drop(self._product_over(name), over[name], name)
        return None

    def _fixed(self) -> set[str]:
        """Those that can never go."""
        return set(self.keep).union(*(self.parts.get(name, ()) for name in self.keep))

    def _free(self) -> list[str]:
        """Those that can go now."""
        needed = (parts for product, parts in self.parts.items() if product not in self.gone)
        held = self.gone.union(self.keep, *needed)
        return [name for name in self.bases if name not in held]

    def _product_over(self, name: str) -> str:
        return next(other for other in reversed(self._free()) if name in self.parts.get(other, ()))
