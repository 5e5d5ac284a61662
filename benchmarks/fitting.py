"""hatspace.fit against numpy, scikit-learn, statsmodels and polars-ds."""

import tracemalloc
import warnings

import numpy as np
import polars as pl
import polars_ds
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hatspace
from benchmarks.timing import race, report, simulated, simulated_table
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


def against_polars_ds(rows, columns, rounds):
    """Each side gets the same numbers in its own form. polars-ds returns only coefficients."""
    frame = pl.DataFrame(simulated_table(rows, columns - 1))
    features = frame.drop("y")
    X = np.asfortranarray(np.column_stack([np.ones(rows), features.to_numpy()]))
    y = frame["y"].to_numpy()
    regression = polars_ds.lin_reg(*features.columns, target="y", add_bias=True)
    runners = {
        "ours": lambda: hatspace.fit(X, y),
        "peer": lambda: frame.select(regression),
        "pass": lambda: X.T @ X,
    }
    times = race(runners, rounds)
    label = f"{rows:,} × {columns}, {times['ours'] / times['pass']:.0f} times as long as XᵀX"
    report(label, times["ours"], times["peer"], "polars-ds", 1)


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
    for size in ((300, 7, 101), (150_000, 18, 15), (900_000, 23, 7), (4_000, 300, 7)):
        against_polars_ds(*size)
    each_method(100_000, 20)
