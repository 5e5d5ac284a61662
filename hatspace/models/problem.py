"""The one route from a table and a plan to the arrays of a problem."""

import numpy as np

from geometry.problem import Problem, with_absorbed
from hatspace.models.coding import coding_of
from hatspace.models.plan import Plan
from hatspace.models.summary import Summary, plan_terms, summarise
from hatspace.models.terms import INTERCEPT, rounding_errors
from hatspace.models.variables import no_complete_row
from hatspace.tables.batch import Batch
from hatspace.tables.table import Table
from solvers import Design
from solvers.choice import MODEST_ENTRIES


def table_problem(
    table: Table, plan: Plan, drawn: tuple[Batch, Table | None] | None = None
) -> Problem:
    """Some rows enter one by one, and the others as their summary.

    `drawn` splits the table into a picture's rows and the rest. Without it, all rows enter one by
    one while refining every digit is cheap.
    """
    rest: Table | None
    if drawn is not None:
        rows = [plan.selection.of(drawn[0])]
        rest = drawn[1]
    elif table.rows * len(plan.terms) <= MODEST_ENTRIES:
        rows = complete_rows(table, plan)
        rest = None
    else:
        rows = []
        rest = table
    if rest is None:
        return build_problem(plan, rows)
    (summary,) = summarise(rest, plan_terms(plan), plan.selection, widen=drawn is not None)
    return build_problem(plan, rows, summary)


def complete_rows(table: Table, plan: Plan) -> list[Batch]:
    """Every row of the fit, in memory."""
    return list(table.map(plan.selection.plain.of, "Gathering rows"))


def build_problem(plan: Plan, rows: list[Batch], summary: Summary | None = None) -> Problem:
    """The used `rows` come first, and the summary's compressed rows last."""
    selection = plan.selection
    working = []
    y = []
    ones = []
    low = []
    for batch in rows:
        columns, response = plan.entered(batch)
        working.append(columns)
        y.append(response)
        ones.append(np.sqrt(selection.row_weights(batch)))
        is_as_encoded = selection == selection.plain
        low.append(rounding_errors(batch, plan.terms, columns) if is_as_encoded else 0 * columns)
    samples = sum(map(len, rows))
    if summary is not None:
        columns = summary.columns((*plan.terms, plan.target, INTERCEPT))
        shift = 0.0 if plan.model.absorbed else plan.target.shift
        working.append(columns[:, :-2])
        y.append(columns[:, -2] + shift * columns[:, -1])
        ones.append(columns[:, -1])
        low.append(np.zeros_like(working[-1]))
        samples += summary.samples
    if not samples:
        raise no_complete_row(plan.gaps)

    values = np.concatenate(working)
    constant = np.concatenate(ones)
    coding = coding_of(plan.terms, plan.model.scaling, values, constant)
    coding.rounding[:] = plan.rounding
    design = Design(values, coding, samples, np.concatenate(low))
    problem = Problem(design, np.concatenate(y), constant)
    if (effects := selection.effects) is None:
        return problem
    lengths = effects.lengths_of((*plan.terms, plan.target))
    return with_absorbed(problem, effects.absorbed(plan.terms, plan.target), lengths)
