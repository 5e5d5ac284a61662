"""Which method suits a problem. It asks the rule that `auto` goes by."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from rich.filesize import decimal

from hatspace.diagnosis.listings import Listing
from hatspace.errors import InputError
from hatspace.markup import macros
from hatspace.pages.dash_page import Outputs
from hatspace.palette import Palette
from hatspace.scenes.study import Study
from hatspace.wording import number
from solvers.choice import choose_route
from solvers.rank import CUT_OFF

Size = Annotated[float, Field(ge=1, le=1e30)]


class AdviceSettings(BaseModel):
    rows: Size | None = None
    columns: Size | None = None
    condition: Size | None = None
    stream: bool = False


def advice_section(study: Study, _: Palette, chosen: dict[str, Any]) -> Outputs:
    try:
        settings = AdviceSettings(**chosen)
    except ValidationError as error:
        raise InputError("Type numbers that are 1 or more, such as 500 or 1e6.") from error
    design, span = study.problem.design, study.problem.span
    m, n = int(settings.rows or design.samples), int(settings.columns or design.count)
    condition = settings.condition or span.condition
    as_in_data = not (settings.columns or settings.condition)
    full_rank = m >= n and (span.rank == design.count if as_in_data else condition < 1 / CUT_OFF)
    route = choose_route(m, n, condition, full_rank)
    headline = f"For {m:,} × {n:,}, auto picks {route.name}."
    reason = f"{route.reason[0].upper()}{route.reason[1:]}."
    if settings.stream:
        reason = f"Each new row costs about n² steps, with no refit. For a batch: {route.name}."
        headline = "For a stream, use recursive least squares."
    if not full_rank:
        reason += " Py is unique but θ is not: drop columns, or choose ridge."
    return {"advice": macros("solvers").advice(headline, reason, _growth(m, n, condition))}


def _growth(m: int, n: int, condition: float) -> Listing:
    square, copy = decimal(8 * n * n), decimal(8 * m * n)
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
            "mnκ²",
            m * n * condition**2,
            "n",
            decimal(8 * n),
            "κ is small, n huge",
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
        "Textbook counts for each algorithm, not timings. κ is the condition number.",
    )
