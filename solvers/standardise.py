"""Features at mean 0 and standard deviation 1, and fits that damp their principal axes."""

from collections.abc import Callable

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


def filtered_fit(
    method: str, design: Design, y: Array, kept_share: Callable[[Array], Array], note: str
) -> Fit:
    """Keep a share of the fit along each principal axis, given the singular values."""
    q, r = orthonormal_factors(design.working())
    change, intercept = standardiser(design, r), design.coding.intercept
    standard = r @ change
    features = np.flatnonzero(np.arange(design.count) != intercept)
    u, values, vt = np.linalg.svd(standard[:, features], full_matrices=False)
    axes = design.span.rank - (intercept is not None)
    u, shares = u[:, :axes], kept_share(values[:axes])
    to_working = change[:, features] @ (vt[:axes].T * shares / values[:axes])
    if intercept is not None:
        root = np.sqrt(design.samples)
        u = np.column_stack([centred(u, standard[:, intercept]), standard[:, intercept] / root])
        to_working = np.column_stack([to_working, change[:, intercept] / root])
        shares = np.append(shares, 1.0)
    return make_fit(
        method,
        design,
        y,
        solve=lambda v: to_working @ (u.T @ (q.T @ v)),
        project=lambda v: q @ ((u * shares) @ (u.T @ (q.T @ v))),
        note=note,
        determined=design.span.determined | (shares < 1).any(),
    )
