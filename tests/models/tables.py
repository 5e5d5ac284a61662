"""Simulated tables, and statsmodels as the peer."""

import numpy as np
import pandas as pd

import hatspace


def survey(rows=160, seed=0, gaps=False):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.normal(3, 1, rows),
            "b": random.normal(-20, 5, rows),
            "pos": random.lognormal(1, 0.5, rows),
            "lot area": random.uniform(1, 9, rows),
            "g": random.choice(["north", "south", "west"], rows),
            "h": random.choice(["no", "yes"], rows),
            "k": random.choice([4, 6, 10], rows),
            "w": random.uniform(0.1, 30, rows),
            "firm": random.integers(100, 120, rows),
            "year": random.integers(2000, 2005, rows),
        }
    )
    frame["y"] = np.exp(0.2 * frame.a + 0.3 * (frame.g == "west") + random.normal(0, 0.4, rows))
    for name in ("a", "g", "k", "w") if gaps else ():
        frame[name] = frame[name].mask(random.random(rows) < 0.06)
    return frame


def peer(report, frame):
    """Runs the code that Hatspace exports."""
    scope = {"data": frame}
    exec(report.exported("statsmodels").call, scope)
    return scope["fit"]


def assert_same_coefficients(report, fit):
    """The two name and order their terms differently, so each is found by its column."""
    from hatspace.models.problem import complete_rows
    from hatspace.models.terms import encode

    terms = [term.unshifted for term in report.plan.terms]
    ours = np.vstack([encode(rows, terms) for rows in complete_rows(report.table, report.plan)])
    estimates = report.estimates
    assert len(ours) == fit.nobs
    for at in np.flatnonzero(report.problem.span.determined):
        (match,) = np.flatnonzero(np.isclose(fit.model.exog, ours[:, [at]], 1e-11, 0).all(axis=0))
        error = fit.bse.iloc[match]
        assert abs(estimates.coefficients[at] - fit.params.iloc[match]) < 1e-6 * error
        assert abs(estimates.standard_errors[at] / error - 1) < 1e-6


def diagnosed(formula, frame=None, **options):
    return hatspace.diagnose(survey() if frame is None else frame, formula=formula, **options)
