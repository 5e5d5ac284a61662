"""What is known of a column without its rows. Profiles of batches add up."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from hatspace import limits
from hatspace.tables.batch import Batch, Column, Labels, level_key
from solvers.design import is_exact

Unit = Literal["date", "duration"]


@dataclass(frozen=True, eq=False)
class Profile:
    present: int
    missing: int
    is_text: bool = False
    total: float = 0.0
    low: float = np.inf
    high: float = -np.inf
    exact: bool = True
    """Whole numbers only, which carry no rounding."""
    spellings: Counter[str] = field(default_factory=Counter)
    crowded: bool = False
    unit: Unit | None = None
    """Both count in days, with fractions: a date since 1970-01-01 UTC, and a duration in all."""
    order: tuple[str, ...] | None = None
    """The levels, where the source or the user has declared them."""

    @classmethod
    def of(cls, column: Column) -> Profile:
        if isinstance(column, Labels):
            counts = Counter(column.counts())
            present = counts.total()
            missing = len(column.codes) - present
            order = column.names if column.declared else None
            return cls(
                present, missing, True, spellings=counts, crowded=column.crowded, order=order
            )
        total = float(column.sum())
        values = column[~np.isnan(column)] if np.isnan(total) else column
        if not len(values):
            return cls(0, len(column))
        return cls(
            len(values),
            len(column) - len(values),
            total=total if values is column else float(values.sum()),
            low=float(values.min()),
            high=float(values.max()),
            exact=float(values[0]).is_integer() and bool(is_exact(values)),
        )

    def __add__(self, other: Profile) -> Profile:
        spellings = self.spellings + other.spellings
        crowded = self.crowded or other.crowded or len(spellings) > 5 * limits.LEVELS
        return Profile(
            self.present + other.present,
            self.missing + other.missing,
            self.is_text or other.is_text,
            self.total + other.total,
            min(self.low, other.low),
            max(self.high, other.high),
            self.exact and other.exact,
            Counter() if crowded else spellings,
            crowded,
            self.unit or other.unit,
            joined_order(self.order, other.order),
        )

    @property
    def centre(self) -> float:
        """The mean, and exactly the value of a constant column."""
        return min(max(self.total / self.present, self.low), self.high) if self.present else 0.0

    @cached_property
    def levels(self) -> list[str]:
        """In their declared order, or else sorted, each in its commonest spelling."""
        if self.order is not None:
            return [name for name in self.order if self.spellings[name]]
        # Ties go to the spelling that sorts first, whatever the order of the rows.
        commonest_last = sorted(
            sorted(self.spellings, reverse=True), key=self.spellings.__getitem__
        )
        return sorted({level_key(name): name for name in commonest_last}.values())

    @property
    def too_many_levels(self) -> bool:
        return self.crowded or len(self.levels) > limits.LEVELS

    def why_unusable(self) -> str | None:
        """Why it is no feature unless asked for."""
        if not self.present:
            return "it is empty"
        if self.missing > self.present:
            return f"{self.missing:,} of its {self.missing + self.present:,} values are missing"
        if not self.is_text:
            return None
        if self.too_many_levels:
            return f"it is text with more than {limits.LEVELS} different values, like an identifier"
        if len(self.levels) == 1:
            return "it is the same text in every row"
        # Where the levels are declared, the reader has judged this, knowing who declared them.
        return self.why_identifier() if self.order is None else None

    def why_identifier(self) -> str | None:
        """A factor with under two rows a level names the rows, and would fit them all."""
        if len(self.levels) > max(2, self.present // 2):
            return f"it looks like an identifier: {len(self.levels)} values in {self.present} rows"
        return None


Profiles = dict[str, Profile]


def joined_order(*orders: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """Each level where it first comes. None if no part declares an order."""
    declared = [order for order in orders if order is not None]
    return tuple(dict.fromkeys(sum(declared, ()))) if declared else None


def profile_batch(batch: Batch) -> Profiles:
    return {name: Profile.of(column) for name, column in batch.columns.items()}


def add_profiles(first: Profiles, second: Profiles) -> Profiles:
    """Column by column. `first` may be empty, to start a sum."""
    return {name: first[name] + second[name] for name in second} if first else second
