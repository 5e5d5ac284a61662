"""hatspace.fit against numpy, scikit-learn and statsmodels."""

import tracemalloc
import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hatspace
from benchmarks.timing import race, report, simulated
from solvers import METHODS


def default(rows, columns, condition, target, rounds):
    X, y = simulated(rows, columns, condition)
    runners = {
        "ours": lambda: hatspace.fit(X, y),
        "numpy": lambda: np.linalg.lstsq(X, y),
        "scikit-learn": lambda: LinearRegression(fit_intercept=False).fit(X, y),
        "statsmodels": lambda: sm.OLS(y, X).fit(),
    }
    times = race(runners, rounds)
    ours, fastest = times.pop("ours"), min(times, key=times.get)
    if rows < 10**5:
        report(f"{rows:,} × {columns}", ours, times["scikit-learn"], "scikit-learn", target)
        return report(f"{rows:,} × {columns}", ours, times[fastest], fastest)
    tracemalloc.start()
    hatspace.fit(X, y)
    extra = tracemalloc.get_traced_memory()[1] / X.nbytes
    tracemalloc.stop()
    memory = f", extra memory {extra:.0%} of X"
    return report(
        f"{rows:,} × {columns}, κ = {condition:g}{memory}", ours, times[fastest], fastest, target
    )


def each_method(rows, columns):
    X, y = simulated(rows, columns, 3)
    X[:, 0], weights = 1, np.linspace(1, 2, rows)
    peers = {
        "ridge": lambda: make_pipeline(StandardScaler(), Ridge()).fit(X[:, 1:], y),
        "pcr": lambda: make_pipeline(StandardScaler(), PCA(columns - 2), LinearRegression()).fit(
            X[:, 1:], y
        ),
        "sgd": lambda: SGDRegressor(fit_intercept=False).fit(X, y),
        "rls": lambda: sm.RecursiveLS(y, X).fit(),
        "weighted": lambda: LinearRegression(fit_intercept=False).fit(X, y, weights),
    }
    for name in METHODS:
        options = {"weights": weights} if name == "weighted" else {}
        peer = "statsmodels" if name == "rls" else "scikit-learn" if name in peers else "numpy"
        times = race(
            {
                "ours": lambda name=name, options=options: hatspace.fit(X, y, name, **options),
                "peer": peers.get(name, lambda: np.linalg.lstsq(X, y)),
            },
            rounds=3,
        )
        report(
            f"`{name}`, {rows:,} × {columns}",
            *times.values(),
            peer,
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", hatspace.ConvergenceWarning)
    default(2_000, 5, 1, 1, rounds=101)
    for rows, columns, rounds in ((1_000_000, 20, 7), (800_000, 200, 3)):
        default(rows, columns, 1, 4, rounds)
        default(rows, columns, 1e5, 2, rounds)
    each_method(100_000, 20)
