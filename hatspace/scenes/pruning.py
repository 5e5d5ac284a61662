"""Which features Prune would drop."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from geometry.columns import TARGET
from geometry.inference import least_squares_estimates, worst_inflation
from geometry.overlap import ALARM
from geometry.pruning import Drop, Pruner
from geometry.redundancy import gains_in_turn
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import COSTLY
from hatspace.diagnosis.rendering.listings import Listing
from hatspace.diagnosis.searches.absorbed import at_true_lengths
from hatspace.diagnosis.searches.search import too_few_rows
from hatspace.errors import InputError
from hatspace.scenes import remedies
from hatspace.scenes.study import Study
from hatspace.wording import counted, listed, number


class Step(NamedTuple):
    feature: str
    vif: float
    """Of its worst contrast, or of that of the feature that it `serves`."""
    serves: str | None
    r_squared: float | None
    """Once it has gone."""
    rows: int


@dataclass(frozen=True)
class Steps:
    steps: list[Step]
    max_vif: float
    over: dict[str, float]
    """The features that had to stay, though their VIFs reach the limit."""
    remarks: list[str]

    @property
    def dropped(self) -> tuple[str, ...]:
        return tuple(step.feature for step in self.steps)

    @property
    def headline(self) -> str:
        limit = number(self.max_vif)
        which = "every other VIF" if self.over else "every VIF"
        if not self.steps:
            return f"Nothing to drop: {which} is under {limit}."
        return f"Dropping {counted(len(self.steps), 'feature')} brings {which} under {limit}."

    @property
    def listing(self) -> Listing:
        has_fit = any(step.r_squared is not None for step in self.steps)
        rows = [
            [
                step.feature,
                number(step.vif, 3),
                *([f"{step.r_squared or 0:.3f}"] if has_fit else []),
                f"{step.rows:,}",
                f"The VIF is that of {step.serves}." if step.serves else "",
            ]
            for step in self.steps
        ]
        headings = ["drop", "VIF", *(["R² after"] if has_fit else []), "rows", ""]
        caption = "The VIF of a factor, or of a feature with powers, is that of its worst contrast."
        return Listing("Steps", headings, rows, range(1, len(headings) - 1), caption)


def pruning_steps(study: Study, max_vif: float, keep: Sequence[str]) -> Steps:
    """Drops may bring back rows that had gaps. Only then are the rows summarised again."""
    if not max_vif > 1:
        raise InputError("No VIF is below 1, so the limit must be above 1.")
    steps: list[Step] = []
    remarks: list[str] = []
    fit = study.problem.r_squared(study.problem.least_squares)
    while True:
        estimates = least_squares_estimates(study.problem)
        case = Case(
            study.table, study.plan, study.problem, estimates.inflation, min(max_vif, ALARM)
        )
        if not (drops := _drops(case, max_vif, keep)):
            break
        steps += _with_fits(case, drops)
        remarks += _on_products(case, drops)
        study = study.of(remedies.drop(study, tuple(drop.feature for drop in drops)))
    places = study.plan.places.items()
    left = {name: worst_inflation(study.problem, estimates, terms) for name, terms in places}
    staying = {*keep, *case.ancestors(keep), *_swallowed_main_effects(case)}
    over = {name: value for name, value in left.items() if value >= max_vif and name in staying}
    if case.columns.centred and not study.plan.model.intercept:
        remarks.append("These VIFs are centred, since a factor's levels stand for an intercept.")
    if steps and (regained := case.columns.samples - steps[0].rows):
        remarks.append(
            f"The drops bring back {counted(regained, 'row')} with gaps, on which the VIFs were "
            "checked again."
        )
    return Steps(steps, max_vif, over, [*_on_kept(over), *_on_cost(fit, steps), *remarks])


def _drops(case: Case, max_vif: float, keep: Sequence[str]) -> list[Drop]:
    if case.undetermined and (rows := too_few_rows(case)):
        raise InputError(
            f"With {counted(rows, 'distinct row')} for {counted(len(case.plan.terms), 'term')}, "
            "only chance could choose what to drop. Choose fewer features first, or use ridge."
        )
    parts = {name: ancestors for name in case.features if (ancestors := case.ancestors([name]))}
    pruner = Pruner(case.features, max_vif, keep, parts)
    redundancy = case.redundancy()
    harmless = _swallowed_main_effects(case)
    lacking = [
        name for name in case.undetermined if _lacks_dimensions(case, name) and name not in harmless
    ]
    exact = list(pruner.exact_drops(lacking, redundancy))
    drops = [*exact, *pruner.near_drops(at_true_lengths(case, redundancy.bases))]
    if case.problem.absorbed and len(drops) == len(case.features):
        raise InputError(
            f"Every feature would go, since the effects of {listed(case.plan.model.absorbed)} "
            "leave too little of each. Keep one, raise the limit, or absorb less."
        )
    return drops


def _swallowed_main_effects(case: Case) -> list[str]:
    """Such as educ under educ:year, with persons absorbed. They cost the interaction nothing."""
    if not case.problem.absorbed:
        return []
    swallowed = (name for name in case.features if not case.bases[name].size)
    return [name for name in swallowed if case.plan.model.interactions_over(name)]


def _lacks_dimensions(case: Case, name: str) -> bool:
    """As a constant does, or what absorbed factors swallow. Centring takes one from all levels."""
    levels = case.plan.levels.get(name)
    terms = case.plan.places[name]
    return case.bases[name].shape[1] < (len(levels) - 1 if levels else len(terms))


def _with_fits(case: Case, drops: list[Drop]) -> list[Step]:
    """Put back last first, each feature gains just what its drop lost."""
    names = [drop.feature for drop in reversed(drops)]
    order = [*(name for name in case.features if name not in names), *names]
    gains = gains_in_turn({name: case.bases[name] for name in order}, case.columns.terms[:, TARGET])
    squares = case.problem.least_squares
    steps = []
    for drop in drops:
        squares += gains[drop.feature]
        steps.append(Step(*drop, case.problem.r_squared(squares), case.columns.samples))
    return steps


def _on_products(case: Case, drops: list[Drop]) -> list[str]:
    products = [drop.feature for drop in drops if case.ancestors([drop.feature])]
    if not products:
        return []
    return [
        f"A power or product overlaps with its own parts, which does no harm. If the model needs "
        f"{listed(products, 4, 'or')}, keep {'them' if len(products) > 1 else 'it'}."
    ]


def _on_cost(fit: float | None, steps: list[Step]) -> list[str]:
    if fit is None or not steps or fit - (steps[-1].r_squared or 0.0) <= COSTLY:
        return []
    return [
        f"That is costly: R² falls from {fit:.3f} to {steps[-1].r_squared or 0:.3f}. Ridge or "
        "principal components would keep more of the fit."
    ]


def _on_kept(over: dict[str, float]) -> list[str]:
    if not over:
        return []
    figures = listed((f"{name} ({number(value, 3)})" for name, value in over.items()), 6)
    return [f"Among the features that must stay, the VIF is still too high in {figures}."]
