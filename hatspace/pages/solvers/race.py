"""Every method on the current data, judged against exact fractions."""

import time
from dataclasses import replace
from fractions import Fraction
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from geometry.checks import check_projector
from geometry.exact import Fractions, as_fractions, correct_digits, exact_fit
from geometry.problem import Problem
from hatspace.elements import tag
from hatspace.models.problem import build_problem, complete_rows
from hatspace.models.terms import exact_columns
from hatspace.pages.components import Markup
from hatspace.pages.explore.checks import LAWS
from hatspace.pages.views import Shown, View
from hatspace.scenes.methods import ITERATIVE, TITLES
from hatspace.scenes.study import Study
from hatspace.wording import counted, number
from solvers import METHODS, Fit, FitError

_MOST_ROWS = 2_000
_MOST_TERMS = 20
"""Exact fractions grow quickly beyond these."""
_LAWS = ("idempotent", "symmetric", "orthogonal", "reproduces")
_PENALTY = 1


def render_race(view: View) -> Shown:
    rows, caption = race(view.study)
    headings = [
        tag("th", "method"),
        tag("th", "correct digits"),
        tag("th", "time", class_="figure"),
    ]
    headings += [tag("th", LAWS[law][0], class_="figure") for law in _LAWS]
    table = tag(
        "table",
        tag("thead", tag("tr", *headings, tag("th", "what it did"))),
        tag("tbody", *map(_table_row, rows)),
        class_="listing race",
    )
    scroller = tag(
        "div", table, class_="scroller", tabindex="0", role="group", aria_label="The race"
    )
    return {"race.children": Markup(scroller, tag("p", caption, class_="quiet"))}


def _table_row(row: dict[str, Any]) -> Element:
    digits = tag("td", "—")
    if row["digits"] is not None:
        bar = tag("progress", value=f"{row['digits']:.1f}", max="16", aria_hidden="true")
        digits = tag("td", bar, f"{row['digits']:.1f}")
    errors = (
        tag("td", f"✗ {text}", class_="figure fails")
        if holds is False
        else tag("td", text, class_="figure")
        for text, holds in row["errors"]
    )
    time_taken = tag("td", row["time"], class_="figure")
    note = tag("td", row["note"], class_="quiet")
    return tag(
        "tr", tag("th", row["title"]), digits, time_taken, *errors, note, data_method=row["name"]
    )


def race(study: Study) -> tuple[list[dict[str, Any]], str]:
    """A row for each method, and the caption. A large problem is cut down, and it says so."""
    plan = study.plan
    whole = study.problem.design
    plan = replace(
        plan,
        model=replace(plan.model, scaling="none"),
        terms=plan.terms[:_MOST_TERMS],
        rounding=plan.rounding[:_MOST_TERMS],
        selection=plan.selection._replace(mean_weight=None),
    )
    batches = (
        complete_rows(study.table, plan) if whole.samples <= _MOST_ROWS else [study.drawn_rows]
    )
    problem = build_problem(plan, batches)
    X = np.vstack([exact_columns(batch, plan.terms, as_fractions) for batch in batches])
    if problem.absorbed:
        X = as_fractions(problem.design.terms())
    weights = 1 + np.arange(len(X)) % 3
    options: dict[str, Any] = {"ridge": {"penalty": _PENALTY}, "weighted": {"weights": weights}}
    full_rank = problem.span.rank == problem.design.count

    # Where θ is not determined, Py still is, and any basis of the columns gives it.
    basis = X[:, problem.span.basis]
    y = as_fractions(problem.y)
    plain = exact_fit(basis, y)
    answers = {
        "weighted": exact_fit(basis, y, weights=weights.astype(object)),
        "ridge": exact_fit(X, y, penalties=_PENALTY * _variances(X, problem.has_intercept)),
    }

    def digits(name: str, fit: Fit) -> float | None:
        if name == "pcr" or not problem.span.rank:
            return None
        exact = answers.get(name, plain)
        if full_rank:
            return correct_digits(fit.coefficients, exact.coefficients)
        return correct_digits(fit.fitted, exact.fitted)

    rows = []
    for name, title in TITLES.items():
        row: dict[str, Any] = {"name": name, "title": title, "digits": None, "time": "—"}
        try:
            fit, seconds = _timed(problem, name, options.get(name, {}))
        except FitError as error:
            rows.append(
                row
                | {
                    "errors": [("—", None)] * len(_LAWS),
                    "note": str(error).partition(". ")[0] + ".",
                }
            )
            continue
        checks = check_projector(problem, fit)
        errors = [(number(checks.errors.get(law), 1), checks.holds(law)) for law in _LAWS]
        taken = f"{number(1000 * seconds, 2)} ms"
        note = _iteration_note(fit) if name in ITERATIVE else fit.note
        rows.append(
            row | {"digits": digits(name, fit), "time": taken, "errors": errors, "note": note}
        )

    size = f"{counted(len(X), 'row')} and {counted(len(plan.terms), 'term')}"
    part = (
        ""
        if X.shape == (whole.samples, whole.count)
        else f", a part of the {whole.samples:,} × {whole.count}"
    )
    if plan.model.absorbed:
        part += ", net of the absorbed effects"
    if plan.model.weights:
        part += ", without the model’s weights"
    judged = "coefficient" if full_rank else "fitted value, as θ is not determined,"
    return rows, (
        f"On {size}{part}. Digits are those of the worst {judged} against exact fractions. Ridge "
        f"(λ = {_PENALTY}) and weights (1, 2, 3, 1, …) are judged on their own problems; principal "
        "components have no exact answer in fractions. ✗ marks a check that fails."
    )


def _iteration_note(fit: Fit) -> str:
    """Without the solver's own advice, which names options that the race does not have."""
    outcome = fit.note.partition(". ")[0].rstrip(".")
    return f"On standardised features: {outcome[0].lower()}{outcome[1:]}."


def _variances(X: Fractions, centre: bool) -> Fractions:
    means = X.sum(axis=0) * Fraction(centre, len(X))
    return (X * X).sum(axis=0) / len(X) - means * means


def _timed(problem: Problem, name: str, options: dict[str, Any]) -> tuple[Fit, float]:
    """The best of a few runs, each from a design that has factored nothing yet."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.002:
        design = replace(problem.design)
        start = time.perf_counter()
        fit = METHODS[name](design, problem.y, **options)
        times.append(time.perf_counter() - start)
    return fit, min(times)
