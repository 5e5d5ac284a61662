"""A smaller model inside the full one: the right triangle y, Py, P₁y, and its F test."""

from dataclasses import dataclass

import numpy as np

from geometry.distributions import f_tail
from geometry.frame import Frame, spare_directions, split_terms
from geometry.problem import Problem
from solvers import Fit
from solvers.arrays import Array, column_lengths
from solvers.rank import CUT_OFF


@dataclass(frozen=True, eq=False)
class Nested:
    problem: Problem
    basis: Array
    """Orthonormal columns that span the smaller model."""
    tested: Array
    """The tested terms, less their parts in the smaller model."""

    @property
    def fitted(self) -> Array:
        """P₁y."""
        return self.basis @ (self.problem.y @ self.basis)

    @property
    def df(self) -> int:
        """The dimensions that the tested terms add."""
        return len(self.problem.span.basis) - self.basis.shape[1]

    @property
    def extra_squares(self) -> float:
        """‖Py − P₁y‖², with 0 for what is only rounding."""
        y = self.problem.y
        squares = float(np.sum((self.problem.best.fitted - self.fitted) ** 2))
        return squares if self.df and squares > 1e-28 * (y @ y) else 0.0

    @property
    def f(self) -> float | None:
        """Each squared leg over its dimensions. None if a leg has none, or there is no noise."""
        if not self.df or not self.problem.noise or self.problem.fits_exactly:
            return None
        return self.extra_squares / self.df / self.problem.noise**2

    @property
    def p(self) -> float | None:
        return None if self.f is None else f_tail(self.f, self.df, self.problem.residual_df)

    @property
    def t(self) -> float | None:
        """For one tested term."""
        if self.f is None or self.tested.shape[1] != 1:
            return None
        return float(np.copysign(self.f**0.5, self.tested[:, 0] @ (self.problem.y - self.fitted)))

    @property
    def angle(self) -> float | None:
        """φ in degrees, from the tested term to y − P₁y, so that t = √(residual df) · cot φ."""
        if self.t is None:
            return None
        return float(np.degrees(np.arctan2(self.problem.residual_df**0.5, self.t)))

    def nesting_error(self, fit: Fit) -> float:
        """Of P·P₁ = P₁, for the method's own P."""
        return float(column_lengths(fit.project(self.basis) - self.basis).max(initial=0.0))


def nest(problem: Problem, terms: list[int]) -> Nested:
    """The smaller model has all terms but these."""
    columns, others = split_terms(problem, terms)
    basis = np.linalg.qr(others)[0] if others.size else others
    return Nested(problem, basis, columns - basis @ (basis.T @ columns))


def triangle_frame(nested: Nested, movable_rows: int) -> Frame:
    """The three dimensions that hold the triangle and the mean, however many terms are tested.

    One axis lies in the smaller model, one in what the tested terms add, and one outside both.
    So y can be dragged within them, and both projections follow it exactly.
    """
    problem = nested.problem
    y = nested.problem.y
    held = np.zeros((len(y), 0))
    if problem.has_intercept:
        held = problem.ones[:, None] / np.linalg.norm(problem.ones)

    def first_new(known: Array, *candidates: tuple[Array, float]) -> Array:
        """The first direction that is more than rounding once `known` is projected out."""
        for vector, size in candidates:
            left = vector - known @ (vector @ known)
            left = left - known @ (left @ known)
            if np.linalg.norm(left) > CUT_OFF * size:
                return left[:, None] / np.linalg.norm(left)
        return np.zeros((len(y), 0))

    size = float(np.linalg.norm(y))
    spares = [(each, 1.0) for each in spare_directions(len(y), movable_rows).T]
    added = [(each, 1e3 * float(np.linalg.norm(each))) for each in nested.tested.T]
    leg: Array = np.zeros((len(y), 0))
    if nested.df:
        leg = first_new(nested.basis, (problem.best.fitted, size), *added)
    base = first_new(held, (nested.fitted, size), *((each, 1.0) for each in nested.basis.T))
    smaller = np.diag([base.shape[1], 0.0, 0.0])
    if not base.size and nested.df > 1:
        # The smaller model is the mean alone, which leaves room for a second tested direction.
        base = first_new(np.hstack([nested.basis, leg]), *added)
    plane = np.hstack([base, leg])
    outside = [(each - problem.best.project(each), scale) for each, scale in spares]
    drop = first_new(np.hstack([held, plane]), (problem.best.residual, size), *outside)
    axes = np.hstack([plane, drop])
    axes = axes @ np.eye(axes.shape[1], 3)
    return Frame(axes, [], np.zeros((0, 3)), np.eye(plane.shape[1], 3), held, False, smaller)
