"""The λ path and the shake view, read back from their figures, against plain numpy."""

import numpy as np
import pytest

from hatspace.models.summary import fold_of
from hatspace.pages.diagnose import page as diagnose
from tests.scenes.helpers import after, example, viewed


@pytest.fixture(scope="module")
def feet():
    study = after(example("near-collinear"), "use_ridge")
    *features, y = map(np.array, study.scene.data.columns.values())
    return diagnose.render(viewed(study)), np.column_stack(features), y


def ridge(X, y, penalty):
    """The standardised coefficients, and a function that predicts."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    weights = np.linalg.solve(Z.T @ Z + penalty * np.eye(Z.shape[1]), Z.T @ y)
    return weights, lambda new: y.mean() + (new - X.mean(axis=0)) / X.std(axis=0) @ weights


def test_the_paths_are_the_standardised_coefficients(feet):
    shown, X, y = feet
    traces = shown["path-graph.figure"]["data"]
    expected = np.array([ridge(X, y, penalty)[0] for penalty in traces[0]["x"]])
    assert pytest.approx(expected) == np.array([trace["y"] for trace in traces]).T


def test_the_curve_is_the_error_on_held_out_rows(feet):
    shown, X, y = feet
    (curve,) = shown["path-error-graph.figure"]["data"]
    folds = fold_of(np.arange(1, len(y) + 1), 5)
    for penalty, drawn in zip(curve["x"], curve["y"], strict=True):
        misses = [
            y[folds == k] - ridge(X[folds != k], y[folds != k], penalty)[1](X[folds == k])
            for k in range(5)
        ]
        assert drawn == pytest.approx(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def test_the_marked_penalty_has_the_least_generalized_cross_validation_score(feet):
    shown, X, y = feet
    grid = shown["path-graph.figure"]["data"][0]["x"]

    def score(penalty):
        hat = np.array([ridge(X, unit, penalty)[1](X) for unit in np.eye(len(y))])
        return np.sum((y - hat @ y) ** 2) / (len(y) - np.trace(hat)) ** 2

    best = min(grid, key=score)
    assert grid[0] < best < grid[-1]
    for name in ("path", "path-error"):
        (rule,) = shown[f"{name}-graph.figure"]["layout"]["shapes"]
        assert (rule["x0"], rule["x1"]) == pytest.approx((best, best), rel=0.05)


def test_the_shaken_coefficients_scatter_as_theory_says(feet):
    _, features, y = feet
    shown = diagnose.render(viewed(example("near-collinear")))
    (cloud,) = shown["shake-graph.figure"]["data"]
    X = np.column_stack([np.ones(len(y)), features])
    theta, (rss,), *_ = np.linalg.lstsq(X, y)
    covariance = rss / (len(y) - 3) * np.linalg.inv(X.T @ X)[1:, 1:]
    assert np.cov(cloud["x"], cloud["y"]) == pytest.approx(covariance, rel=0.2)
    assert [np.mean(cloud["x"]), np.mean(cloud["y"])] == pytest.approx(theta[1:], abs=1)
