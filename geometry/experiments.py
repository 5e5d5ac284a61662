"""Simulations that show where methods break."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from geometry.exact import as_fractions, correct_digits, exact_fit
from solvers import METHODS, Design, FitError
from solvers.arrays import Array

Cause = Literal["collinearity", "units"]
Solver = Callable[[Array, Array], Array]

EXPONENTS = range(13)
_ROWS = 24
_TRIALS = 5


def _method(name: str) -> Solver:
    return lambda X, y: METHODS[name](Design.of(X), y).coefficients


SWEPT: dict[str, Solver] = {
    "auto": _method("auto"),
    "qr": _method("qr"),
    "inverse": _method("inverse"),
    "pinv": lambda X, y: np.linalg.pinv(X.T @ X) @ (X.T @ y),
}


def sweep(cause: Cause, noise: float) -> tuple[Array, dict[str, Array]]:
    """Condition numbers, and each solver's median correct digits. `noise` is ‖e‖ over ‖Py‖."""
    conditions = []
    digits = []
    for X, y in _problems(cause, noise):
        exact = exact_fit(as_fractions(X), as_fractions(y)).coefficients
        conditions.append(np.linalg.cond(X))
        digits.append([_digits(solver, X, y, exact) for solver in SWEPT.values()])
    medians = np.median(np.reshape(digits, (len(EXPONENTS), _TRIALS, -1)), axis=1)
    middles = np.median(np.reshape(conditions, (-1, _TRIALS)), axis=1)
    return middles, dict(zip(SWEPT, medians.T, strict=True))


def drifting_stream(forgetting: float, rows: int = 400) -> tuple[Array, Array]:
    """The true slope as each sample arrives, and the streaming fit's. It is NaN until it starts."""
    random = np.random.default_rng(1)
    time = np.linspace(0, 1, rows)
    slope = 1 + 2.5 * np.clip(time - 0.15, 0, None) - 2.6 * (time > 0.65)
    x = random.normal(size=rows)
    y = 0.5 + slope * x + random.normal(0, 0.5, rows)
    design = Design.of(np.column_stack([np.ones(rows), x]))
    path = METHODS["rls"](design, y, forgetting=forgetting).path
    assert path is not None
    return slope, np.append(np.full(rows - len(path), np.nan), path[:, 1])


def _problems(cause: Cause, noise: float) -> Iterator[tuple[Array, Array]]:
    for exponent in EXPONENTS:
        for trial in range(_TRIALS):
            random = np.random.default_rng(trial)
            basis = np.linalg.qr(random.normal(size=(_ROWS, 4)))[0]
            sizes = np.logspace(0, -exponent, 3)
            mixed = np.linalg.qr(random.normal(size=(3, 3)))[0]
            if cause == "collinearity":
                X = basis[:, :3] * sizes @ mixed
                truth = np.ones(3)
            else:
                X = basis[:, :3] @ (np.eye(3) + 0.2 * mixed) * sizes
                truth = 1 / sizes
            yield X, X @ truth + noise * np.linalg.norm(X @ truth) * basis[:, 3]


def _digits(solver: Solver, X: Array, y: Array, exact: np.ndarray) -> float:
    try:
        return correct_digits(solver(X, y), exact)
    except FitError:
        return 0.0
