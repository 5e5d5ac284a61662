"""Remedies for scripts. They are the page's own actions, applied to a scene that nobody sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

from rich.console import Console

from geometry.remedies import linear_estimates, tuned_components
from hatspace.diagnosis.rendering import document, html
from hatspace.diagnosis.rendering.frames import coefficient_frame
from hatspace.diagnosis.rendering.terminal import Printer, printed
from hatspace.diagnosis.report import Report, plain_numbers
from hatspace.elements import tag
from hatspace.errors import InputError
from hatspace.models.hypotheses import names_spelt
from hatspace.models.model import Model
from hatspace.models.writing import formula_text
from hatspace.pages.diagnose.comparison import Comparison, side_by_side
from hatspace.scenes.actions import apply
from hatspace.scenes.methods import SHRINKING, method_options
from hatspace.scenes.pruning import Steps, pruning_steps
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.table import Table
from hatspace.wording import counted, listed


@dataclass(frozen=True)
class Remedies:
    """They are applied in this order."""

    as_advised: bool = False
    drop: Sequence[str] = ()
    combine: Sequence[Sequence[str]] = ()
    scaling: str | None = None
    ridge: float | str | None = None
    components: int | str | None = None
    """This and `ridge` may be "auto", or a number as typed."""

    def __post_init__(self) -> None:
        settings = (self.scaling, self.ridge, self.components)
        if not (self.as_advised or self.drop or self.combine) and set(settings) == {None}:
            raise InputError("Choose a remedy, such as drop, combine, ridge or components.")
        if self.ridge is not None and self.components is not None:
            raise InputError("Choose one of ridge and components.")
        if isinstance(self.ridge, bool) or isinstance(self.components, bool):
            raise InputError('Give ridge or components a number, or "auto".')


@dataclass(frozen=True, eq=False, repr=False)
class Treatment:
    """A model before and after its remedies."""

    first: Study
    last: Study

    @cached_property
    def before(self) -> Report:
        return self.first.report.with_rows()

    @cached_property
    def after(self) -> Report:
        """Of least squares on the features that remain, even under ridge or components."""
        return self.before if self.last is self.first else self.last.report.with_rows()

    @property
    def kept(self) -> list[str]:
        return list(self.last.plan.features)

    @property
    def dropped(self) -> list[str]:
        members = {name for _, group in self.last.model.combined for name in group}
        return [name for name in self.first.plan.features if name not in {*self.kept, *members}]

    @property
    def formula(self) -> str:
        return formula_text(self.last.plan.model)

    @cached_property
    def comparison(self) -> Comparison:
        return side_by_side(self.first, self.last)

    def coefficient_frame(self, library: str = "polars") -> Any:
        """With every remedy applied. Under ridge or components, the errors leave out the bias."""
        self.last.report.require_target()
        estimates = linear_estimates(self.last.problem, self.last.fit)
        return coefficient_frame(self.last.plan.names, estimates, library)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `--json` prints them."""

        def pair(figures: Sequence[float | None]) -> dict[str, float | None]:
            return dict(zip(("before", "after"), plain_numbers(figures), strict=True))

        last = self.last
        comparison = self.comparison
        coefficients = dict(zip(last.plan.names, plain_numbers(last.coefficients), strict=True))
        return {
            "dropped": self.dropped,
            "kept": self.kept,
            "formula": self.formula,
            "combined": comparison.formulas,
            **method_options(last.problem, last.scene.method),
            "coefficients": coefficients if last.report.has_target else None,
            "worst_vif": pair(comparison.worst_vif),
            "held_out_error": pair(comparison.held_out_error),
            "r_squared": pair(comparison.r_squared),
            "remarks": comparison.remarks,
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
        }

    def print_to(self, console: Console) -> None:
        printer = Printer(console)
        self._print_change(printer)
        printer.heading("Before and after")
        for label, before, after in self.comparison.headlines:
            printer.line(f"{label}: {before} to {after}", indent=2)
        for line in (" ".join(self.comparison.remarks), *self.comparison.formulas):
            printer.line(line, indent=2)
        printer.heading("The model that remains")
        printer.unbroken(self.formula)
        is_shrunk = self.last.scene.method.name in SHRINKING
        printer.heading("Its verdict, by least squares" if is_shrunk else "Its verdict")
        printer.verdict(self.last.report)

    def _print_change(self, printer: Printer) -> None:
        printer.listing(self.comparison.listing)

    def _described_change(self) -> list[Element]:
        return document.titled(self.comparison.listing)

    def _repr_html_(self) -> str:
        return html.in_notebook(
            *self._described_change(),
            *self.comparison.summary(),
            tag("h3", "The model that remains"),
            tag("code", self.formula),
            document.verdict(self.last.report),
        )

    def __repr__(self) -> str:
        return printed(self.print_to)


@dataclass(frozen=True, eq=False, repr=False)
class Pruned(Treatment):
    pruning: Steps

    @property
    def dropped(self) -> list[str]:
        """In order."""
        return list(self.pruning.dropped)

    def to_dict(self) -> dict[str, Any]:
        found = self.pruning
        over = self.pruning.over
        record = super().to_dict()
        return record | {
            "steps": [s._asdict() | {"vif": plain_numbers([s.vif])[0]} for s in found.steps],
            "over": dict(zip(over, plain_numbers(over.values()), strict=True)),
            "remarks": [*found.remarks, *record["remarks"]],
        }

    def _print_change(self, printer: Printer) -> None:
        printer.line(self.pruning.headline, "bold")
        printer.line(" ".join(self.pruning.remarks))
        printer.listing(self.pruning.listing)

    def _described_change(self) -> list[Element]:
        found = self.pruning
        words = [tag("h2", found.headline), tag("p", " ".join(found.remarks))]
        return [*words, *document.titled(found.listing)]


def pruned(table: Table, model: Model, max_vif: float, keep: Sequence[str]) -> Pruned:
    first = _study(table, model)
    found = pruning_steps(first, max_vif, _features(first, keep))
    return Pruned(
        first, _after(first, "drop", columns=found.dropped) if found.steps else first, found
    )


def treated(table: Table, model: Model, remedies: Remedies) -> Treatment:
    first = study = _study(table, model)
    advised = first.report.drops if remedies.as_advised else []
    if drops := [*advised, *_features(first, remedies.drop)]:
        study = _after(study, "drop", columns=drops)
    for group in remedies.combine:
        study = _after(study, "combine", columns=_features(study, group))
    if remedies.scaling is not None:
        study = _after(study, "rescale", value=remedies.scaling)
    if remedies.ridge is not None:
        first.report.require_target()
        study = _after(study, "set_method", value="ridge")
        penalty = None if remedies.ridge == "auto" else remedies.ridge
        study = _after(study, "set_option", name="penalty", value=penalty)
    if (count := remedies.components) is not None:
        first.report.require_target()
        count = tuned_components(study.problem) if count == "auto" else count
        study = _after(study, "use_components", value=count)
        most = study.problem.span.rank - study.problem.has_intercept
        if (study.scene.method.components or 0) > most:
            raise InputError(f"These features have only {counted(most, 'principal component')}.")
    if study.failure:
        raise InputError(study.failure)
    return Treatment(first, study)


def _study(table: Table, model: Model) -> Study:
    store = Store()
    return Study(scene_of(table.name, table, model, store, pinned=True), store)


def _after(study: Study, action: str, **arguments: Any) -> Study:
    return study.of(apply(study, {"type": action, **arguments}))


def _features(study: Study, names: Sequence[str]) -> list[str]:
    """As the model spells them."""
    features = study.plan.features
    found = []
    for name in names:
        if len(matches := names_spelt(name, features)) != 1:
            known = listed(map(repr, matches or features), most=40)
            raise InputError(f"The model has no feature {name!r}. It has {known}.")
        found += matches
    return found
