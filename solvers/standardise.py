"""Features at mean 0 and standard deviation 1, and fits that damp their principal axes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array, column_lengths, nonzero
from solvers.design import Design
from solvers.factor import orthonormal_factors
from solvers.result import Fit, make_fit


def centred(columns: Array, constant: Array) -> Array:
    """Less their means. Projecting out the constant column works on compressed rows too."""
    return columns - np.outer(constant, constant @ columns / (constant @ constant))


def standardiser(design: Design, working: Array) -> Array:
    """Working columns times this are the standardised terms, with the intercept at 1.

    Without an intercept nothing is centred, since that would change the model.
    `working` is the design's working columns, or their triangular factor.
    """
    intercept = design.coding.intercept
    change = design.coding.to_working.copy()
    relations = design.span.relations != 0
    if intercept is not None:
        constant = working[:, intercept]
        change[intercept] = 0.0
        change[intercept] = -(constant @ working @ change) / (constant @ constant)
        change[intercept, intercept] = 1.0
        relations[intercept] = False
    # A constant column has only rounding left, which must not be blown up into a feature.
    change[:, relations[:, relations.sum(axis=0) == 1].any(axis=1)] = 0.0
    return change * np.sqrt(design.samples) / nonzero(column_lengths(working @ change))


@dataclass(frozen=True, eq=False)
class PrincipalAxes:
    """Of the standardised features, widest first. With an intercept, its axis comes last."""

    q: Array
    u: Array
    """q times this has the axes as columns."""
    values: Array
    """The features' singular values."""
    to_working: Array
    """Turns distances along the axes into coefficients."""

    def along(self, vectors: Array) -> Array:
        """The coordinates of a vector, or of each column of a matrix, on the axes."""
        return self.u.T @ (self.q.T @ vectors)

    def shares(self, of_features: Array) -> Array:
        """The intercept is never shrunk."""
        return np.append(of_features, np.ones(self.u.shape[1] - len(self.values)))


def principal_axes(design: Design) -> PrincipalAxes:
    """From the SVD of the small triangular factor, so only one QR touches the rows."""
    q, r = orthonormal_factors(design.working())
    change = standardiser(design, r)
    intercept = design.coding.intercept
    standard = r @ change
    features = np.flatnonzero(np.arange(design.count) != intercept)
    u, values, vt = np.linalg.svd(standard[:, features], full_matrices=False)
    count = design.span.rank - (intercept is not None)
    u = u[:, :count]
    values = values[:count]
    to_working = change[:, features] @ (vt[:count].T / values)
    if intercept is not None:
        root = np.sqrt(design.samples)
        u = np.column_stack([centred(u, standard[:, intercept]), standard[:, intercept] / root])
        to_working = np.column_stack([to_working, change[:, intercept] / root])
    return PrincipalAxes(q, u, values, to_working)


def filtered_fit(
    method: str, design: Design, y: Array, kept_share: Callable[[Array], Array], note: str
) -> Fit:
    """Keep a share of the fit along each principal axis, given the singular values."""
    axes = principal_axes(design)
    shares = axes.shares(kept_share(axes.values))
    return make_fit(
        method,
        design,
        y,
        solve=lambda v: (axes.to_working * shares) @ axes.along(v),
        project=lambda v: axes.q @ ((axes.u * shares) @ axes.along(v)),
        note=note,
        determined=design.span.determined | (shares < 1).any(),
    )
