"""The default's accuracy: properties, and large problems against Householder QR."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatspace
from geometry.exact import as_fractions, exact_fit

seeds = st.integers(0, 2**31)


def table(seed, dependent):
    """Eighths, so that sums and shifts are exact."""
    random = np.random.default_rng(seed)
    X = np.column_stack([np.ones(12), random.integers(-80, 80, (12, 4)) / 8])
    if dependent:
        X[:, 4] = X[:, 1] - 2 * X[:, 2] + 3
    return X, random.normal(size=12)


def assert_same_fit(changed, X, y, dependent):
    exact = exact_fit(as_fractions(X), as_fractions(y))
    assert changed.rank == exact.rank == 5 - dependent
    assert changed.fitted[:12] == pytest.approx(exact.fitted.astype(float), abs=1e-12)


@given(seeds, st.booleans(), st.integers(0, 4), st.floats(-80, 80))
def test_rescaling_a_column_changes_nothing(seed, dependent, column, power):
    X, y = table(seed, dependent)
    scales = np.where(np.arange(5) == column, 10.0**power, 1)
    assert_same_fit(hatspace.fit(X * scales, y), X, y, dependent)


@given(seeds, st.booleans(), st.integers(1, 4), st.integers(-(2**40), 2**40))
def test_shifting_a_column_changes_nothing(seed, dependent, column, shift):
    X, y = table(seed, dependent)
    assert_same_fit(hatspace.fit(X + shift * (np.arange(5) == column), y), X, y, dependent)


@given(seeds, st.booleans())
def test_repeating_all_rows_changes_nothing(seed, dependent):
    X, y = table(seed, dependent)
    assert_same_fit(hatspace.fit(np.tile(X, (1000, 1)), np.tile(y, 1000)), X, y, dependent)


@given(seeds)
def test_a_cubic_in_one_days_timestamps_keeps_its_rank(seed):
    random = np.random.default_rng(seed)
    seconds = random.integers(0, 86_400, 50)
    y = np.sin(seconds / 15_000) + random.normal(size=50) / 10
    report = hatspace.diagnose({"t": 1.8e9 + seconds, "y": y}, "y", degree={"t": 3})
    found = report.to_dict(fitted=True)
    assert found["rank"] == 4
    assert found["fitted"] == pytest.approx(
        np.polynomial.Polynomial.fit(seconds, y, 3)(seconds), abs=1e-11
    )


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("power", [0, 2, 5, 7, 10])
def test_large_problems_are_as_accurate_as_householder(power, noise):
    random = np.random.default_rng(power)
    turn = np.linalg.qr(random.normal(size=(6, 6)))[0]
    X = random.normal(size=(40_000, 6)) * np.logspace(0, -power, 6) @ turn
    y = X @ np.ones(6) + noise * random.normal(size=len(X))
    exact = exact_fit(as_fractions(X), as_fractions(y)).coefficients.astype(float)
    q, r = np.linalg.qr(X)
    householder = np.linalg.norm(np.linalg.solve(r, q.T @ y) - exact)
    ours = np.linalg.norm(hatspace.fit(X, y).coefficients - exact)
    assert ours <= max(householder, np.finfo(float).eps * np.linalg.norm(exact))


def test_it_says_what_it_picked_and_why():
    X = np.random.default_rng(0).normal(size=(5000, 3))
    assert "Cholesky" in hatspace.fit(X, X[:, 0]).note
    X[:, 2] = X[:, 1] + 1e-9 * X[:, 2]
    assert "QR" in (note := hatspace.fit(X, X[:, 0]).note)
    assert "condition number" in note
