"""The matrix X of a problem, held in the form that is safest to factor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvers.arrays import Array, checked_matrix, require_finite
from solvers.choice import gram_may_serve
from solvers.coding import Coding
from solvers.doubled import SlicedMatrix, power_of_two_above, two_product, two_sum
from solvers.factor import GRAM_LIMIT, gram_factor, householder_factor, merge
from solvers.rank import Span, find_span

_BLOCK_ENTRIES = 2**17
_SAMPLE_ROWS = 64


@dataclass(frozen=True, eq=False)
class Design:
    """Working columns and their coding.

    The rows may be compressed: any matrix with the same XᵀX, such as a triangular factor,
    poses the same problem. `samples` then says how many samples stand behind them.
    """

    values: NDArray[Any]
    coding: Coding
    samples: int
    low: Array | None = None
    """What rounding took from `values` when they were built."""
    shift: Array | None = None
    """Still to be taken from `values`, block by block, so that X is never copied."""
    given: NDArray[Any] | None = field(default=None, repr=False)
    """The terms' own columns, where the caller gave them."""

    @classmethod
    def of(cls, X: ArrayLike) -> Design:
        """X as given. A constant column is taken for the intercept."""
        given = values = checked_matrix(X)
        rows, count = given.shape
        sample = given[:: max(1, rows // _SAMPLE_ROWS)].astype(np.float64)
        if not np.isfinite(sample).all():
            require_finite(given, "X")
        # Squares of extreme entries would overflow or vanish.
        scale = power_of_two_above(np.abs(sample).max(axis=0))
        scale[(scale > 1e-60) & (scale < 1e60)] = 1.0
        if (scale != 1).any():
            values = given / scale
            sample = sample / scale

        flat = np.flatnonzero((sample == sample[0]).all(axis=0) & (sample[0] != 0))
        intercept = next((int(j) for j in flat if (values[:, j] == values[0, j]).all()), None)
        coding = Coding.plain(count, intercept)
        shift = None
        if intercept is not None:
            centre = np.sort(sample, axis=0)[len(sample) // 2]
            offset = np.abs(centre) > 2 * np.abs(sample - centre).mean(axis=0)
            offset[intercept] = False
            if offset.any():
                shift = np.where(offset, centre, 0.0)
                _record_shift(coding, shift, sample)
        coding.to_terms[:] /= scale[:, None]
        coding.to_terms_low[:] /= scale[:, None]
        return cls(values, coding, rows, shift=shift, given=given)

    @property
    def count(self) -> int:
        """The number of terms, n."""
        return int(self.values.shape[1])

    def equals(self, other: Design) -> bool:
        """Whether it is the very same X, so that the factors of one serve the other."""

        def parts(design: Design) -> tuple[Any, ...]:
            coding = design.coding
            to_terms = (coding.to_terms, coding.to_terms_low, coding.rounding, coding.intercept)
            return (design.values, design.samples, design.low, design.shift, *to_terms)

        return all(map(np.array_equal, parts(self), parts(other), strict=True))

    def working(self, rows: slice = slice(None)) -> Array:
        """These rows of the working columns, in float64 and with their offsets taken out."""
        block = np.asarray(self.values[rows], dtype=np.float64)
        return block if self.shift is None else block - self.shift

    def terms(self) -> Array:
        """The columns as users know them, offsets and all."""
        if self.given is not None:
            return np.asarray(self.given, dtype=np.float64)
        return self.working() @ self.coding.to_working

    def blocks(self) -> Iterator[slice]:
        """Runs of rows short enough to stay in the processor's cache."""
        step = max(_BLOCK_ENTRIES // self.count, 2048)
        return (slice(at, at + step) for at in range(0, len(self.values), step))

    def sliced(self, rows: slice) -> SlicedMatrix:
        """These rows of the working columns, ready for products in doubled precision."""
        if self.shift is None:
            return SlicedMatrix(self.working(rows), 0.0 if self.low is None else self.low[rows])
        return SlicedMatrix(*two_sum(np.asarray(self.values[rows], dtype=np.float64), -self.shift))

    @cached_property
    def gram(self) -> tuple[Array, float] | None:
        """The factor of XᵀX and its condition number, where that is both fast and safe."""
        if not gram_may_serve(*self.values.shape):
            return None
        gram = np.zeros((self.count, self.count))
        with np.errstate(all="ignore"):
            for rows in self.blocks():
                block = self.working(rows)
                gram += block.T @ block
        if not np.isfinite(gram).all():
            return None
        factor, condition = gram_factor(gram)
        return (factor, condition) if condition <= GRAM_LIMIT else None

    @cached_property
    def span(self) -> Span:
        """From XᵀX where that certifies full rank, and otherwise from Householder QR."""
        if self.gram is not None:
            return find_span(self.gram[0], self.samples, self.coding, self.gram[1])
        return self.precise_span

    @cached_property
    def precise_span(self) -> Span:
        """Never from XᵀX: for variances and pictures, which no refinement follows."""
        factor = merge(householder_factor(self.working(rows)) for rows in self.blocks())
        if not np.isfinite(factor).all():
            require_finite(self.values, "X")
        return find_span(factor, self.samples, self.coding)


def is_exact(values: Array) -> NDArray[np.bool_]:
    """By column: whole numbers that float64 holds exactly carry no rounding, however large."""
    return np.asarray(((values == np.rint(values)) & (np.abs(values) <= 2.0**53)).all(axis=0))


def _record_shift(coding: Coding, shift: Array, sample: Array) -> None:
    constant = sample[:1, coding.intercept]
    multiples = shift / constant
    product, error = two_product(multiples, constant)
    coding.to_terms[coding.intercept] -= multiples
    coding.to_terms_low[coding.intercept] -= (shift - product - error) / constant
    coding.rounding[:] = np.where(is_exact(sample), 0.0, np.abs(shift))
