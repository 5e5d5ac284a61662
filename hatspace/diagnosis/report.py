"""The record that feeds the page, the terminal, JSON, HTML and the notebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from geometry.conditioning import Conditioning, measure_conditioning
from geometry.inference import Estimates, generalized_inflation, least_squares_estimates
from geometry.problem import Problem
from hatspace.diagnosis.findings import Finding, find_dependencies, term_families
from hatspace.diagnosis.rows import NotableRow, fitted_and_leverage, notable_rows
from hatspace.diagnosis.verdict import Item, Verdict, checklist, false_alarms, give_verdict
from hatspace.models.model import Model
from hatspace.models.plan import Plan, plan_model
from hatspace.models.problem import table_problem
from hatspace.tables.table import HEAD_ROWS, Table
from hatspace.wording import counted, listed
from solvers.arrays import Indices


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    table: Table
    plan: Plan
    problem: Problem
    verdict: Verdict
    checklist: list[Item]
    findings: list[Finding]
    false_alarms: list[str]
    estimates: Estimates
    vif: dict[str, float]
    conditioning: Conditioning
    families: Indices
    notes: list[str]
    rows: list[NotableRow] = field(default_factory=list)

    @property
    def r_squared(self) -> float | None:
        return self.problem.r_squared(self.problem.least_squares)

    def with_rows(self) -> "Report":
        """With leverage and Cook's distance, which take a second pass over the table."""
        alone = np.bincount(self.families)[self.families] == 1
        inflation = self.estimates.inflation
        rows = notable_rows(
            self.table, self.plan, self.problem, inflation, alone & np.isfinite(inflation)
        )
        return replace(self, rows=rows)

    def to_dict(self, fitted: bool = False) -> dict[str, Any]:
        """Plain values, as `--json` prints them. `fitted` adds a figure or two for every row."""
        names, estimates, conditioning = self.plan.names, self.estimates, self.conditioning
        lows, highs = (
            _plain(estimates.coefficients + sign * estimates.margins) for sign in (-1, 1)
        )
        result = {
            "verdict": f"{self.verdict.headline} {self.verdict.detail}",
            "rows_used": self.problem.design.samples,
            "rank": self.problem.span.rank,
            "r_squared": self.r_squared,
            "coefficients": dict(zip(names, _plain(estimates.coefficients), strict=True)),
            "standard_errors": dict(zip(names, _plain(estimates.standard_errors), strict=True)),
            "intervals": {
                name: None if low is None else [low, high]
                for name, low, high in zip(names, lows, highs, strict=True)
            },
            "vif": dict(zip(self.vif, _plain(self.vif.values()), strict=True)),
            "condition_indices": _plain(conditioning.indices),
            "variance_proportions": conditioning.proportions.tolist(),
            "centred_condition_indices": _plain(conditioning.centred_indices),
            "dependencies": [
                {
                    "columns": [names[term] for term in finding.terms],
                    "exact": finding.exact,
                    "equation": finding.equation,
                    "kind": finding.kind,
                }
                for finding in self.findings
            ],
            "notable_rows": [
                {
                    "row": row.row,
                    "leverage": row.leverage,
                    "cooks_distance": _plain([row.cooks_distance])[0],
                }
                for row in self.rows
            ],
            "notes": self.notes,
        }
        if fitted:
            by_row = fitted_and_leverage(self.table, self.plan, self.problem)
            result["fitted"], result["leverage"] = by_row.T.tolist()
        return result

    def to_html(self) -> str:
        """A page that opens offline, pictures and all."""
        from hatspace.diagnosis.html import standalone_page

        return standalone_page(self)

    def _repr_html_(self) -> str:
        from hatspace.diagnosis.html import notebook_fragment

        return notebook_fragment(self)

    def __repr__(self) -> str:
        from hatspace.diagnosis.terminal import as_text

        return as_text(self)


def make_report(table: Table, model: Model) -> Report:
    plan = plan_model(table, model)
    problem = table_problem(table, plan)
    estimates, conditioning = least_squares_estimates(problem), measure_conditioning(problem)
    families = term_families(plan, table.head, estimates.inflation)
    # Equations are in the user's own units, however the features are scaled for the fit.
    unscaled = replace(plan, model=replace(plan.model, scaling="none"))
    in_units = problem if plan.model.scaling == "none" else table_problem(table, unscaled)
    findings = find_dependencies(in_units, unscaled, table.head, families)
    return Report(
        table,
        plan,
        problem,
        give_verdict(problem, plan, findings, estimates.inflation),
        checklist(problem, conditioning),
        findings,
        false_alarms(plan, findings, families, estimates.inflation, conditioning),
        estimates,
        _vif_by_feature(problem, plan, estimates),
        conditioning,
        families,
        _notes(table, plan, problem, by_default=model.features is None),
    )


def _vif_by_feature(problem: Problem, plan: Plan, estimates: Estimates) -> dict[str, float]:
    vif = {}
    for at, term in enumerate(plan.terms):
        if term.is_number:
            vif[plan.names[at]] = float(estimates.inflation[at])
        elif term.column and term.column not in vif:
            levels = [
                place for place, other in enumerate(plan.terms) if other.column == term.column
            ]
            vif[term.column] = generalized_inflation(problem, levels)
    return vif


def _notes(table: Table, plan: Plan, problem: Problem, by_default: bool) -> list[str]:
    notes, model = list(table.notes), plan.model
    if left_out := table.rows - problem.design.samples:
        gaps = (f"{name!r} ({table.columns[name].missing:,})" for name in sorted(plan.gaps))
        notes.append(
            f"Left out {counted(left_out, 'incomplete row')} of {table.rows:,}"
            f"{_first_gaps(table, plan)}. Values are missing in {listed(gaps)}."
        )
    for name, profile in table.columns.items():
        if name in plan.features and len(profile.levels) < len(profile.spellings):
            notes.append(
                f"In {name!r}, spellings that differ only in case or a stop are one level."
            )
        elif name not in (model.target, *plan.features) and (reason := table.why_unusable(name)):
            notes += [f"Left out column {name!r}: {reason}."] * by_default
    if model.scaling != "none" and model.intercept:
        notes.append(f"Numeric features are {model.scaling}d before any powers are taken.")
    return notes


def _first_gaps(table: Table, plan: Plan) -> str:
    # A scene keeps its drawn rows apart, so the first rows are in the heads of both parts.
    heads = [part.head for part in table.parts or (table,)]
    rows = np.sort(np.concatenate([head.rows[~head.complete(plan.gaps)] for head in heads]))
    rows = rows[rows <= HEAD_ROWS]
    return (
        f", starting with data row{'s' * (len(rows) > 1)} {listed(rows[:5])}" if len(rows) else ""
    )


def _plain(values: Iterable[float]) -> list[float | None]:
    return [float(value) if np.isfinite(value) else None for value in values]
