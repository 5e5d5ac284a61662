"""The loop that the iterative methods share: take steps, keep the path, say how it ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from solvers.arrays import EPSILON, Array, FitError
from solvers.design import Design
from solvers.factor import orthonormal_factors
from solvers.result import Fit, Status, make_fit
from solvers.standardise import standardiser

MOST_STEPS = 10_000
_DIVERGED_GROWTH = 1e8
_SHORTEST_RUN = 8


@dataclass(frozen=True, eq=False)
class Valley:
    """The loss surface of the columns QR. R has the same one, at a cost free of the rows."""

    q: Array
    r: Array
    steepest: float
    flattest: float
    """The largest and the smallest non-zero eigenvalue of XᵀX."""


Stepper = Callable[[Valley, Array], Iterator[Array]]
"""Yields the coefficients after each step from zero, for one or several targets."""


def iterate(
    method: str,
    design: Design,
    y: Array,
    stepper: Stepper,
    steps: int,
    tolerance: float,
    standardise: bool,
) -> Fit:
    """Run `stepper` from zero until the relative error in θ is under `tolerance`.

    With `standardise` the steps are taken on standardised features. The path is reported in the
    terms' own units either way.
    """
    if steps < 0 or not tolerance >= 0:
        raise FitError("steps or tolerance is negative. Pass values that are 0 or more.")
    rank = design.span.rank
    q, factor = orthonormal_factors(design.working())
    change = standardiser(design, factor) if standardise else design.coding.to_working
    r = factor @ change
    curvatures = np.linalg.svd(r, compute_uv=False)[:rank] ** 2 if rank else np.ones(1)
    valley = Valley(q, r, float(curvatures[0]), max(float(curvatures[-1]), 1e-300))
    # Rounding in the gradient hides errors below κ²·ε.
    tolerance = max(tolerance, min(4 * EPSILON * valley.steepest / valley.flattest, 1e-8))

    def walk(targets: Array) -> tuple[Array, Array, Status]:
        return _walk(valley, targets, stepper, steps, tolerance)

    path, losses, status = walk(y)
    taken = "1 step" if len(path) == 2 else f"{len(path) - 1:,} steps"
    note = {
        "solved": f"Converged in {taken}, to a tolerance of {tolerance:.1g}.",
        "stopped": f"Stopped after {taken}, short of the answer. Allow more steps.",
        "diverged": f"Diverged: the loss grew over {taken}. Lower the rate.",
    }[status]
    return make_fit(
        method,
        design,
        y,
        solve=lambda values: change @ walk(values)[0][-1],
        note=note,
        working=change @ path[-1],
        status=status,
        path=path @ (design.coding.to_terms @ change).T,
        losses=losses,
    )


def require_rate(rate: float) -> None:
    if not 0 < rate <= 1e6:
        raise FitError(f"The rate is {rate}. Pass a positive number: 1 is safe, above 2 diverges.")


def _walk(
    valley: Valley, targets: Array, stepper: Stepper, steps: int, tolerance: float
) -> tuple[Array, Array, Status]:
    """Steps are judged a run at a time, and those after the first that ends the walk are undone."""
    reachable = valley.q.T @ targets
    floor = float(np.sum((targets - valley.q @ reachable) ** 2))
    least_size = np.vdot(targets, targets) / valley.steepest
    start = np.zeros((valley.r.shape[1], *np.shape(targets)[1:]))
    upcoming = islice(chain([start], stepper(valley, targets)), steps + 1)
    path: list[Array] = []
    losses: list[float] = []
    status: Status = "stopped"
    with np.errstate(over="ignore", invalid="ignore"):  # A run may go on after it has diverged.
        while run := list(islice(upcoming, _SHORTEST_RUN + len(path) // 8)):
            positions = np.reshape(run, (len(run), len(start), -1))
            gaps = valley.r @ positions - reachable.reshape(len(reachable), -1)
            run_losses = floor + _squares(gaps)
            # A small gradient alone proves nothing in a flat valley, so bound the error itself.
            errors = np.sqrt(_squares(valley.r.T @ gaps)) / valley.flattest
            solved = errors <= tolerance * np.sqrt(np.maximum(_squares(positions), least_size))
            ends = solved | (run_losses > _DIVERGED_GROWTH * (losses or run_losses)[0])
            count = int(ends.argmax()) + 1 if ends.any() else len(run)
            path += run[:count]
            losses += run_losses[:count].tolist()
            if ends.any():
                status = "solved" if solved[count - 1] else status
                break
    if status != "solved" and losses[-1] > 2 * min(losses) and losses[-1] > losses[0]:
        status = "diverged"
    return np.array(path), np.array(losses), status


def _squares(matrices: Array) -> Array:
    """The sum of squares of each matrix in a stack."""
    return np.asarray(np.einsum("kij,kij->k", matrices, matrices))
