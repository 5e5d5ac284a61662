"""Saved scripts import this, so its names and signatures stay."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatspace.models.model import Model
from hatspace.models.plan import plan_model
from hatspace.models.problem import build_problem
from hatspace.tables.batch import Batch, Column
from hatspace.tables.table import Table
from solvers import Design
from solvers.arrays import Array


def with_exact_powers(X: Array, degrees: dict[int, int], intercept: bool) -> Design:
    """X for `hatspace.fit`, with its powers taken afresh about a centre.

    A timestamp's cube loses what sets it apart once it is rounded to float64. `degrees` gives the
    place of each column that is followed by its powers, and the highest of those. With `intercept`
    the first column is the constant.
    """
    return as_fitted(X, np.zeros(len(X)), degrees, intercept)[0]


def as_fitted(
    X: Array,
    y: Array,
    degrees: dict[int, int],
    intercept: bool,
    weights: Array | None = None,
    absorbed: Sequence[Sequence[NDArray[Any]]] = (),
) -> tuple[Design, Array]:
    """As `with_exact_powers`, less the absorbed factors and times the roots of the weights.

    Each absorbed factor is a list of columns, whose values together tell its levels apart.
    """
    higher = {place + k for place, degree in degrees.items() for k in range(1, degree)}
    places = [place for place in range(int(intercept), X.shape[1]) if place not in higher]
    features: dict[str, Column] = {str(place): X[:, place] for place in places}
    groups = {f"group {at}": _levels(columns) for at, columns in enumerate(absorbed)}
    columns = {**features, **groups, "y": np.asarray(y, dtype=np.float64)}
    if weights is not None:
        columns["weights"] = np.asarray(weights, dtype=np.float64)
    model = Model(
        "y",
        (*features,),
        intercept,
        tuple((str(place), degree) for place, degree in degrees.items()),
        absorbed=(*groups,),
        weights=None if weights is None else "weights",
    )
    batch = Batch(np.arange(len(X)) + 1, columns)
    plan = plan_model(Table.of([batch], []), model)
    problem = build_problem(plan, [plan.selection.of(batch)])
    return problem.design, problem.y


def _levels(columns: Sequence[NDArray[Any]]) -> Array:
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])
    return np.unique(codes, axis=0, return_inverse=True)[1].astype(np.float64)
