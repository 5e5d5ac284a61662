"""Which method suits a problem. It asks the rule that `auto` goes by."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from rich.filesize import decimal

from geometry.problem import Problem
from hatspace.diagnosis.rendering.document import listing
from hatspace.diagnosis.rendering.listings import Listing
from hatspace.elements import tag
from hatspace.errors import InputError
from hatspace.pages.components import Markup
from hatspace.pages.views import Shown, View
from hatspace.wording import number
from solvers.choice import choose_route
from solvers.rank import CUT_OFF
from solvers.standardise import standardiser

Size = Annotated[float, Field(ge=1, le=1e30)]


class AdviceSettings(BaseModel):
    rows: Size | None = None
    columns: Size | None = None
    condition: Size | None = None


def render_advice(
    view: View, rows: str | None, columns: str | None, typed: str | None, clicks: int | None
) -> Shown:
    """`typed` is the condition number, and `clicks` are those on the stream's box."""
    study = view.study
    fields = {"rows": rows, "columns": columns, "condition": typed}
    try:
        given = {name: text.replace(",", "") for name, text in fields.items() if text}
        settings = AdviceSettings.model_validate(given)
    except ValidationError as error:
        raise InputError("Type numbers that are 1 or more, such as 500 or 1e6.") from error
    design = study.problem.design
    span = study.problem.span
    m = int(settings.rows or design.samples)
    n = int(settings.columns or design.count)
    condition = settings.condition or span.condition
    as_in_data = not (settings.columns or settings.condition)
    full_rank = m >= n and (span.rank == design.count if as_in_data else condition < 1 / CUT_OFF)
    route = choose_route(m, n, condition, full_rank)
    headline = f"For {m:,} × {n:,}, auto picks {route.name}."
    reason = f"{route.reason[0].upper()}{route.reason[1:]}."
    if (clicks or 0) % 2:
        reason = f"Each new row costs about n² steps, with no refit. For a batch: {route.name}."
        headline = "For a stream, use recursive least squares."
    if not full_rank:
        reason += " Py is unique but θ is not: Diagnose shows which columns to drop."
    verdict = tag(
        "div", tag("h3", headline), tag("p", reason), class_="verdict", data_level="clean"
    )
    # Descent's steps depend on the columns as it meets them, which is once they are standardised.
    standardised = settings.condition or _standardised_condition(study.problem)
    return {"advice.children": Markup(verdict, listing(_growth(m, n, standardised)))}


def _standardised_condition(problem: Problem) -> float:
    working = problem.design.working()
    values = np.linalg.svd(working @ standardiser(problem.design, working), compute_uv=False)
    rank = problem.span.rank
    return float(values[0] / values[rank - 1]) if rank and values[rank - 1] else 1.0


def _growth(m: int, n: int, condition: float) -> Listing:
    square = decimal(8 * n * n)
    copy = decimal(8 * m * n)
    costs = [
        ("Cholesky, inverse", "mn²", m * n * n, "n²", square, "X is tall and well conditioned"),
        ("QR", "2mn²", 2 * m * n * n, "mn", copy, "columns are close, or P itself matters"),
        (
            "SVD, ridge, components",
            "6mn²",
            6 * m * n * n,
            "mn",
            copy,
            "the rank is in doubt, or m < n",
        ),
        (
            "Gradient descent",
            "30mnκ²",
            30 * m * n * condition**2,
            "n",
            decimal(8 * n),
            "n is huge, and the features are standardised and far apart",
        ),
        (
            "Recursive",
            "4n² a row",
            4 * m * n * n,
            "n²",
            square,
            "rows keep arriving, or the truth drifts",
        ),
    ]
    return Listing(
        "How time and memory grow",
        ["method", "work", "operations", "extra memory", "here", "suits when"],
        [[name, work, number(float(count), 2), *rest] for name, work, count, *rest in costs],
        range(1, 5),
        "Textbook counts for each algorithm, not timings. Descent’s is for six digits, and "
        f"κ = {number(condition, 3)} is the condition number once the features are standardised.",
    )
