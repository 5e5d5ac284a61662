"""Everything that follows from a scene, each part worked out once and only when asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from geometry.checks import Checks, check_projector
from geometry.conditioning import scaled_condition
from geometry.frame import Frame, angle_between, find_frame
from geometry.nested import Nested, nest, triangle_frame
from geometry.problem import Problem
from geometry.region import Region, find_region
from hatspace.errors import InputError
from hatspace.models.edits import Edit, average_of, edited
from hatspace.models.model import Model
from hatspace.models.plan import Plan, plan_model
from hatspace.models.problem import table_problem
from hatspace.models.resolving import resolve
from hatspace.models.summary import plan_terms
from hatspace.scenes.methods import LEAST_SQUARES, run_method
from hatspace.scenes.scene import Data, Inference, Scene
from hatspace.scenes.store import Store
from hatspace.scenes.tables import explicit_rows, stored_rows, whole_table
from hatspace.tables.batch import Batch
from hatspace.tables.table import Table
from hatspace.wording import distinct_labels
from solvers import Fit, FitError
from solvers.arrays import Array, Indices, column_lengths, nonzero

if TYPE_CHECKING:
    from hatspace.diagnosis.report import Report

_LABEL_LENGTH = 18
_ABSORBED_STAY = "What is drawn is net of the absorbed factors, so it stays put."
EDITED = "The data were edited in Hatspace, so their values are not all those of the source."


@dataclass(frozen=True, eq=False)
class Sources:
    rows: Batch
    rest: Table | None
    table: Table
    combinations: tuple[Edit, ...] = ()


@dataclass(frozen=True, eq=False)
class Study:
    scene: Scene
    store: Store
    at_grab: Study | None = None
    """During a drag, the study that it began from. What the drag left alone is taken from that."""

    def of(self, scene: Scene) -> Study:
        """The study of another scene, on the same store."""
        return self if scene is self.scene else Study(scene, self.store)

    @cached_property
    def sources(self) -> Sources:
        """The scene's own rows, any stored rows, and both as one table, with combined columns."""
        data = self.scene.data
        model = self.scene.model
        rows = explicit_rows(data)
        rest = stored_rows(data, self.store)
        grab = self.at_grab
        earlier = (grab.scene.data, grab.table) if grab and not grab.sources.combinations else None
        table = _marked(whole_table(data, rows, rest, earlier), data)
        made = []
        for name, members in model.combined:
            numeric = {name for name, column in table.columns.items() if not column.is_text}
            if name in table.columns or not members or not numeric.issuperset(members):
                raise InputError(f"The combined column {name!r} does not fit this table.")
            made.append(edit := average_of(table, name, members, model))
            rows = edit.applied(rows)
            rest = rest and edited(rest, edit)
            table = edited(table, edit)
        return Sources(rows, rest, table, (*made,))

    @property
    def table(self) -> Table:
        return self.sources.table

    @cached_property
    def model(self) -> Model:
        """With its features listed. Unlike `plan`, it exists even if it cannot be fitted."""
        return resolve(self.table, self.scene.model)

    @cached_property
    def report(self) -> Report:
        return self._tested[0]

    @property
    def refused_tests(self) -> dict[str, str]:
        """The hypotheses that this model cannot test, with the reason."""
        return self._tested[1]

    @cached_property
    def _tested(self) -> tuple[Report, dict[str, str]]:
        from hatspace.diagnosis.report import make_report  # Explore starts without it.

        report = make_report(self.table, self.scene.model, self.scene.baseline is not None)
        outcomes = []
        refused = {}
        for text in dict.fromkeys(self.scene.view.hypotheses):
            try:
                outcomes += report.with_tests([text]).tests
            except InputError as error:
                refused[text] = str(error)
        return replace(report, tests=outcomes), refused

    @cached_property
    def labels(self) -> dict[str, str]:
        """For each term and column, a short name that no other has."""
        names = [
            *dict.fromkeys(
                (*self.plan.names, *self.plan.features, *self.plan.variables, *self.plan.columns)
            )
        ]
        return dict(zip(names, distinct_labels(names, _LABEL_LENGTH), strict=True))

    @cached_property
    def plan(self) -> Plan:
        return plan_model(self.table, self.scene.model)

    @cached_property
    def samples(self) -> Indices:
        """The places, among the scene's rows, of those that are used and so drawn."""
        return np.flatnonzero(self.plan.selection.uses(self.sources.rows))

    @cached_property
    def drawn_rows(self) -> Batch:
        return self.plan.selection.of(self.sources.rows)

    @cached_property
    def problem(self) -> Problem:
        """The drawn rows first, as they are, and then the triangular factor of any stored rows."""
        problem = table_problem(self.table, self.plan, (self.sources.rows, self.sources.rest))
        if self.at_grab and problem.design.equals(design := self.at_grab.problem.design):
            return replace(problem, design=design)
        return problem

    @cached_property
    def condition(self) -> float:
        """The condition number of the terms at unit length."""
        if self.at_grab and self.problem.design is self.at_grab.problem.design:
            return self.at_grab.condition
        return scaled_condition(self.problem)

    @property
    def roots(self) -> Array:
        """What each drawn sample is multiplied by in the problem: the root of its model weight."""
        return self.problem.ones[: len(self.samples)]

    @property
    def weights(self) -> Array | None:
        """Those typed in for the method "weighted", which draws the oblique projection."""
        weights = self.scene.data.weights
        return np.array(weights)[self.samples] if weights else None

    @cached_property
    def _attempt(self) -> tuple[Fit, str | None]:
        try:
            return run_method(self.problem, self.scene.method, self.weights), None
        except FitError as error:
            return self.problem.best, f"{str(error).partition('. ')[0]}."

    @property
    def fit(self) -> Fit:
        """The default's, where the chosen method has no answer."""
        return self._attempt[0]

    @property
    def failure(self) -> str | None:
        """In a sentence, why the chosen method has no answer. None if it has one."""
        return self._attempt[1]

    @cached_property
    def checks(self) -> Checks:
        return Checks({}) if self.failure else check_projector(self.problem, self.fit)

    @property
    def squares(self) -> float:
        """The residual sum of squares of the chosen method's fit."""
        return float(self.fit.residual @ self.fit.residual)

    @cached_property
    def coefficients(self) -> Array:
        """As shown: NaN if not determined, and 0 for what is only rounding."""
        values = self.problem.without_dust(self.fit.coefficients)
        return np.where(self.fit.determined, values, np.nan)

    @property
    def r_squared(self) -> float | None:
        """As shown: 0, not −2e−16."""
        value = self.problem.r_squared(self.squares)
        return None if value is None else round(value, 13) + 0.0

    @property
    def inference(self) -> Inference:
        """The picture that is asked for, or "none" if the method is not least squares."""
        return self.scene.view.inference if self.scene.method.name in LEAST_SQUARES else "none"

    @cached_property
    def tested(self) -> tuple[str, ...]:
        """The features that the smaller model lacks, in the model's order."""
        chosen = self.scene.view.tested
        features = self.plan.features
        return features[-1:] if chosen is None else tuple(f for f in features if f in chosen)

    @cached_property
    def tested_terms(self) -> list[int]:
        if self.inference != "compare":
            return []
        return [at for at, term in enumerate(self.plan.terms) if term.column in self.tested]

    @cached_property
    def nested(self) -> Nested | None:
        return nest(self.problem, self.tested_terms) if self.tested_terms else None

    @cached_property
    def region(self) -> Region | None:
        return find_region(self.problem, self.frame) if self.inference == "region" else None

    @cached_property
    def pair(self) -> list[int]:
        """The terms to draw. Only those that are not tested may be held fixed."""
        chosen = self._chosen_pair()
        return (
            sorted([*dict.fromkeys((*self.tested_terms, *chosen))][:2])
            if self.tested_terms
            else chosen
        )

    def _chosen_pair(self) -> list[int]:
        names = self.plan.names
        terms = self.plan.terms
        chosen = [
            names.index(name) for name in dict.fromkeys(self.scene.view.pair) if name in names
        ]
        if chosen and len(chosen) == len(set(self.scene.view.pair)):
            return chosen
        firsts = {term.column: at for at, term in reversed([*enumerate(terms)]) if term.column}
        if len(firsts) > 1:
            return sorted(firsts.values())[:2]
        return list(range(len(terms)))[:2]

    @cached_property
    def frame(self) -> Frame:
        if self.nested is not None and len(self.tested_terms) > 2 and len(self.problem.y) > 3:
            return triangle_frame(self.nested, len(self.samples))
        framing = self.scene.view.framing
        # A relation made by a drag must not bring new arrows into the picture under the pointer.
        release = framing is None or len(framing.stretch) > len(self.pair)
        earlier = self.at_grab.frame if self.at_grab else None
        return find_frame(self.problem, self.pair, len(self.samples), release, earlier)

    @cached_property
    def stored_axes(self) -> Array:
        """On the stored rows, each axis of the frame as weights on the terms of `plan_terms`."""
        problem = self.problem
        known = dict(zip(self.plan.terms, problem.design.working().T, strict=True))
        known[self.plan.target] = problem.y - self.plan.target.shift * problem.ones
        columns = np.column_stack([known.get(term, problem.ones) for term in plan_terms(self.plan)])
        stored = slice(len(self.samples), None)
        lengths = nonzero(column_lengths(columns[stored]))
        weights = np.linalg.lstsq(columns[stored] / lengths, self.frame.axes[stored], 1e-14)[0]
        return weights / lengths[:, None]

    @cached_property
    def column_angle(self) -> float | None:
        """In degrees, between the first two arrows as drawn, with the held terms projected out."""
        arrows = self.frame.arrows
        return angle_between(arrows[0], arrows[1]) if len(arrows) > 1 else None

    @cached_property
    def guess(self) -> Array | None:
        """As a vector in the column space. The held terms fit as well as they can."""
        chosen = self.scene.view.guess
        frame = self.frame
        best = self.problem.best.fitted
        if chosen is None or len(chosen) != len(frame.drawn):
            return None
        return best + frame.axes @ (np.array(chosen) @ frame.arrows - frame.coordinates(best))

    @property
    def guess_squares(self) -> float | None:
        if self.guess is None:
            return None
        return float(np.sum((self.problem.y - self.guess) ** 2))

    def why_locked(self, term: int) -> str | None:
        """Why this column's tip cannot be dragged."""
        model = self.plan.model
        column = self.plan.terms[term].column
        if column is None:
            return "The intercept is a column of ones, so its tip stays put."
        if model.absorbed:
            return _ABSORBED_STAY
        if not self.plan.terms[term].is_number:
            return "A dummy holds only 0 and 1, so its tip stays put."
        if dict(model.degrees).get(column, 1) > 1:
            return "Powers follow from their column. Drag the samples instead."
        is_scaled = model.scaling != "none" and model.intercept
        if column in dict(model.combined) or is_scaled or not self.plan.terms[term].is_column:
            return "This column is worked out from others, so its tip stays put."
        if self._has_other_role(column):
            return f"More of the model follows from {column}. Drag the samples instead."
        if len(self.frame.drawn) > 2 and not self.frame.axes_are_samples:
            return "An exact dependency ties these columns to one plane."
        return None

    @property
    def why_target_locked(self) -> str | None:
        target = self.plan.target
        if self.plan.model.absorbed:
            return _ABSORBED_STAY
        if target.source is not None:
            return f"{target.name} is worked out from the table, so it stays put."
        if self._has_other_role(self.plan.model.target):
            return f"More of the model follows from {target.name}, so it stays put."
        return None

    def _has_other_role(self, column: str) -> bool:
        made = (term for term in (*self.plan.terms, self.plan.target) if term.source or term.parts)
        return column == self.plan.model.weights or any(column in term.reads for term in made)


def _marked(table: Table, data: Data) -> Table:
    if not data.edited:
        return table
    return replace(table, name=f"{data.name}, edited", notes=(EDITED, *table.notes))
