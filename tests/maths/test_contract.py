"""What every method promises, with limits taken from theory."""

import warnings

import numpy as np
import pytest

import hatspace
from geometry.exact import as_fractions, exact_fit
from solvers import METHODS

EPSILON = np.finfo(float).eps
ROWS = 60
LEAST_SQUARES = {
    "ridge": {"penalty": 0},
    "pcr": {"components": 3},
    "weighted": {"weights": np.ones(ROWS)},
}
"""Options under which each method solves the ordinary problem."""
every_method = pytest.mark.parametrize("method", METHODS)


def problem(seed=0):
    random = np.random.default_rng(seed)
    X = np.column_stack([np.ones(ROWS), random.normal(size=(ROWS, 3)) * [1, 5, 0.2] + [0, 3, 1]])
    return X, X @ [1, 2, -1, 4] + random.normal(size=ROWS) / 10


def fit(X, y, method):
    return hatspace.fit(X, y, method=method, **LEAST_SQUARES.get(method, {}))


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_exact_fractions(method, seed):
    X, y = problem(seed)
    exact = exact_fit(as_fractions(X), as_fractions(y)).coefficients.astype(float)
    condition = np.linalg.cond(X)
    # SGD's tolerance of 1e-3 is on standardised coefficients.
    limit = 1e-3 * condition if method == "sgd" else 10 * condition**2 * EPSILON
    found = fit(X, y, method)
    assert np.linalg.norm(found.coefficients - exact) <= limit * np.linalg.norm(exact)
    assert (found.rank, found.converged, found.method) == (4, True, method)
    assert found.fitted == pytest.approx(X @ found.coefficients, abs=1e-11)
    assert found.fitted + found.residual == pytest.approx(y, abs=1e-13)
    assert found.project(y) == pytest.approx(found.fitted, abs=1e-11)


@every_method
def test_leaves_the_callers_arrays_alone(method):
    X, y = problem()
    X.flags.writeable = y.flags.writeable = False
    found = fit(X, y, method)
    assert not any(np.shares_memory(part, y) for part in (found.fitted, found.residual))


@every_method
def test_takes_lists_integers_and_a_column_for_y(method):
    X, y = (np.rint(10 * part).astype(int) for part in problem())
    expected = fit(X.astype(float), y.astype(float), method).coefficients
    for given in ((X, y[:, None]), (X.tolist(), y.tolist())):
        assert fit(*given, method).coefficients == pytest.approx(expected, rel=1e-12)


@every_method
def test_a_lost_rank_is_reported_or_refused(method):
    X, y = problem()
    doubled = np.column_stack([X, 2 * X[:, 1]])
    if method in ("inverse", "cholesky"):
        with pytest.raises(hatspace.FitError, match=r"rank 4.*auto"):
            fit(doubled, y, method)
        return
    found = fit(doubled, y, method)
    assert found.rank == 4
    assert found.determined.tolist() == [True, False, True, True, False]
    expected = X @ np.linalg.lstsq(X, y)[0]
    assert found.fitted == pytest.approx(expected, abs=0.1 if method == "sgd" else 1e-10)


@every_method
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([], [], "empty"),
        ([1, 2], [1, 2], "reshape"),
        ([[1], [2]], [1, 2, 3], "2 rows"),
        ([[1], [np.nan]], [1, 2], r"X\[1, 0\] is NaN"),
        ([[1], [2]], [np.inf, 2], r"y\[0\] is infinity"),
        ([[1, 2], [3]], [1, 2], "rectangular"),
        ([["a"], ["b"]], [1, 2], "real numbers"),
    ],
)
def test_bad_input_names_its_cause(method, X, y, cause):
    with pytest.raises(hatspace.FitError, match=cause):
        hatspace.fit(X, y, method=method)


@pytest.mark.parametrize("method", ["gd", "sgd", "cd"])
def test_an_early_stop_is_not_passed_off_as_the_answer(method):
    X, y = problem()
    with pytest.warns(hatspace.ConvergenceWarning, match="Stopped after 2 steps"):
        found = hatspace.fit(X, y, method=method, steps=2, standardise=False)
    assert (found.status, found.path.shape) == ("stopped", (3, 4))
    assert found.losses == pytest.approx(((y - found.path @ X.T) ** 2).sum(axis=1))


@pytest.mark.parametrize(("rate", "status"), [(1.9, "solved"), (2.1, "diverged")])
def test_gradient_descent_diverges_past_a_rate_of_two(rate, status):
    with warnings.catch_warnings(action="ignore"):
        found = hatspace.fit(*problem(), method="gd", rate=rate)
    assert found.status == status
    assert np.isfinite(found.path).all()
