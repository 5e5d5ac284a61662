import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geometry.checks import check_projector
from geometry.descent import descend
from geometry.experiments import drifting_stream, sweep
from geometry.frame import find_frame
from geometry.problem import Problem
from solvers import METHODS, Design


def problem_of(X, y):
    return Problem(Design.of(X), np.asarray(y, dtype=float), np.ones(len(y)))


def random_problem(rows, columns=3, seed=0):
    random = np.random.default_rng(seed)
    X = np.column_stack([np.ones(rows), random.normal(size=(rows, columns - 1)) + 2])
    return X, random.normal(size=rows)


def failing(X, y, method, **options):
    problem = problem_of(X, y)
    checks = check_projector(problem, METHODS[method](problem.design, problem.y, **options))
    return {name for name in checks.errors if not checks.holds(name)}


@pytest.mark.parametrize("rows", [6, 300])
class TestChecks:
    def test_the_inverse_fails_as_columns_close_in_and_the_default_does_not(self, rows):
        X, y = random_problem(rows)
        assert not failing(X, y, "inverse")
        X[:, 2] = X[:, 1] + 1e-5 * X[:, 2]
        assert "idempotent" in failing(X, y, "inverse")
        assert not failing(X, y, "auto") | failing(X, y, "qr") | failing(X, y, "svd")

    def test_ridge_is_symmetric_but_not_idempotent(self, rows):
        assert failing(*random_problem(rows), "ridge") & {"idempotent", "symmetric"} == {
            "idempotent"
        }

    def test_weights_are_idempotent_but_not_symmetric(self, rows):
        found = failing(*random_problem(rows), "weighted", weights=np.arange(rows) + 1)
        assert found == {"symmetric", "orthogonal", "pythagoras"}

    def test_too_low_a_rank_is_caught_by_px(self, rows):
        assert failing(*random_problem(rows), "pcr") == {"orthogonal", "reproduces"}

    def test_an_unfinished_iteration_is_not_judged(self, rows):
        problem = problem_of(*random_problem(rows))
        fit = METHODS["gd"](problem.design, problem.y, steps=1)
        assert check_projector(problem, fit).holds("idempotent") is None


@given(st.integers(0, 10**6), st.integers(8, 40), st.integers(2, 6))
def test_the_frame_holds_the_full_models_coefficients_and_residual(seed, rows, columns):
    X, y = random_problem(rows, columns, seed)
    pair = [columns - 2, columns - 1]
    frame = find_frame(problem_of(X, y), pair, rows)
    expected, (squares,), *_ = np.linalg.lstsq(X, y)
    small, (small_squares,), *_ = np.linalg.lstsq(frame.arrows.T, frame.coordinates(y))
    assert small == pytest.approx(expected[pair], abs=1e-10)
    assert small_squares == pytest.approx(squares)
    assert frame.axes.T @ frame.axes == pytest.approx(np.eye(3), abs=1e-13)


def test_an_exact_sum_is_drawn_as_three_arrows_in_a_plane():
    X, y = random_problem(20, 5)
    X[:, 4] = X[:, 1] + X[:, 2]
    frame = find_frame(problem_of(X, y), [1, 2], 20)
    assert (frame.drawn, len(frame.plane)) == ([1, 2, 4], 2)
    assert frame.arrows[2] == pytest.approx(frame.arrows[0] + frame.arrows[1])


def test_standardising_rounds_the_valley():
    problem = problem_of([[1, 10], [1, 11], [1, 13]], [0, 4, 2])
    raw, standard = (descend(problem, [0, 1], 1.0, flag) for flag in (False, True))
    assert raw.curvatures[1] / raw.curvatures[0] > 1000
    assert standard.curvatures[1] == pytest.approx(standard.curvatures[0])
    assert (raw.fit.status, len(standard.path)) == ("stopped", 2)


def test_the_normal_equations_lose_digits_twice_as_fast_until_the_residual_grows():
    def lost_per_decade(noise):
        conditions, digits = sweep("collinearity", noise)
        return [
            -np.polyfit(np.log10(conditions[1:8]), digits[name][1:8], 1)[0]
            for name in ("qr", "inverse")
        ]

    assert lost_per_decade(1e-16) == pytest.approx([1, 2], abs=0.2)
    assert lost_per_decade(1.0) == pytest.approx([2, 2], abs=0.3)


def test_units_alone_break_only_the_pseudo_inverse():
    digits = sweep("units", 1e-3)[1]
    assert digits["pinv"][-1] < 1 < 14 < digits["qr"][-1]


def test_forgetting_follows_a_drifting_truth():
    def miss(forgetting):
        truth, found = drifting_stream(forgetting)
        return np.nanmean(abs(truth - found))

    assert miss(0.94) < miss(1.0) / 3
