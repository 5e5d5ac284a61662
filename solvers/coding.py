"""How the columns that get factored relate to the terms that users read."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solvers.arrays import Array
from solvers.doubled import Pair, two_product
from solvers.factor import triangular_inverse


@dataclass(frozen=True, eq=False)
class Coding:
    """Working columns span the same space as the terms, with offsets taken out.

    A timestamp and its square are all but parallel. Shifted first, they are not.
    """

    to_terms: Array
    """Turns coefficients of working columns into coefficients of terms."""
    to_terms_low: Array
    """What rounding took from `to_terms`."""
    rounding: Array
    """The offset taken from each column whose entries were rounded at that size, else 0."""
    intercept: int | None

    @classmethod
    def plain(cls, count: int, intercept: int | None = None) -> Coding:
        """For working columns that are the terms themselves."""
        return cls(np.eye(count), np.zeros((count, count)), np.zeros(count), intercept)

    @cached_property
    def to_working(self) -> Array:
        """The inverse of `to_terms`. Working columns times this are the terms' columns."""
        # Most terms are only shifted, which leaves a triangle if the intercept comes first.
        is_triangular = not np.tril(self.to_terms, -1).any()
        return (triangular_inverse if is_triangular else np.linalg.inv)(self.to_terms)

    def coefficients(self, working: Pair) -> Array:
        """Coefficients of the terms. Putting offsets back cancels digits, so sum exactly."""
        high, low = working
        result = self.to_terms @ high
        for row in np.flatnonzero(np.count_nonzero(self.to_terms, axis=1) > 1):
            products, errors = two_product(self.to_terms[row], high)
            small = errors.sum() + self.to_terms[row] @ low + self.to_terms_low[row] @ high
            result[row] = math.fsum([*products.tolist(), small])
        return result
