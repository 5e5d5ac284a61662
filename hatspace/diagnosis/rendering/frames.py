"""A fit's figures as data frames."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from geometry.inference import Estimates, generalized_inflation, worst_inflation
from geometry.problem import Problem
from hatspace.errors import InputError
from hatspace.models.plan import Plan


def coefficient_frame(names: list[str], estimates: Estimates, library: str) -> Any:
    """NaN stands for what the data do not determine."""
    columns = {
        "term": names,
        "coefficient": estimates.coefficients,
        "standard_error": estimates.standard_errors,
        "low": estimates.coefficients - estimates.margins,
        "high": estimates.coefficients + estimates.margins,
        "vif": estimates.inflation,
    }
    return _frame(columns, library)


def vif_frame(plan: Plan, problem: Problem, estimates: Estimates, library: str) -> Any:
    """A feature in an exact dependency has infinite figures, so that a filter catches it."""
    groups = plan.places.values()
    figures = np.reshape([generalized_inflation(problem, terms) for terms in groups], (-1, 2))
    figures[np.isnan(figures)] = np.inf
    columns = {
        "feature": list(plan.places),
        "terms": [len(terms) for terms in groups],
        "vif": [worst_inflation(problem, estimates, terms) for terms in groups],
        "generalized_vif": figures[:, 0],
        "adjusted_vif": figures[:, 1],
    }
    return _frame(columns, library)


def _frame(columns: dict[str, Any], library: Any) -> Any:
    if library not in ("polars", "pandas", "pyarrow"):
        raise InputError(f"A frame's library is polars, pandas or pyarrow, not {library!r}.")
    return nw.from_dict(columns, backend=library).to_native()
