"""Saved scripts import this, so its name and signature stay."""

import numpy as np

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
    higher = {place + k for place, degree in degrees.items() for k in range(1, degree)}
    places = [place for place in range(int(intercept), X.shape[1]) if place not in higher]
    columns: dict[str, Column] = {str(place): X[:, place] for place in places}
    batch = Batch(np.arange(len(X)) + 1, columns | {"y": np.zeros(len(X))})
    powers = tuple((str(place), degree) for place, degree in degrees.items())
    plan = plan_model(Table.of([batch], []), Model("y", (*columns,), intercept, powers))
    return build_problem(plan, [batch]).design
