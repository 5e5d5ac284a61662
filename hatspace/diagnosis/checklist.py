"""The usual checks, and figures that only look like a problem."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from geometry.conditioning import Conditioning
from geometry.overlap import ALARM
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.searches.search import Diagnosis
from hatspace.wording import MINUS, listed, number
from solvers.arrays import Array

INDEX_ALARM = 30.0
_RAW_ALARM = 1000.0
"""The condition number from which statsmodels warns."""


class Item(NamedTuple):
    label: str
    value: str
    fine: bool | None
    """None where the figure is no test."""
    remark: str


def false_alarms(
    case: Case, diagnosis: Diagnosis, inflation: Array, conditioning: Conditioning
) -> list[str]:
    """Why other tools' figures may look alarming where nothing is wrong."""
    remarks = [] if diagnosis.too_few_rows else _harmless_products(case, diagnosis, inflation)
    scaled = conditioning.indices[-1]
    centred = conditioning.centred_indices.max(initial=1)
    if case.plan.model.intercept and INDEX_ALARM < scaled < np.inf and scaled > 5 * centred:
        remarks.append(
            f"Offsets raise the condition index from {number(centred, 3)} to {number(scaled, 3)}: "
            "a column far from zero resembles the intercept. Centring removes that part."
        )
    if np.inf > conditioning.raw > max(INDEX_ALARM * scaled, _RAW_ALARM):
        remarks.append(
            f"Units raise the condition number from {number(scaled, 3)} to "
            f"{number(conditioning.raw, 3)}. That part is no overlap, and rescaling removes it."
        )
    return remarks


def _harmless_products(case: Case, diagnosis: Diagnosis, inflation: Array) -> list[str]:
    def harmless(name: str) -> bool:
        """It has a high VIF, and would not have once centred."""
        high = (inflation[case.plan.places[name]] >= ALARM).any()
        return bool(high and diagnosis.true_inflation.get(name, np.inf) < ALARM)

    made = [
        f"{listed(case.names[term] for term in terms)} are powers of one column"
        for name, terms in case.plan.places.items()
        if name in dict(case.plan.model.degrees) and len(terms) > 1 and harmless(name)
    ]
    for name in case.in_table_order(case.products):
        parents = case.products[name]
        roots = case.ancestors([name]) - case.products.keys()
        if any(map(harmless, [name, *parents])):
            what = (
                f"a power of {min(roots)}" if len(roots) == 1 else f"a product of {listed(parents)}"
            )
            if case.plan.is_interaction(name):
                what = f"an interaction, which overlaps with {listed(parents)}"
            made.append(f"{name} is {what}")
    if not made:
        return []
    rest = f"; and {len(made) - 6} more" if len(made) > 6 else ""
    return [
        f"{'; '.join(made[:6])}{rest}. The high VIFs that come of this do no harm: centring "
        "before multiplying lowers them, and leaves the fit as it is."
    ]


def checklist(case: Case, conditioning: Conditioning, blamed: bool) -> list[Item]:
    """`blamed` says that there are findings. Without any, a high index is no failure."""
    problem = case.problem
    rows = problem.design.samples
    count = problem.design.count
    rank = problem.span.rank
    standardised = conditioning.centred_indices.max(initial=1)
    unknowns = "terms and absorbed effects" if problem.absorbed else "terms"
    determinant = "0"
    if rank == count:
        # It may lie far outside float64's range.
        power = Decimal(10) ** Decimal(conditioning.log_determinant)
        determinant = f"{power:.1e}".replace("e+", "e").replace("-", MINUS)
    return [
        Item(
            "Shapes",
            f"X is {rows:,} × {count}" + (f", y is {rows:,} × 1" if case.has_target else ""),
            rows > count + problem.absorbed_rank,
            f"There must be more rows than {unknowns}.",
        ),
        Item(
            "Intercept",
            "present" if problem.has_intercept else "absorbed" if problem.absorbed else "absent",
            problem.has_intercept or bool(problem.absorbed) or None,
            "Without one, R² is uncentred, and the fit is 0 where every term is.",
        ),
        Item(
            "Rank", f"{rank} of {count}", rank == count, "Each lost rank is one exact dependency."
        ),
        Item(
            "Condition number, as given",
            number(conditioning.raw, 3),
            None,
            "It mixes overlap with units and offsets.",
        ),
        Item(
            "Condition number, standardised",
            number(standardised, 3),
            True if standardised <= INDEX_ALARM else False if blamed else None,
            f"Without units or offsets. Above {INDEX_ALARM:g} is severe, unless it comes of "
            "powers, products or a rare base level.",
        ),
        Item(
            "det(XᵀX)",
            determinant,
            None,
            "It misleads: metres to millimetres in one column multiplies it by a million.",
        ),
    ]
