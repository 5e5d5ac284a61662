"""What a remedy gains and costs. All of it works on compressed rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from geometry.inference import Estimates, estimate
from geometry.problem import Problem
from solvers import Fit
from solvers.arrays import Array, column_lengths, nonzero
from solvers.ridge import kept_share
from solvers.standardise import principal_axes

Fitter = Callable[[Problem], Array]
"""Gives a column of working coefficients for each fit to be judged."""

SHAKES = 500


def linear_estimates(problem: Problem, fit: Fit) -> Estimates:
    """Standard errors and VIFs of any linear method. They measure variance, not bias."""
    spread = problem.design.coding.to_terms @ fit.solve(np.eye(len(problem.y)))
    return estimate(problem, fit.coefficients, spread, fit.determined)


def cross_validated_errors(splits: Iterable[tuple[Problem, Problem]], fitter: Fitter) -> Array:
    """Root mean square errors on held-out rows. The fitter sees the training rows alone."""
    misses = []
    rows = 0
    for training, held_out in splits:
        misses.append(held_out.y[:, None] - held_out.design.working() @ fitter(training))
        rows += held_out.design.samples
    return column_lengths(np.vstack(misses)) / np.sqrt(rows)


def penalty_grid(problem: Problem) -> Array:
    """A standardised column's squared length is the number of rows, which sets λ's scale."""
    return problem.design.samples * np.logspace(-6, 1, 22)


def tuned_penalty(problem: Problem) -> float:
    """The ridge penalty with the least generalized cross-validation score."""
    axes = principal_axes(problem.design)
    grid = penalty_grid(problem)
    kept = kept_share(axes.values, grid[:, None])
    squares = problem.least_squares + (1 - kept) ** 2 @ axes.along(problem.y)[: kept.shape[1]] ** 2
    df = _unpenalised_df(problem) - kept.sum(axis=1)
    return float(f"{grid[np.argmin(squares / nonzero(df) ** 2)]:.2g}")


def tuned_components(problem: Problem) -> int:
    """The number of principal components with the least generalized cross-validation score."""
    axes = principal_axes(problem.design)
    gains = axes.along(problem.y)[: len(axes.values)] ** 2
    counts = np.arange(1, len(gains) + 1)
    squares = problem.least_squares + np.append(np.cumsum(gains[::-1])[::-1][1:], 0.0)
    # Charging twice for each keeps the count from running up to the number of rows.
    df = _unpenalised_df(problem) - 2 * counts
    scores = np.where(df > 0, squares / np.maximum(df, 1) ** 2, np.inf)
    return int(counts[np.argmin(scores)]) if len(counts) else 0


def _unpenalised_df(problem: Problem) -> int:
    """The rows, less the intercept or the absorbed effects, which are never shrunk."""
    return problem.design.samples - problem.has_intercept - problem.absorbed_rank


def averaging_weights(columns: Array, ones: Array, centre: bool) -> Array:
    """For the mean of z-scores, each signed to agree with the first. The constant comes last."""
    means = ones @ columns / (ones @ ones) * centre
    varying = columns - np.outer(ones, means)
    signs = np.where(varying[:, 0] @ varying < 0, -1.0, 1.0)
    weights = signs * np.sqrt(ones @ ones) / nonzero(column_lengths(varying)) / len(means)
    return np.append(weights, -weights @ means)


@dataclass(frozen=True, eq=False)
class Shake:
    coefficients: Array
    """A column per redraw of the noise."""
    fitted: Array
    flips: Array
    """The share of redraws in which each coefficient has the other sign."""


def shake(problem: Problem, fit: Fit) -> Shake:
    """Refit to Py plus fresh normal noise of the estimated size."""
    noise = np.random.default_rng(0).standard_normal((len(problem.y), SHAKES))
    working = fit.solve(problem.best.fitted[:, None] + (problem.noise or 0.0) * noise)
    coefficients = problem.design.coding.to_terms @ working
    flips = (coefficients * fit.coefficients[:, None] < 0).mean(axis=1)
    return Shake(coefficients, problem.design.working() @ working, flips)
