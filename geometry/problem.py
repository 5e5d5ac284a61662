"""A least-squares problem, and the figures that everything else starts from."""

from dataclasses import dataclass

import numpy as np

from solvers import Design, Fit, auto
from solvers.arrays import EPSILON, Array, column_lengths, nonzero
from solvers.caching import cached_property
from solvers.rank import Span
from solvers.standardise import centred


@dataclass(frozen=True, eq=False)
class Problem:
    design: Design
    y: Array
    ones: Array
    """The constant column, which on compressed rows is not all ones."""

    @property
    def span(self) -> Span:
        return self.design.precise_span

    @property
    def has_intercept(self) -> bool:
        return self.design.coding.intercept is not None

    @property
    def spare_rows(self) -> int:
        """The residual degrees of freedom."""
        return self.design.samples - self.span.rank

    @cached_property
    def best(self) -> Fit:
        return auto.solve(self.design, self.y)

    @cached_property
    def least_squares(self) -> float:
        return float(self.best.residual @ self.best.residual)

    @property
    def noise(self) -> float | None:
        """The estimated standard deviation of the errors."""
        return (self.least_squares / self.spare_rows) ** 0.5 if self.spare_rows > 0 else None

    def varying(self, columns: Array) -> Array:
        """What is left to explain: centred with an intercept, and as it is without."""
        return centred(columns, self.ones) if self.has_intercept else columns

    @cached_property
    def varying_working(self) -> Array:
        columns = self.varying(self.design.working())
        if self.has_intercept:
            columns[:, self.design.coding.intercept] = 0.0
        return columns

    @cached_property
    def varying_terms(self) -> Array:
        return self.varying_working @ self.design.coding.to_working

    @cached_property
    def spread(self) -> Array:
        """Times its transpose, this is (XᵀX)⁻¹ for the determined terms."""
        return self.design.coding.to_terms @ self.span.whitener

    @cached_property
    def total_squares(self) -> float:
        return float(np.sum(self.varying(self.y[:, None]) ** 2))

    def r_squared(self, squares: float) -> float | None:
        """For a fit with this residual sum of squares. None if y has nothing to explain."""
        if self.total_squares <= (4 * EPSILON) ** 2 * (self.y @ self.y):
            return None
        share = 1 - squares / self.total_squares
        return 0.0 if abs(share) < 16 * EPSILON else share

    @property
    def fits_exactly(self) -> bool:
        """Whether the residuals are only float64's rounding."""
        return bool(self.least_squares <= (8 * EPSILON) ** 2 * (self.y @ self.y))

    def without_dust(self, coefficients: Array) -> Array:
        """With 0 for those that rounding y in its last digit could have made."""
        size = np.linalg.norm(self.y) / np.sqrt(self.design.samples)
        noise = 8 * EPSILON * max(size, np.sqrt(self.total_squares))
        reach = noise * column_lengths(self.spread.T)
        return np.where(np.abs(coefficients) <= reach, 0.0, coefficients)

    def loss_without(self, terms: list[int]) -> float:
        """The rise in the residual sum of squares without these terms, which are whole features."""
        span = self.span
        relations = (self.design.coding.to_working @ span.relations) * span.lengths[:, None]
        if self.has_intercept:
            relations[self.design.coding.intercept] = 0.0
        relations = relations / nonzero(column_lengths(relations))
        # Only the contrasts that no relation touches can be lost.
        u, values, _ = np.linalg.svd(relations[terms])
        contrasts = u[:, np.count_nonzero(values > 1e-9) :]
        own = (span.whitener[terms] * span.lengths[terms, None]).T @ contrasts
        along = self.varying(self.y[:, None])[:, 0] @ self.design.working() @ span.whitener
        return float(np.sum((along @ np.linalg.qr(own)[0]) ** 2))
