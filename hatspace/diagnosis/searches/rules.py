"""Exact rules that a few rows break.

Those rows alone keep up the rank, so if there are k of them, one has a leverage of 1/k or more.
"""

from dataclasses import dataclass, replace
from math import hypot

import numpy as np

from geometry.columns import TARGET, Columns
from geometry.formula import Formula, holds_nearly
from geometry.influence import outlying_rows
from geometry.overlap import ALARM
from geometry.relations import relations_among
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.equations import (
    amount,
    equation,
    in_readable_units,
    natural_regressands,
    plainest,
)
from hatspace.diagnosis.findings import Finding
from hatspace.wording import listed
from solvers.arrays import Array, Mask

_MOST_TERMS = 12
_MOST_RULES = 12
_MOST_BREAKS = 8
_MOST_SET_ASIDE = 40
_WITNESSES = 9
"""For each break, a column must leave its commonest value this often, or the rule may be chance."""


@dataclass(frozen=True)
class BrokenRule:
    formula: Formula
    misses: dict[int, float]
    """By data row, how far the regressand is above the rule."""


def find_broken_rules(case: Case, terms: list[int]) -> list[BrokenRule]:
    """Among terms that are independent, of which the last may be the target."""
    chosen = [case.terms[term] for term in terms]
    if len(terms) < 2 or _needs_no_row(case, case.rows.first(chosen)):
        return []
    rows = case.rows.sample(chosen, case.columns.samples)
    outlying, is_full_rank = _possible_breaks(case, rows)
    rows = rows[~outlying]
    if is_full_rank or len(rows) < len(terms) + 5:
        return []
    shifts = np.array([term.shift for term in chosen])
    offsets = np.append(case.problem.design.coding.rounding, abs(case.plan.target.shift))[terms]
    columns = Columns.of_rows(rows, shifts, offsets, case.spans_constant)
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
            else natural_regressands(columns, support, weights[weights != 0].tolist())
        )
        local = plainest(columns, support, order, True)
        formula = replace(
            local, regressand=terms[local.regressand], terms=(*(terms[at] for at in local.terms),)
        )
        most = int(np.clip(unusual[support].min() // _WITNESSES, 1, _MOST_BREAKS))
        largest = case.largest_misses(formula, most + 1)
        dust = 100 * (local.miss + columns.size(columns.dust[local.regressand]))
        misses = {row: miss for row, miss in sorted(largest) if abs(miss) > dust}
        if 0 < len(misses) <= most and min(map(abs, misses.values())) > 1000 * dust:
            found.append(BrokenRule(formula, misses))
    return found


def rule_finding(case: Case, rule: BrokenRule) -> Finding:
    """The rule is the equation only where it is about the best in its columns, bad rows and all."""
    formula = rule.formula
    columns = case.columns
    terms = sorted({formula.regressand, *formula.terms} - {TARGET})
    fits = holds_nearly(
        columns, formula.regressand, formula.terms, columns.size(hypot(*rule.misses.values()))
    )
    subject = "This" if fits else equation(formula, case.symbols, True)
    words = (
        f"{in_readable_units(case, formula)}{subject} holds exactly in every row used but "
        f"{_breaks(case, rule)}."
    )
    best = columns.regress(formula.regressand, formula.terms)[1]
    inflation = (columns.length(formula.regressand) / best) ** 2
    return Finding(
        # Several rows that leave the overlap in plain sight make an ordinary near dependency.
        "near" if len(rule.misses) > 1 and inflation >= ALARM else "broken rule",
        case.in_table_order(case.features_of(terms)),
        (*terms,),
        None if formula.regressand == TARGET else formula.regressand,
        equation(formula, case.symbols, False) if fits else None,
        words,
        inflation=inflation,
        rows=(*rule.misses,),
    )


def _breaks(case: Case, rule: BrokenRule) -> str:
    regressand = rule.formula.regressand
    rows = listed(f"{row:,}" for row in rule.misses)
    errors = listed(
        f"{amount(case, regressand, abs(miss), 4)} too {'high' if miss > 0 else 'low'}"
        for miss in rule.misses.values()
    )
    noun = "rows" if len(rule.misses) > 1 else "row"
    return f"data {noun} {rows}, where {case.names[regressand]} is {errors} for it"


def _needs_no_row(case: Case, rows: Array) -> bool:
    """Whether these rows keep full rank without any few of them. Then so does the whole table."""
    return len(rows) > rows.shape[1] + 1 and _possible_breaks(case, rows)[1]


def _possible_breaks(case: Case, rows: Array) -> tuple[Mask, bool]:
    """And whether the other rows have full rank."""
    matrix = np.column_stack([np.ones(len(rows)), rows]) if case.spans_constant else rows
    spare = (len(matrix) - matrix.shape[1]) // 5
    return outlying_rows(matrix, 1 / _MOST_BREAKS, min(spare, _MOST_SET_ASIDE))
