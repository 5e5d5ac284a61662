"""Changes to whole columns. They are linear, so a summary follows them without a pass."""

from dataclasses import dataclass, replace

import numpy as np

from geometry.remedies import averaging_weights
from hatspace.models.contrasts import column_terms
from hatspace.models.model import Model
from hatspace.models.resolving import find_column
from hatspace.models.selection import Selection
from hatspace.models.summary import DerivedTable, Summary, summarise
from hatspace.models.terms import INTERCEPT, Term, encode
from hatspace.models.variables import select_rows
from hatspace.tables.batch import Batch
from hatspace.tables.profile import Profile
from hatspace.tables.table import Table


@dataclass(frozen=True)
class Edit:
    """Adds a weighted sum of terms to a column, or makes a new column of it."""

    column: str
    terms: tuple[Term, ...]
    weights: tuple[float, ...]
    replaces: bool = False
    """The sum takes the column's place. Subtracting the old values would leave rounding dust."""

    def applied(self, batch: Batch) -> Batch:
        """A row in which the sum has no value keeps what it had."""
        change = encode(batch, self.terms) @ np.array(self.weights)
        if self.column in batch.columns:
            old = batch.numbers(self.column)
            new = change if self.replaces else old + change
            change = np.where(np.isnan(old + change), old, new)
        return Batch(batch.rows, {**batch.columns, self.column: change})


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedTable(DerivedTable):
    edit: Edit

    def derive(
        self, terms: tuple[Term, ...], selection: Selection, folds: int
    ) -> list[Summary] | None:
        """None where the summary cannot follow: under powers, absorbed factors or new gaps."""
        (source,) = self.parts
        edit = self.edit
        is_new = edit.column not in source.columns
        gappy = {name for term in edit.terms for name in term.reads if source.columns[name].missing}
        changed = [term for term in terms if edit.column in term.reads]
        is_linear = all(term.is_plain for term in changed)
        if selection.effects is not None or selection.weights == edit.column:
            return None
        if changed and (gappy - selection.gaps or not is_linear):
            return None
        new = changed if is_new else []
        kept = [term for term in terms if term not in new]
        needed = tuple(dict.fromkeys((INTERCEPT, *kept, *(edit.terms if changed else ()))))

        summaries = []
        for summary in summarise(source, needed, selection, folds, widen=True):
            rows = summary.columns([INTERCEPT if term in new else term for term in terms])
            for term in changed:
                column = rows[:, terms.index(term)]
                if is_new or edit.replaces:
                    column[:] = -term.shift * summary.columns([INTERCEPT])[:, 0]
                column += summary.columns(edit.terms) @ np.array(edit.weights)
            summaries.append(Summary(terms, rows, summary.samples))
        return summaries


def edited(table: Table, edit: Edit) -> Table:
    """A view of the table that makes the edit batch by batch. No row is copied."""
    profile = table.columns.get(edit.column) or Profile(table.rows, 0, low=-1.0, high=1.0)
    return EditedTable(
        {**table.columns, edit.column: replace(profile, exact=False)},
        edit.applied(table.head),
        lambda work: table.run(lambda batch: work(edit.applied(batch))),
        table.notes,
        table.set_aside,
        parts=(table,),
        name=table.name,
        edit=edit,
    )


def member_terms(table: Table, members: tuple[str, ...], intercept: bool) -> tuple[Term, ...]:
    """With the constant last."""
    return (*(column_terms(name, table.columns[name], intercept)[0] for name in members), INTERCEPT)


def average_of(table: Table, name: str, members: tuple[str, ...], model: Model) -> Edit:
    """The column that combines others: the mean of their z-scores."""
    terms = member_terms(table, members, model.spans_constant)
    gaps = frozenset(member for member in members if table.columns[member].missing)
    rows = select_rows(table, gaps, model.weights and find_column(table, model.weights))
    columns = summarise(table, terms, rows)[0].columns(terms)
    weights = averaging_weights(columns[:, :-1], columns[:, -1], model.spans_constant)
    return Edit(name, terms, tuple(weights.tolist()))


def in_own_units(edit: Edit) -> list[tuple[float, str]]:
    """A combined column's weights by member. The constant comes last, with an empty name."""
    *members, (constant, _) = zip(edit.weights, edit.terms, strict=True)
    constant -= sum(weight * term.shift for weight, term in members)
    named = [(weight, term.name) for weight, term in members]
    return [*named, (constant, "")] if constant else named
