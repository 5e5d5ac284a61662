"""Measures whether a method's `project` really is the orthogonal projector."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geometry.problem import Problem
from solvers import Fit
from solvers.arrays import EPSILON, Array, column_lengths, nonzero

PASS_MARK = 1000 * EPSILON
WHOLE_MATRIX_ROWS = 24
"""Up to this many samples P is formed. Beyond, a few probe vectors give an estimate."""
_PROBES = 3
_ALL_COLUMNS = 8


@dataclass(frozen=True, eq=False)
class Checks:
    errors: dict[str, float]
    """Relative errors by name. Empty for an unfinished iteration, which is no projector."""
    matrix: Array | None = None
    """P as the method made it, never symmetrised or cleaned."""

    def holds(self, name: str) -> bool | None:
        """None if it was not measured."""
        return self.errors[name] <= PASS_MARK if name in self.errors else None


def check_projector(problem: Problem, fit: Fit) -> Checks:
    """Relative errors in P² = P, Pᵀ = P, Xᵀe = 0, PX = X and ‖y‖² = ‖Py‖² + ‖e‖²."""
    if not fit.converged:
        return Checks({})
    design = problem.design
    rows = len(problem.y)
    columns = design.working()
    # Each column is known only to the rounding of its entries, offset included.
    sizes = nonzero(design.span.lengths + np.sqrt(design.samples) * design.coding.rounding)
    few = design.count <= _ALL_COLUMNS
    inside = columns / sizes if few else columns @ (_probes(design.count) / sizes[:, None])

    whole = design.samples == rows <= WHOLE_MATRIX_ROWS
    probes = np.eye(rows) if whole else _probes(rows)
    images = fit.project(np.hstack([probes, inside]))
    once = images[:, : probes.shape[1]]
    kept = images[:, probes.shape[1] :]
    size = _length(once) or 1.0
    twice = once @ once if whole else fit.project(once)
    if whole:
        asymmetry = _length(once - once.T) / size
    else:
        asymmetry = _length(once.T @ once - twice.T @ probes) / size**2

    y = problem.y
    fitted = fit.fitted
    residual = fit.residual
    y_size = _length(y) or 1.0
    errors = {
        "idempotent": _length(twice - once) / size,
        "symmetric": asymmetry,
        "orthogonal": float(np.abs(residual @ columns / sizes).max()) / y_size,
        "reproduces": float(column_lengths(kept - inside).max()),
        "pythagoras": float(abs(np.sum(y * y - fitted * fitted - residual * residual))) / y_size**2,
    }
    return Checks(errors, once if whole else None)


def _length(values: Array) -> float:
    return float(np.sqrt(np.vdot(values, values)))


def _probes(rows: int) -> Array:
    return (_draw_probes if rows > 2000 else _kept_probes)(rows)


def _draw_probes(rows: int) -> Array:
    probes = np.random.default_rng(0).standard_normal((rows, _PROBES))
    return probes / column_lengths(probes)


_kept_probes = lru_cache(maxsize=32)(_draw_probes)
