"""The arrays of a plan, from rows, from a summary, or from some of each."""

import numpy as np

from geometry.problem import Problem
from hatspace.errors import InputError
from hatspace.models.plan import Plan
from hatspace.models.summary import Summary, plan_terms, summarise
from hatspace.models.terms import INTERCEPT, encode, rounding_errors
from hatspace.tables.batch import Batch
from hatspace.tables.table import Table
from hatspace.wording import listed
from solvers import Design
from solvers.arrays import Array
from solvers.choice import MODEST_ENTRIES


def build_problem(plan: Plan, rows: list[Batch], summary: Summary | None = None) -> Problem:
    """The complete `rows` come first, as they are, and the summary's compressed rows last."""
    working = [encode(batch, plan.terms) for batch in rows]
    low = [
        rounding_errors(batch, plan.terms, part) for batch, part in zip(rows, working, strict=True)
    ]
    y = [plan.response(batch) for batch in rows]
    ones: list[Array] = [np.ones(len(batch)) for batch in rows]
    samples = sum(map(len, rows))
    if summary is not None:
        columns = summary.columns((*plan.terms, plan.target, INTERCEPT))
        working.append(columns[:, :-2])
        low.append(np.zeros_like(working[-1]))
        y.append(columns[:, -2] + plan.target.lead * columns[:, -1])
        ones.append(columns[:, -1])
        samples += summary.samples
    if not samples:
        raise InputError(
            f"No row is complete: each lacks a value in {listed(map(repr, sorted(plan.gaps)))}. "
            "Leave the emptiest of them out."
        )
    values, constant = np.concatenate(working), np.concatenate(ones)
    design = Design(values, plan.coding(values, constant), samples, np.concatenate(low))
    return Problem(design, np.concatenate(y), constant)


def complete_rows(table: Table, plan: Plan) -> list[Batch]:
    """Every row of the fit, in memory."""
    return list(table.map(lambda batch: batch.without_gaps(plan.gaps), "Gathering rows"))


def table_problem(table: Table, plan: Plan) -> Problem:
    """On the rows themselves while refining every digit is cheap, else on their summary."""
    if table.rows * len(plan.terms) <= MODEST_ENTRIES:
        return build_problem(plan, complete_rows(table, plan))
    return build_problem(plan, [], summarise(table, plan_terms(plan), plan.gaps)[0])
