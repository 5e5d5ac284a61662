"""Exact rules that one row breaks. Such a row has leverage 1, since it alone keeps up the rank."""

from dataclasses import dataclass, replace

import numpy as np

from geometry.columns import TARGET, Columns
from geometry.formula import Formula, holds_nearly
from geometry.influence import deciding_rows
from geometry.relations import relations_among
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.equations import (
    amount,
    equation,
    in_readable_units,
    natural_leads,
    plainest,
)
from hatspace.diagnosis.findings import Finding
from solvers.arrays import Array

_MOST_TERMS = 12
_MOST_RULES = 12
_WITNESSES = 9
"""Each column must leave its commonest value in this many rows, or the rule may be luck."""


@dataclass(frozen=True)
class BrokenRule:
    formula: Formula
    row: int
    miss: float


def find_broken_rules(case: Case, terms: list[int]) -> list[BrokenRule]:
    """Among terms that are independent, of which the last may be the target."""
    chosen = [case.terms[term] for term in terms]
    if len(terms) < 2 or _needs_no_row(case, case.rows.first(chosen)):
        return []
    rows = case.rows.sample(chosen, case.columns.samples)
    rows = rows[~deciding_rows(_with_constant(case, rows))[0]]
    if len(rows) < len(terms) + 5:
        return []
    leads = np.array([term.lead for term in chosen])
    offsets = np.append(case.problem.design.coding.rounding, abs(case.plan.target.lead))[terms]
    columns = Columns.of_rows(rows, leads, offsets, case.columns.centred)
    unusual = np.count_nonzero(rows != np.median(rows, axis=0), axis=0)
    varied = np.flatnonzero(unusual >= min(_WITNESSES, len(rows) // 2))
    if len(varied) < 2:
        return []
    found = []
    for weights in relations_among(columns.terms[:, varied], len(rows), offsets[varied])[
        :_MOST_RULES
    ]:
        support = varied[weights != 0].tolist()
        if not 2 <= len(support) <= _MOST_TERMS:
            continue
        is_leak = terms[support[-1]] == TARGET
        order = (
            support[-1:]
            if is_leak
            else natural_leads(columns, support, weights[weights != 0].tolist())
        )
        local = plainest(columns, support, order, True)
        formula = replace(
            local, lead=terms[local.lead], terms=(*(terms[at] for at in local.terms),)
        )
        (row, miss), (_, second) = case.largest_misses(formula)
        dust = 100 * (local.miss + columns.size(columns.dust[local.lead]))
        if abs(second) <= dust < abs(miss) / 1000:
            found.append(BrokenRule(formula, row, miss))
    return found


def rule_finding(case: Case, rule: BrokenRule) -> Finding:
    """The rule is the equation only where it is about the best in its columns, bad row and all."""
    formula, columns = rule.formula, case.columns
    terms = sorted({formula.lead, *formula.terms} - {TARGET})
    fits = holds_nearly(columns, formula.lead, formula.terms, columns.size(abs(rule.miss)))
    subject = "This" if fits else equation(formula, case.names, True)
    side = "high" if rule.miss > 0 else "low"
    words = (
        f"{in_readable_units(case, formula)}{subject} holds exactly in every row used but data row "
        f"{rule.row:,}, where {case.names[formula.lead]} is "
        f"{amount(case, formula.lead, abs(rule.miss), 4)} too {side} for it."
    )
    best = columns.regress(formula.lead, formula.terms)[1]
    return Finding(
        "broken rule",
        case.in_table_order(case.features_of(terms)),
        (*terms,),
        None if formula.lead == TARGET else formula.lead,
        equation(formula, case.names, False) if fits else None,
        words,
        inflation=(columns.length(formula.lead) / best) ** 2,
        row=rule.row,
    )


def _needs_no_row(case: Case, rows: Array) -> bool:
    """Whether these rows keep full rank without any one of them. Then so does the whole table."""
    if len(rows) <= rows.shape[1]:
        return False
    deciding, rank = deciding_rows(matrix := _with_constant(case, rows))
    return rank == matrix.shape[1] and not deciding.any()


def _with_constant(case: Case, rows: Array) -> Array:
    return np.column_stack([np.ones(len(rows)), rows]) if case.columns.centred else rows
