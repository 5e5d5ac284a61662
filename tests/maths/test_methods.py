"""What is particular to each method, against peers."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hatspace
from solvers import Design, ridge


@pytest.fixture
def data():
    random = np.random.default_rng(5)
    features = random.normal(size=(80, 4)) @ random.normal(size=(4, 4)) * [1, 100, 0.01, 3] + 50
    return np.column_stack([np.ones(80), features]), random.normal(size=80) + features[:, 0] + 900


@pytest.mark.parametrize(
    ("method", "options", "steps"),
    [
        ("ridge", {"penalty": 7}, [Ridge(7)]),
        ("pcr", {"components": 2}, [PCA(2), LinearRegression()]),
    ],
)
def test_shrinking_agrees_with_scikit_learn(data, method, options, steps):
    X, y = data
    expected = make_pipeline(StandardScaler(), *steps).fit(X[:, 1:], y).predict(X[:, 1:])
    found = hatspace.fit(X, y, method=method, **options)
    assert X @ found.coefficients == pytest.approx(expected, rel=1e-11)
    assert found.fitted.mean() == pytest.approx(y.mean(), rel=1e-13)


def test_the_ridge_path_is_ridge_at_each_penalty(data):
    design = Design.of(data[0])
    found = design.coding.to_terms @ ridge.path(design, data[1], np.array([0.1, 30]))
    for column, penalty in zip(found.T, (0.1, 30), strict=True):
        assert column == pytest.approx(hatspace.fit(*data, "ridge", penalty=penalty).coefficients)


def test_weights_agree_with_statsmodels(data):
    weights = np.linspace(0.1, 9, 80)
    expected = sm.WLS(data[1], data[0], weights).fit(method="qr").params
    found = hatspace.fit(*data, method="weighted", weights=weights)
    assert found.coefficients == pytest.approx(expected, rel=1e-8)


def test_svd_gives_the_shortest_solution():
    X, y = np.random.default_rng(0).normal(size=(4, 9)), np.arange(4.0)
    assert hatspace.fit(X, y, method="svd").coefficients == pytest.approx(np.linalg.pinv(X) @ y)


def test_a_stream_does_not_drift_over_100_000_updates():
    random = np.random.default_rng(2)
    X = np.column_stack([np.ones(100_010), random.normal(size=(100_010, 3)) + 20])
    y = X @ [1, 2, 3, 4] + random.normal(size=len(X))
    streamed = hatspace.fit(X, y, method="rls")
    assert len(streamed.path) > 100_000 - 200
    assert streamed.coefficients == pytest.approx(np.linalg.lstsq(X, y)[0], rel=1e-10)


def test_forgetting_is_weighting_by_age(data):
    roots = np.sqrt(0.9) ** np.arange(80)[::-1]
    expected = np.linalg.lstsq(data[0] * roots[:, None], data[1] * roots)[0]
    found = hatspace.fit(*data, method="rls", forgetting=0.9)
    assert found.coefficients == pytest.approx(expected, rel=1e-7)


def test_a_stream_waits_for_a_column_that_starts_late():
    x = np.append(np.zeros(40), np.arange(10.0))
    found = hatspace.fit(np.column_stack([np.ones(50), x]), 3 + 2 * x, method="rls")
    assert found.coefficients == pytest.approx([3, 2])
