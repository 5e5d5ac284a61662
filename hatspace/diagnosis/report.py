"""Makes the `Report` on a model, and hands it out as JSON, text, HTML and data frames."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from geometry.conditioning import measure_conditioning
from geometry.inference import Estimates, generalized_inflation, least_squares_estimates
from geometry.problem import Problem
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.checklist import checklist, false_alarms
from hatspace.diagnosis.joint import run_test, with_joint_tests
from hatspace.diagnosis.notes import cautions, notes
from hatspace.diagnosis.record import Record
from hatspace.diagnosis.rows import fitted_and_leverage, notable_rows
from hatspace.diagnosis.searches.search import diagnose
from hatspace.diagnosis.verdict import give_verdict
from hatspace.errors import InputError
from hatspace.models.exporting import DIALECTS, Dialect
from hatspace.models.model import Model
from hatspace.models.plan import Plan, plan_model
from hatspace.models.problem import table_problem
from hatspace.tables.table import Table

_OF_THE_FIT = {"coefficients", "standard_errors", "intervals", "fitted"}


class Report(Record):
    """What `hatspace.diagnose` returns. Its forms are imported when asked for, to start quickly."""

    def exported(self, to: str) -> Dialect:
        """The model for "statsmodels" or "r", as a `formula` and as the `call` that fits it."""
        if to not in DIALECTS or not self.has_target:
            raise InputError('A model with a target can be exported to "statsmodels" or "r".')
        if self.table.is_design_matrix:
            raise InputError("An audit sees the fit's columns alone. To export, pass the table.")
        return DIALECTS[to](self.plan, self.problem, self.table.columns)

    def with_tests(self, hypotheses: Iterable[str]) -> Report:
        """With an F test of each, in the place of any earlier ones."""
        if hypotheses := list(hypotheses):
            self.require_target()
        return replace(self, tests=[run_test(self.plan, self.problem, it) for it in hypotheses])

    def with_rows(self) -> Report:
        """With leverage and Cook's distance, which take a second pass over the table."""
        inflation = self.estimates.inflation
        judged = np.isin(np.arange(len(inflation)), self.plain_terms) & np.isfinite(inflation)
        rows = notable_rows(self.table, self.plan, self.problem, inflation, judged)
        return replace(self, rows=rows)

    def to_dict(self, fitted: bool = False) -> dict[str, Any]:
        """Plain values, as `--json` prints them. `fitted` adds a figure or two for every row."""
        names = self.plan.names
        estimates = self.estimates
        conditioning = self.conditioning
        lows, highs = (
            plain_numbers(estimates.coefficients + sign * estimates.margins) for sign in (-1, 1)
        )
        result = {
            "file": self.table.name or None,
            "formula": self.formula,
            "level": self.verdict.level,
            "verdict": self.verdict.text,
            "rows_used": self.problem.design.samples,
            "rank": self.problem.rank,
            "r_squared": self.r_squared,
            "coefficients": dict(zip(names, plain_numbers(estimates.coefficients), strict=True)),
            "standard_errors": dict(
                zip(names, plain_numbers(estimates.standard_errors), strict=True)
            ),
            "intervals": {
                name: None if low is None else [low, high]
                for name, low, high in zip(names, lows, highs, strict=True)
            },
            "vif": dict(zip(self.vif, plain_numbers(self.vif.values()), strict=True)),
            "adjusted_vif": dict(
                zip(self.adjusted_vif, plain_numbers(self.adjusted_vif.values()), strict=True)
            ),
            "condition_indices": plain_numbers(conditioning.indices),
            "variance_proportions": conditioning.proportions.tolist(),
            "centred_condition_indices": plain_numbers(conditioning.centred_indices),
            "dependencies": [
                {
                    "columns": [names[term] for term in finding.terms],
                    "exact": finding.exact,
                    "equation": finding.equation,
                    "kind": finding.kind,
                    "features": list(finding.features),
                    "explanation": finding.explanation,
                    "drop": next(iter(finding.drops), None),
                    "advice": finding.advice,
                    "cross_table": finding.cross_table and finding.cross_table._asdict(),
                    "joint_test": finding.joint and finding.joint.to_dict(),
                }
                for finding in self.findings
            ],
            "notable_rows": [
                {
                    "row": row.row,
                    "leverage": row.leverage,
                    "cooks_distance": plain_numbers([row.cooks_distance])[0],
                }
                for row in self.rows
            ],
            "tests": [outcome.to_dict() for outcome in self.tests],
            "harmless": self.false_alarms,
            "notes": self.notes,
        }
        if fitted:
            by_row = fitted_and_leverage(self.table, self.plan, self.problem)
            result["fitted"], result["leverage"] = by_row.T.tolist()
        if not self.has_target:
            result |= dict.fromkeys(result.keys() & _OF_THE_FIT)
        return result

    def coefficient_frame(self, library: str = "polars") -> Any:
        """A row for each term, as a frame of "polars", "pandas" or "pyarrow"."""
        from hatspace.diagnosis.rendering.frames import coefficient_frame

        self.require_target()
        return coefficient_frame(self.plan.names, self.estimates, library)

    def vif_frame(self, library: str = "polars") -> Any:
        """A row for each feature, as a frame of "polars", "pandas" or "pyarrow"."""
        from hatspace.diagnosis.rendering.frames import vif_frame

        return vif_frame(self.plan, self.problem, self.estimates, library)

    def to_html(self) -> str:
        """A page that opens offline, pictures and all."""
        from hatspace.diagnosis.rendering.html import standalone_page

        return standalone_page(self)

    def _repr_html_(self) -> str:
        from hatspace.diagnosis.rendering.html import notebook_fragment

        return notebook_fragment(self)

    def __repr__(self) -> str:
        from hatspace.diagnosis.rendering.terminal import print_report, printed

        return printed(partial(print_report, self))


def make_report(table: Table, model: Model, remedied: bool = False) -> Report:
    """`remedied` says that a remedy listed the features, so that the user did not choose them."""
    plan = plan_model(table, model)
    problem = table_problem(table, plan)
    estimates = least_squares_estimates(problem)
    conditioning = measure_conditioning(problem)
    case = Case(table, plan, problem, estimates.inflation)
    in_units = case
    if plan.model.scaling != "none":
        # Equations are in the user's own units, however the features are scaled for the fit.
        unscaled = replace(plan, model=replace(plan.model, scaling="none"))
        in_units = replace(case, plan=unscaled, problem=table_problem(table, unscaled))
    diagnosis = diagnose(in_units)
    by_default = remedied or model.features is None or model.from_all
    vif, adjusted_vif = _vif_by_feature(problem, plan, estimates)
    products = {} if diagnosis.too_few_rows else in_units.products
    related = set(products).union(*products.values())
    return Report(
        table,
        plan,
        problem,
        give_verdict(in_units, diagnosis, cautions(case, by_default)),
        checklist(case, conditioning, bool(diagnosis.findings)),
        with_joint_tests(in_units, diagnosis.findings),
        false_alarms(in_units, diagnosis, estimates.inflation, conditioning),
        estimates,
        vif,
        adjusted_vif,
        conditioning,
        [
            at
            for name, (at, *_) in plan.places.items()
            if case.is_single(name) and name not in related
        ],
        notes(case, by_default),
    )


def _vif_by_feature(
    problem: Problem, plan: Plan, estimates: Estimates
) -> tuple[dict[str, float], dict[str, float]]:
    """The VIFs, in which each power has its own, and the adjusted VIFs."""
    vif = {}
    adjusted = {}
    for name, terms in plan.places.items():
        if len(terms) == 1:
            whole = float(estimates.inflation[terms[0]])
            adjusted[name] = whole**0.5
        else:
            whole, adjusted[name] = generalized_inflation(problem, terms)
        if plan.has_levels(name):
            vif[name] = whole
        else:
            vif |= {plan.names[at]: float(estimates.inflation[at]) for at in terms}
    return vif, adjusted


def plain_numbers(values: Iterable[float | None]) -> list[float | None]:
    """For strict JSON."""
    return [None if value is None or not np.isfinite(value) else float(value) for value in values]
