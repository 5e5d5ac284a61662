"""The second pass over a table: figures for single rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geometry.columns import settled
from geometry.influence import RowMeter, worst_inflations_without
from geometry.overlap import ALARM
from geometry.problem import Problem
from hatspace.models.plan import Plan
from hatspace.models.summary import block_rows
from hatspace.tables.batch import Batch
from hatspace.tables.table import Table
from hatspace.wording import number
from solvers.arrays import Array, Indices, Mask

_ROWS_SHOWN = 4
"""By leverage, and as many again by Cook's distance."""


@dataclass(frozen=True)
class NotableRow:
    row: int
    leverage: float
    cooks_distance: float
    remark: str


def notable_rows(
    table: Table, plan: Plan, problem: Problem, inflation: Array, judged: Mask
) -> list[NotableRow]:
    """`judged` marks the terms whose VIF speaks of overlap between features."""
    meter = RowMeter.of(problem)

    def candidates(batch: Batch) -> list[Array]:
        found = []
        for block in _blocks(batch, plan):
            working, y = plan.entered(block)
            leverage = meter.leverage(working, plan.selection.absorbed_leverage(block))
            distance = meter.cooks_distance(working, y, leverage)
            top = _largest(block.rows, leverage, distance)
            weights = plan.selection.row_weights(block.take(top))
            figures = [block.rows[top], leverage[top], distance[top], weights]
            found.append(np.column_stack([*figures, working[top]]))
        return found

    # Its columns: row number, leverage, Cook's distance, weight, and then the working row.
    kept = np.zeros((0, 4 + len(plan.terms)))
    for found in table.map(candidates, "Weighing rows"):
        kept = np.vstack([kept, *found])
        kept = kept[_largest(kept[:, 0], kept[:, 1], kept[:, 2])]

    if problem.absorbed:
        judged = np.zeros_like(judged)  # Leaving a row out would change the absorbed effects too.
    worst = inflation[judged].max(initial=1.0)
    usual = problem.rank / problem.design.samples
    notable = []
    withouts = worst_inflations_without(problem, kept[:, 4:], kept[:, 1], kept[:, 3], judged)
    figures = np.column_stack([kept[:, :3], withouts]).tolist()
    figures.sort(key=lambda row: (-settled(row[1]), row[0]))
    for row, leverage, distance, without in figures:
        change = f"without it the worst VIF goes from {number(worst, 3)} to {number(without, 3)}."
        remark = ""
        if leverage == 1:
            remark = "It alone decides a coefficient: the fit passes through it whatever its value."
        elif without >= max(ALARM, 2 * worst):
            remark = f"It hides overlap: {change}"
        elif worst >= max(ALARM, 2 * without):
            remark = f"It makes overlap: {change}"
        elif distance > 1:
            remark = "It pulls the coefficients hard."
        elif leverage > 3 * usual:
            remark = "Its features are unusual."
        notable.append(NotableRow(int(row), leverage, distance, remark))
    return notable


def fitted_and_leverage(table: Table, plan: Plan, problem: Problem) -> Array:
    """Two columns, with a row for each row of the fit."""
    meter = RowMeter.of(problem)

    def measure(batch: Batch) -> list[Array]:
        found = []
        for block in _blocks(batch, plan):
            working, y = plan.entered(block)
            roots = np.sqrt(plan.selection.row_weights(block))
            fitted = working @ meter.working / roots
            if plan.model.absorbed:
                fitted += plan.response(block) - y / roots
            leverage = meter.leverage(working, plan.selection.absorbed_leverage(block))
            found.append(np.column_stack([fitted, leverage]))
        return found

    measured = np.vstack([part for parts in table.map(measure, "Listing rows") for part in parts])
    if (problem.ones == 1).all() and not problem.absorbed:
        # The rows are not compressed, so the refined Py is at hand.
        measured[:, 0] = problem.best.fitted
    return measured


def _blocks(batch: Batch, plan: Plan) -> Iterator[Batch]:
    return plan.selection.of(batch).split(block_rows(len(plan.terms)))


def _largest(rows: Array | Indices, leverage: Array, distance: Array) -> Indices:
    # Many rows may have leverage 1, and the earliest are shown however the table was split.
    if leverage.max(initial=0) == 1:
        leverage = leverage + (leverage == 1) / rows
    count = min(_ROWS_SHOWN, len(leverage))
    tops = [np.argpartition(-values, count - 1)[:count] for values in (leverage, distance) if count]
    if not tops:
        return np.zeros(0, dtype=np.intp)
    return np.union1d(tops[0], tops[1][~np.isnan(distance[tops[1]])])
