"""One pass over a table leaves a small triangular factor, which answers later questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from hatspace import limits
from hatspace.models.contrasts import column_terms
from hatspace.models.kept import PerTable
from hatspace.models.plan import Plan
from hatspace.models.selection import Selection
from hatspace.models.terms import INTERCEPT, Term
from hatspace.tables.batch import Batch
from hatspace.tables.table import Table
from solvers.arrays import Array, Indices
from solvers.factor import merge, triangular_factor

_BLOCK_ENTRIES = 2**18
_SUMMARIES_KEPT = 7


@dataclass(frozen=True, eq=False)
class Summary:
    """Compressed rows: their columns have the lengths and angles of the terms' full columns."""

    terms: tuple[Term, ...]
    rows: Array
    samples: int

    def columns(self, terms: Sequence[Term]) -> Array:
        """A copy, with a column for each of these terms, in their order."""
        places = {term: at for at, term in enumerate(self.terms)}
        return self.rows[:, [places[term] for term in terms]]

    def __add__(self, other: Summary) -> Summary:
        rows = merge([self.rows, other.columns(self.terms)])
        return Summary(self.terms, rows, self.samples + other.samples)


class Coverage(NamedTuple):
    """What one pass summarised."""

    terms: frozenset[Term]
    selection: Selection
    folds: int


_SUMMARIES: PerTable[Coverage, list[Summary]] = PerTable()


class DerivedTable(Table):
    """Made from other tables, its `parts`, whose summaries may give its own without a pass."""

    def derive(
        self, terms: tuple[Term, ...], selection: Selection, folds: int
    ) -> list[Summary] | None:
        """A summary for each fold, or None if only a pass over the rows can give them."""
        raise NotImplementedError


class JoinedTable(DerivedTable):
    """A few rows that change often, followed by many that do not."""

    def derive(self, terms: tuple[Term, ...], selection: Selection, folds: int) -> list[Summary]:
        """Only the few are factored again. The many keep their summary."""
        few, many = self.parts
        stored = summarise(many, terms, selection, folds, widen=True)
        return add_folds(summarise(few, terms, selection, folds), stored)


def block_rows(width: int) -> int:
    """How many rows of this many columns to work on at once: about 2 MB, and always tall."""
    return max(_BLOCK_ENTRIES // width, 8 * width)


def plan_terms(*plans: Plan) -> tuple[Term, ...]:
    """The constant comes first and is always there, since it carries the means."""
    terms = (term for plan in plans for term in (*plan.terms, plan.target))
    return tuple(dict.fromkeys((INTERCEPT, *terms)))


def summarise(
    table: Table, terms: tuple[Term, ...], selection: Selection, folds: int = 1, widen: bool = False
) -> list[Summary]:
    """One summary per fold, of the rows that are used."""
    if isinstance(table, DerivedTable) and (derived := table.derive(terms, selection, folds)):
        return derived
    gaps = frozenset(name for name in selection.gaps if table.columns[name].missing)
    selection = selection._replace(gaps=gaps)
    kept = _SUMMARIES.of(table)
    for covered, summaries in list(kept.items()):
        if (covered.selection, covered.folds) == (selection, folds) and covered.terms.issuperset(
            terms
        ):
            return summaries
    if widen and selection.effects is None:
        terms = _widened(table, terms)

    def factor(batch: Batch) -> list[Summary]:
        complete = selection.of(batch)
        if folds == 1:
            return [_summary(complete, terms, selection)]
        fold = fold_of(complete.rows, folds)
        return [_summary(complete.take(fold == each), terms, selection) for each in range(folds)]

    summaries = reduce(add_folds, table.map(factor, "Fitting"))
    kept[Coverage(frozenset(terms), selection, folds)] = summaries
    for oldest in list(kept)[:-_SUMMARIES_KEPT]:
        kept.pop(oldest, None)
    return summaries


def add_folds(first: Iterable[Summary], second: Iterable[Summary]) -> list[Summary]:
    """Fold by fold, the summaries of two sets of rows as one."""
    return [one + other for one, other in zip(first, second, strict=True)]


def fold_of(rows: Indices, folds: int) -> Indices:
    """Each run of rows has one in every fold, in an order that follows no weekly pattern."""
    run = (rows.astype(np.int64) - 1) // folds  # In a browser, indices have only 32 bits.
    return ((rows + (run * 2654435761 >> 16)) % folds).astype(np.intp)


def _summary(batch: Batch, terms: tuple[Term, ...], selection: Selection) -> Summary:
    blocks = batch.split(block_rows(len(terms)))
    factors = [triangular_factor(selection.columns(block, terms)) for block in blocks]
    return Summary(terms, merge(factors or [np.zeros((0, len(terms)))]), len(batch))


def _widened(table: Table, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """With the table's other complete columns too, so that adding one needs no new pass."""
    intercept = any(term.shift for term in terms)
    spare = [
        term
        for name, profile in table.columns.items()
        if not profile.missing and not table.why_unusable(name)
        if max(profile.high, -profile.low) < limits.LARGEST_NUMBER
        for term in column_terms(name, profile, intercept)
    ]
    return tuple(dict.fromkeys((*terms, *spare))) if len(spare) <= 250 else terms
