"""How people write that a value is missing: in words, and in codes such as −99."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hatspace.tables.batch import Column, Labels
from hatspace.tables.profile import Profile
from solvers.arrays import Indices

GAP = (
    r"(?i)^(?:|n/?a|n\.a\.?|<na>|nan|nat|null|\\n|missing|[-.?\u2013\u2014\u2026]{1,3}"
    r"|:(?: [a-z]+)?|#+|#n/a|#nv|#\S+[!?]|err:\d+)$"
)
EXCUSE = (
    r"(?i)^(?:none|nil|unknown|tb[acd]|pending|refused|n\.?d\.?|no (?:data|answer)"
    r"|don.?t know|not (?:known|available|applicable|recorded|stated|measured))$"
)
"""Missing among numbers, but real levels among labels."""


def in_both_precisions(codes: Sequence[float]) -> list[float]:
    """A code such as 99.9 may have been stored in single precision."""
    with np.errstate(over="ignore"):
        return [*codes, *np.array(codes, np.float32).tolist()]


_NINES = (99, 999, 9999, 99999, 999999, 9999999, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99)
_SIZES = (*_NINES, 77, 88, 97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998)
_NEGATIVE_ONLY = (1, 7, 8, 9, 999.25, 32767, 32768)
_CODES = in_both_precisions([*_SIZES, *(-size for size in (*_SIZES, *_NEGATIVE_ONLY))])
_FEWEST_OTHERS = 4


def is_gap(cell: str) -> bool:
    """Whether it would count as missing in a column of numbers."""
    return bool(re.match(GAP, cell) or re.match(EXCUSE, cell))


@dataclass(frozen=True)
class Extremes:
    """The usual codes at a column's ends, and the range of its other values. They add up."""

    low: float = np.inf
    high: float = -np.inf
    present: int = 0
    codes: Counter[float] = field(default_factory=Counter)
    lines: dict[float, int] = field(default_factory=dict)
    """Where each code first stands."""

    @classmethod
    def of(cls, values: Column, profile: Profile, lines: Indices) -> Extremes:
        """Of one batch of a column. `lines` are its rows' places in the source."""
        if isinstance(values, Labels):
            return cls()
        # A code between other values cannot lie outside them, so it need not be counted.
        low = profile.low
        high = profile.high
        codes: Counter[float] = Counter()
        firsts = {}
        while low in _CODES or high in _CODES:
            code = low if low in _CODES else high
            is_code = values == code
            codes[code] = int(np.count_nonzero(is_code))
            firsts[code] = int(lines[is_code.argmax()])
            values = np.where(is_code, np.nan, values)
            low = float(np.fmin.reduce(values, initial=np.inf))
            high = float(np.fmax.reduce(values, initial=-np.inf))
        return cls(low, high, profile.present, codes, firsts)

    def __add__(self, other: Extremes) -> Extremes:
        return Extremes(
            min(self.low, other.low),
            max(self.high, other.high),
            self.present + other.present,
            self.codes + other.codes,
            other.lines | self.lines,
        )

    @property
    def outside(self) -> list[float]:
        """The codes that lie beyond all the other values."""
        return sorted(code for code in self.codes if not self.low <= code <= self.high)

    def far_codes(self) -> list[float]:
        """Those so far outside that the user must be asked about them."""
        if self.present - sum(self.codes[code] for code in self.outside) < _FEWEST_OTHERS:
            return []
        return [*filter(self._is_far, self.outside)]

    def _is_far(self, code: float) -> bool:
        span = self.high - self.low
        gap = max(self.low - code, code - self.high)
        if abs(code) < 99 and self.codes[code] == 1:
            return False  # Alone, 88 or −8 is as likely to be an outlier.
        if code > 0:
            # Prices end in 99 too, and have long tails.
            return gap > 2 * span > 0
        if code == -1:
            return 1 < self.low < self.high  # Beside 0 or 1, it is one step of a scale.
        return gap > span or self.low >= 0
