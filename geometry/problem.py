"""A least-squares problem, and the figures that everything else starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from solvers import Design, Fit, auto
from solvers.arrays import EPSILON, Array, column_lengths, nonzero
from solvers.rank import Span
from solvers.standardise import centred

_ABSORBED_ROUNDING = 1e6
"""Absorbed effects are good to about 1e-10, as if rounded at this many times a column's size."""
_SUBTRACTED_ROUNDING = 8.0
"""Once relations are made exact, only the rounding of subtracting the effects is left."""
_SWALLOWED = 4e-9
"""A column with less than this share of its length left has only that rounding."""


@dataclass(frozen=True, eq=False)
class Absorbed:
    """What absorbed factors took from the columns, about their means, as compressed rows."""

    rank: int
    working: Array
    y: Array


@dataclass(frozen=True, eq=False)
class Problem:
    """With weights, each row is multiplied by the root of its weight, and the weights average 1.

    So lengths and right angles are those that weighted least squares sees.
    """

    design: Design
    y: Array
    ones: Array
    """The constant column, which on compressed or weighted rows is not all ones."""
    absorbed: Absorbed | None = None
    """Factors that the columns and y have had projected out of them. Then there is no intercept."""

    @property
    def span(self) -> Span:
        """From Householder QR, since variances and pictures get no refinement."""
        return self.design.precise_span

    @property
    def has_intercept(self) -> bool:
        return self.design.coding.intercept is not None

    @property
    def absorbed_rank(self) -> int:
        """The absorbed levels less their redundancies."""
        return self.absorbed.rank if self.absorbed else 0

    @property
    def rank(self) -> int:
        """Of the whole model, absorbed levels and all."""
        return self.span.rank + self.absorbed_rank

    @property
    def residual_df(self) -> int:
        """The residual degrees of freedom."""
        return self.design.samples - self.rank

    @cached_property
    def best(self) -> Fit:
        """The least-squares fit, by the default method."""
        return auto.solve(self.design, self.y)

    @cached_property
    def least_squares(self) -> float:
        """Its residual sum of squares."""
        return float(self.best.residual @ self.best.residual)

    @property
    def noise(self) -> float | None:
        """The estimated standard deviation of the errors."""
        return (self.least_squares / self.residual_df) ** 0.5 if self.residual_df > 0 else None

    def varying(self, columns: Array) -> Array:
        """What is left to explain: centred with an intercept, and as it is without."""
        return centred(columns, self.ones) if self.has_intercept else columns

    @cached_property
    def varying_working(self) -> Array:
        """The `varying` part of each working column. The intercept's is zero."""
        columns = self.varying(self.design.working())
        if self.has_intercept:
            columns[:, self.design.coding.intercept] = 0.0
        return columns

    @cached_property
    def varying_terms(self) -> Array:
        """The same for the terms' own columns."""
        return self.varying_working @ self.design.coding.to_working

    @cached_property
    def whole_working(self) -> Array:
        """The varying working columns before anything was absorbed. VIFs start from these."""
        if self.absorbed is None:
            return self.varying_working
        return np.vstack([self.varying_working, self.absorbed.working])

    @cached_property
    def whole_terms(self) -> Array:
        """As `whole_working`, for the terms' own columns."""
        if self.absorbed is None:
            return self.varying_terms
        return self.whole_working @ self.design.coding.to_working

    @cached_property
    def spread(self) -> Array:
        """Times its transpose, this is (XᵀX)⁻¹ for the determined terms."""
        return self.design.coding.to_terms @ self.span.whitener

    @cached_property
    def total_squares(self) -> float:
        """Of y before anything was absorbed: about its mean, or about 0 with no intercept."""
        absorbed = self.absorbed.y @ self.absorbed.y if self.absorbed else 0.0
        return float(np.sum(self.varying(self.y[:, None]) ** 2) + absorbed)

    def r_squared(self, squares: float) -> float | None:
        """For a fit with this residual sum of squares. None if y has nothing to explain."""
        if self.total_squares <= (4 * EPSILON) ** 2 * (self.y @ self.y):
            return None
        share = 1 - squares / self.total_squares
        return 0.0 if abs(share) < 16 * EPSILON else share

    @property
    def fits_exactly(self) -> bool:
        """Whether the residuals are only float64's rounding."""
        unsettled = 1e-18 * self.total_squares if self.absorbed else 0.0
        return bool(self.least_squares <= (8 * EPSILON) ** 2 * (self.y @ self.y) + unsettled)

    def without_dust(self, coefficients: Array) -> Array:
        """With 0 for those that rounding y in its last digit could have made."""
        size = np.linalg.norm(self.y) / np.sqrt(self.design.samples)
        noise = 8 * EPSILON * max(size, np.sqrt(self.total_squares))
        rounding = noise * column_lengths(self.spread.T)
        return np.where(np.abs(coefficients) <= rounding, 0.0, coefficients)

    def own_coefficients(self, terms: list[int]) -> Array:
        """Rows that turn working coefficients into ones that are all 0 just when these terms' are.

        For whole features that is mostly a plain choice of rows, which costs no digits.
        """
        to_terms = self.design.coding.to_terms[terms]
        rows = np.linalg.solve(to_terms[:, terms], to_terms)
        rows[:, terms] = np.eye(len(terms))
        return rows

    def added_by(self, terms: list[int]) -> Array:
        """An orthonormal basis, in the whitener's axes, of what these features add to the rest."""
        span = self.span
        lengths = nonzero(span.lengths)
        own = self.own_coefficients(terms) * lengths[terms, None]
        added = (own @ span.whitener).T
        if span.relations.size:
            # Only the contrasts that no relation touches can be lost.
            u, values, _ = np.linalg.svd((own / lengths) @ self._unit_relations)
            added = added @ u[:, np.count_nonzero(values > 1e-9) :]
        return np.linalg.qr(added)[0]

    @cached_property
    def _unit_relations(self) -> Array:
        """As weights on the working columns at unit length, apart from the intercept."""
        span = self.span
        relations = (self.design.coding.to_working @ span.relations) * span.lengths[:, None]
        if self.has_intercept:
            relations[self.design.coding.intercept] = 0.0
        # A zero column is a relation by itself.
        relations[span.lengths == 0] = span.relations[span.lengths == 0]
        return relations / nonzero(column_lengths(relations))

    def loss_without(self, terms: list[int]) -> float:
        """The rise in the residual sum of squares without these terms, which are whole features."""
        return self.squares_along(self.added_by(terms))

    def squares_along(self, axes: Array) -> float:
        """The sum of squares of y on orthonormal columns, given in the whitener's axes."""
        return float(np.sum((self._whitened_y @ axes) ** 2))

    @cached_property
    def _whitened_y(self) -> Array:
        return self.varying(self.y[:, None])[:, 0] @ self.design.working() @ self.span.whitener


def with_absorbed(within: Problem, absorbed: Absorbed, lengths: Array) -> Problem:
    """Effects are found by iteration, so what is exact but for its last digits is made exact.

    `lengths` are those of the working columns, and of y, before the effects were taken out.
    """
    design = within.design
    columns = np.column_stack([design.values, within.y])
    columns[:, column_lengths(columns) <= _SWALLOWED * lengths] = 0.0
    values = columns[:, :-1]
    y = columns[:, -1]

    def rounded_at(multiple: float) -> Design:
        rounding = design.coding.rounding + multiple * lengths[:-1] / np.sqrt(design.samples)
        return replace(design, values=values, coding=replace(design.coding, rounding=rounding))

    basis = rounded_at(_ABSORBED_ROUNDING).precise_span.basis
    axes = np.linalg.qr(values[:, basis])[0]
    spare = np.setdiff1d(np.arange(design.count), basis)
    values[:, spare] = axes @ (axes.T @ values[:, spare])
    fitted = axes @ (y @ axes)
    if np.linalg.norm(y - fitted) <= _SWALLOWED * lengths[-1]:
        y = fitted
    return Problem(rounded_at(_SUBTRACTED_ROUNDING), y, within.ones, absorbed)
