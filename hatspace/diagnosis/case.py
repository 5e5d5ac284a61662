"""What the searches for findings share: one model on one table, and facts about its features."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter

import numpy as np

from geometry.columns import TARGET, Bases, Columns, basis_of
from geometry.formula import Formula
from geometry.overlap import ALARM
from geometry.problem import Problem
from geometry.products import Product, is_product, likely_products, product_columns, repeats_a_part
from geometry.redundancy import Redundancy
from geometry.relations import parallel_sets
from geometry.rounding import rounding_steps
from hatspace.models.passes import Rows
from hatspace.models.plan import Plan
from hatspace.models.problem import table_problem
from hatspace.models.terms import INTERCEPT, Term
from hatspace.models.untargeted import NO_TARGET
from hatspace.tables.profile import Unit
from hatspace.tables.table import Table
from solvers.arrays import Array

_ARITHMETIC = re.compile(r"[-+*/=≈−]|^[\d.,]+(e\d+)?$")
_MOST_PRODUCT_TERMS = 150
_FEW_MEASURES = 3
_FEW_TERMS = 8
"""Rows of fewer terms than this repeat by coincidence, as those of a few flags do."""


@dataclass(frozen=True, eq=False)
class Case:
    table: Table
    plan: Plan
    problem: Problem
    inflation: Array
    """Each term's VIF, with NaN where it is not determined."""
    alarm: float = ALARM
    """Products are sought only if some VIF reaches this."""

    @cached_property
    def rows(self) -> Rows:
        """For what the triangular factor cannot tell."""
        return Rows(self.table, self.plan.selection.plain)

    @cached_property
    def columns(self) -> Columns:
        """Centred if the model spans the constant, and compressed to a triangle."""
        return Columns.of(self.problem, self.spans_constant and not self.problem.absorbed)

    @property
    def spans_constant(self) -> bool:
        """By an intercept, absorbed effects, or a factor with all its levels."""
        return self.plan.model.spans_constant or bool(self.plan.levels)

    @property
    def plain(self) -> Case:
        """With no weights and nothing absorbed, so that the dummies count rows."""
        return self if self.plan.selection == self.plan.selection.plain else self._unweighted

    @cached_property
    def _unweighted(self) -> Case:
        plan = replace(self.plan, selection=self.plan.selection.plain)
        return replace(self, plan=plan, problem=table_problem(self.table, plan))

    @cached_property
    def terms(self) -> list[Term]:
        """With the target last, as in `columns`."""
        return [*self.plan.terms, self.plan.target]

    @cached_property
    def names(self) -> list[str]:
        """Of the `terms`."""
        return [*self.plan.names, self.plan.target.name]

    @cached_property
    def symbols(self) -> list[str]:
        """The names as equations spell them: in backticks, if they could pass for arithmetic."""
        columns = self.table.columns
        return [f"`{n}`" if n in columns and _ARITHMETIC.search(n) else n for n in self.names]

    @cached_property
    def features(self) -> list[str]:
        """By name, so that the order of the table's columns decides no tie.

        The later of two is taken for the copy, and a copy tends to have the longer name.
        """
        return sorted(self.plan.places, key=lambda name: (len(name), name))

    @cached_property
    def bases(self) -> Bases:
        """An orthonormal basis of each feature, in the rows of `columns`."""
        places = self.plan.places
        return {name: basis_of(self.problem, self.columns, places[name]) for name in self.features}

    @cached_property
    def undetermined(self) -> list[str]:
        """The features with a coefficient that the data do not determine."""
        determined = self.problem.span.determined
        return [name for name in self.features if not determined[self.plan.places[name]].all()]

    @cached_property
    def suspects(self) -> list[str]:
        """Those that may be in an exact relation.

        Far from zero, a column's higher powers can stand in for it, so that it seems to be in none.
        """
        if not self.undetermined:
            return []
        powers = {term.column for term in self.terms if term.power > 1}
        return [name for name in self.features if name in powers or name in self.undetermined]

    @property
    def has_target(self) -> bool:
        return self.plan.model.target != NO_TARGET

    def redundancy(self) -> Redundancy:
        """A fresh one each time, since a search uses it up."""
        return Redundancy(self.bases, self.suspects, self.problem.span.rank - self.columns.centred)

    def is_factor(self, name: str) -> bool:
        return name in self.plan.levels

    def is_single(self, name: str) -> bool:
        """A column of numbers without powers."""
        return not self.is_factor(name) and len(self.plan.places[name]) == 1

    def terms_of(self, features: Iterable[str]) -> list[int]:
        """The places of their columns in X."""
        return [term for name in features for term in self.plan.places[name]]

    def features_of(self, terms: Iterable[int]) -> list[str]:
        """Each once, in the order met. The intercept and the target belong to none."""
        names = (self.terms[term].column for term in terms if term != TARGET)
        return list(dict.fromkeys(name for name in names if name is not None))

    def in_table_order(self, features: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(set(features), key=lambda name: self.plan.places[name][0]))

    def unit(self, term: int) -> Unit | None:
        """Date or duration, if the term is such a column itself and no power of it."""
        own = self.terms[term]
        return (
            self.table.columns[str(own.column)].unit if own.is_column and own.power == 1 else None
        )

    @cached_property
    def distinct_rows(self) -> int:
        """The rows used, less those that repeat another where that leaves few for the terms."""
        if self.problem.absorbed:
            return self.problem.design.samples  # Rows that are alike may differ in their levels.
        if self.problem.r_squared(0.0) is None:  # Then no target tells a factor's rows apart.
            return self.repeated_rows(self.features) or self.problem.design.samples
        most = 3 * len(self.terms)
        count = self.rows.distinct(self.terms, most)
        rank = self.problem.span.rank
        if count == most or (len(self.plan.terms) < _FEW_TERMS and count > rank):
            return self.problem.design.samples
        return count

    @property
    def df(self) -> int:
        """The dimensions in which columns can differ by chance."""
        return self.distinct_rows - self.columns.centred - self.problem.absorbed_rank

    @cached_property
    def feature_rows(self) -> int:
        """As `distinct_rows`, for the features alone. New targets tell nothing about overlap."""
        return self.repeated_rows(self.features) or self.distinct_rows

    @property
    def feature_df(self) -> int:
        """As `df`, from the `feature_rows`."""
        return self.feature_rows - self.columns.centred - self.problem.absorbed_rank

    def repeated_rows(self, features: Sequence[str]) -> int | None:
        """How many rows differ in these features, if few do, as when they describe a few sites.

        None for a few flags or one set of dummies, which repeat in any table, and where a factor
        names the sites, since that is nesting.
        """
        if self.problem.absorbed:
            return None
        terms = self.terms_of(features)
        numbers = self.terms_of(filter(self.is_single, features))
        numbers = list(filter(self.columns.varies, numbers))
        flags = sum(map(self.columns.is_flag, numbers))
        if len(numbers) - flags < _FEW_MEASURES and len(numbers) < _FEW_TERMS:
            return None
        most = 3 * (len(terms) + 2)
        count = self.rows.distinct([self.terms[term] for term in terms], most)
        if count == most or any(len(self.plan.levels.get(n, ())) == count for n in features):
            return None
        numbers = [members[0] for members in parallel_sets(self.columns, numbers)]
        rows = np.unique(self.sample(numbers), axis=0)
        tallies = [np.unique(values, return_counts=True)[1] for values in rows.T]
        measures = sum(len(tally) > 2 for tally in tallies)
        no_dummies = sum(len(tally) > 2 or tally.min() > 1 for tally in tallies)
        return count if measures >= _FEW_MEASURES or no_dummies >= _FEW_TERMS else None

    def sample(self, terms: Iterable[int]) -> Array:
        """Some rows of these terms' own columns, without powers."""
        plain = [self.terms[term]._replace(shift=0.0, power=1) for term in terms]
        return self.rows.sample(plain, self.problem.design.samples)

    def rounding_steps(self, terms: list[int]) -> Array:
        """Two rows: each term's typical step, and its coarsest."""
        steps = np.transpose([rounding_steps(values) for values in self.sample(terms).T])
        plain = [self.terms[term].is_number and self.terms[term].power == 1 for term in terms]
        return np.where(plain, steps, 0.0)

    def largest_misses(self, formula: Formula, count: int = 2) -> list[tuple[int, float]]:
        """The rows that it fits worst, and how far its regressand is above it there."""
        places = [formula.regressand, *formula.terms]
        weights = [1.0, *(-weight for weight in formula.weights)]
        # A power's working column is not the power itself.
        terms = [
            term.unshifted if term.power > 1 else term
            for term in (self.terms[place] for place in places)
        ]
        shifts = sum(Fraction(w) * Fraction(t.shift) for w, t in zip(weights, terms, strict=True))
        constant = float(shifts - Fraction(formula.constant))
        return self.rows.largest_misses([*terms, INTERCEPT], np.array([*weights, constant]), count)

    @cached_property
    def products(self) -> dict[str, tuple[str, ...]]:
        """Features that are products or powers of others, with those that they are made of.

        One that only repeats a part is overlap like any other, and is not among them, unless
        the model calls it an interaction.
        """
        places = self.plan.places
        model = self.plan.model
        under = {name: [n for n in model.main_effects(name) if n in places] for name in places}
        found = {name: (*mains,) for name, mains in under.items() if mains}
        singles = self.terms_of(filter(self.is_single, self.features))
        if (self.inflation[singles] < self.alarm).all() and not self.undetermined:
            return found
        others = (name for name in self.features if not self.is_single(name))
        seconds = [term for term in self.terms_of(others) if self.terms[term].power == 1]
        worst_first = np.argsort(-np.nan_to_num(self.inflation[singles], nan=np.inf), kind="stable")
        chosen = [singles[at] for at in np.sort(worst_first[:_MOST_PRODUCT_TERMS])]
        terms = (chosen + seconds)[: 2 * _MOST_PRODUCT_TERMS]
        if len(terms) < 2:
            return found
        sample = self.sample(terms)
        numeric = np.flatnonzero([self.terms[term].is_number for term in terms])
        # A product matters only if it inflates a parent, or a parent is inflated anyway.
        inflated = np.flatnonzero(~(self.inflation[terms] < self.alarm / 4))
        firsts = inflated if np.isin(inflated, numeric).all() else numeric
        repeats = set()
        for product in likely_products(sample, numeric, firsts):
            (name,) = self.features_of([terms[product.column]])
            parents = self.features_of(terms[at] for at in product.parents)
            if name in found or not self.is_single(name) or _loops(found | {name: (*parents,)}):
                continue
            if self._holds(product, terms):
                found[name] = self.in_table_order(parents)
                flags = {terms[at]: len(np.unique(sample[:, at])) == 2 for at in product.parents}
                if repeats_a_part(self.columns, terms[product.column], flags):
                    repeats.add(name)
        # A year's cube follows its square, and is a power all the same.
        return {
            name: parents
            for name, parents in found.items()
            if name not in repeats or _share_a_parent(found, parents)
        }

    def ancestors(self, features: Iterable[str]) -> set[str]:
        """The features that these are made of, at any remove."""
        return _ancestors(self.products, features)

    def _holds(self, product: Product, terms: list[int]) -> bool:
        """In every row, and not only in the sample."""
        used = [*product.parents, product.column]
        local = Product(len(used) - 1, tuple(map(used.index, product.factors)))
        chosen = [self.terms[terms[at]] for at in used]
        make = partial(product_columns, product=local, centres=np.array([t.shift for t in chosen]))
        factor = self.rows.factor(local, [term._replace(shift=0.0) for term in chosen], make)
        return is_product(product, factor)


def _ancestors(made_of: dict[str, tuple[str, ...]], features: Iterable[str]) -> set[str]:
    parents = {parent for name in features for parent in made_of.get(name, ())}
    return parents | _ancestors(made_of, parents) if parents else set()


def _share_a_parent(made_of: dict[str, tuple[str, ...]], features: Iterable[str]) -> bool:
    """Whether one feature goes into all of these."""
    return bool(set.intersection(*({name} | _ancestors(made_of, [name]) for name in features)))


def _loops(parents: dict[str, tuple[str, ...]]) -> bool:
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        return True
    return False
