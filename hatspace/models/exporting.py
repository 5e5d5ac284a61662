"""A fitted model as a formula for statsmodels and for R, with the same coefficients.

Those programs evaluate formulas, so users' names and levels enter only as quoted text.
"""

import json
import keyword
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from geometry.problem import Problem
from hatspace import limits
from hatspace.models.contrasts import fully_coded
from hatspace.models.conversions import Conversion, conversions, truth_levels
from hatspace.models.edits import Edit, in_own_units
from hatspace.models.expressions import is_factor, spelt, tree_of
from hatspace.models.plan import Plan
from hatspace.models.syntax import NUMBER, quoted
from hatspace.models.terms import GAP_LEVEL, Term
from hatspace.tables.profile import Profiles

_R_WORDS = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE"}
_R_WORDS |= {"FALSE", "NULL", "Inf", "NaN", "NA"}


def scales(plan: Plan, problem: Problem) -> dict[str, tuple[float, float]]:
    """For each variable that was rescaled: what is subtracted, and what it is divided by."""
    if plan.model.scaling == "none" or not plan.model.intercept:
        return {}
    to_terms = problem.design.coding.to_terms
    return {
        str(term.column): (term.shift + float(to_terms[0, at]), float(to_terms[at, at]))
        for at, term in enumerate(plan.terms)
        if term.is_number and term.power == 1 and not term.parts
    }


@dataclass(frozen=True, eq=False, repr=False)
class Dialect(ABC):
    """One program's spelling of a model. Its methods each return a piece of that program's code."""

    plan: Plan
    problem: Problem
    columns: Profiles
    """Of the whole table."""
    combinations: Sequence[Edit] = ()

    @property
    @abstractmethod
    def call(self) -> str:
        """The code that fits it as `fit`, from a data frame `data`, which it leaves alone."""

    @abstractmethod
    def column(self, name: str) -> str:
        """Quoted if the name needs it."""

    @abstractmethod
    def arithmetic(self, source: str) -> str:
        """A variable such as log(x), from its `source` in Hatspace's syntax."""

    @abstractmethod
    def as_is(self, text: str) -> str:
        """Inside I(), where signs are arithmetic and not the formula's own."""

    @abstractmethod
    def power(self, text: str, power: int) -> str:
        """A raw power, and `text` itself for the first."""

    @abstractmethod
    def factor(self, column: str, base: str | None) -> str:
        """With treatment contrasts. `base` is None where any will do."""

    @abstractmethod
    def cells(self, columns: Sequence[str]) -> str:
        """One factor, with a level for each combination of these that occurs."""

    @abstractmethod
    def dummy(self, column: str, level: str) -> str:
        """A number that is 1 at this level and 0 at the others."""

    def __repr__(self) -> str:
        return self.call

    @property
    def formula(self) -> str:
        """Absorbed factors come first, so that R gives NA to a feature that they swallow."""
        model = self.plan.model
        parts = [] if model.spans_constant else ["0"]
        effects = self.plan.selection.effects
        for factor in effects.needed if effects else ():
            group = model.variables_in(model.absorbed[factor])
            parts.append(self.cells(group) if len(group) > 1 else self.factor(group[0], None))
        parts += [text for name in self.plan.places for text in self.feature(name)]
        return f"{self.term(self.plan.target)} ~ {' + '.join(parts) or '1'}"

    def on_many_dummies(self, package: str) -> list[str]:
        """A comment, if the absorbed levels are more than a dense matrix should hold."""
        rank = self.problem.absorbed_rank
        if rank <= limits.TERMS:
            return []
        return [f"# This makes {rank:,} dummies. feols in {package} absorbs them after a |."]

    def feature(self, name: str) -> list[str]:
        """The formula's entries for one feature: one for each power, or for each dummy."""
        if not self.codes_alike(name):
            return [self.term(self.plan.terms[at]) for at in self.plan.places[name]]
        choices = [self._powers(*power) for power in self.plan.model.powers(name)]
        return [":".join(parts[::-1]) for parts in product(*reversed(choices))]

    def codes_alike(self, name: str) -> bool:
        """Whether the other program is sure to give this feature's factors the same dummies.

        Programs differ where main effects are missing, and there each dummy is written out.
        """
        model = self.plan.model
        factors, numbers = self._split(name)
        if not factors or (len(factors) == 1 and not numbers):
            return True
        others = [self._split(other) for other in model.features or () if other != name]
        alike = {frozenset(theirs) for theirs, slopes in others if slopes == numbers}
        if not numbers:
            alike.add(frozenset())
        margins = (map(frozenset, combinations(factors, size)) for size in range(len(factors)))
        in_full = [factor for factor in factors if (name, factor) in self._in_full]
        if in_full:
            return len(factors) == 1 and not alike and model.spans_constant
        return all(margin in alike for size in margins for margin in size)

    def term(self, term: Term) -> str:
        """One column of X, with any dummy written out."""
        return ":".join(
            self.power(self._number(str(part.column)), part.power)
            if part.level is None
            else self.dummy(self._column_of(str(part.column)), part.level)
            for part in term.factors
        )

    def has_gap_level(self, column: str) -> bool:
        """Whether it has gaps that leave no row out."""
        return bool(self.columns[column].missing) and column not in self.plan.gaps

    def is_coded_by_numbers(self, column: str) -> bool:
        """Then the other program reads it as numbers."""
        return all(re.fullmatch(f"-?{NUMBER}", level) for level in self.columns[column].levels)

    @cached_property
    def _in_full(self) -> set[tuple[str, str]]:
        return fully_coded(self.plan.model, self.plan.profiles)

    @cached_property
    def _scales(self) -> dict[str, tuple[float, float]]:
        return scales(self.plan, self.problem)

    def _split(self, feature: str) -> tuple[list[str], dict[str, int]]:
        """Its factors, and its numbers with their degrees."""
        powers = dict(self.plan.model.powers(feature))
        factors = [name for name in powers if self.plan.profiles[name].is_text]
        return factors, {name: degree for name, degree in powers.items() if name not in factors}

    def _powers(self, variable: str, degree: int) -> list[str]:
        if (profile := self.plan.profiles[variable]).is_text:
            return [self.factor(self._column_of(variable), profile.levels[0])]
        return [self.power(self._number(variable), power) for power in range(1, degree + 1)]

    def _column_of(self, factor: str) -> str:
        source = self.plan.model.source(factor)
        return tree_of(source).parts[0].text if source and is_factor(tree_of(source)) else factor

    def _number(self, variable: str) -> str:
        source = self.plan.model.source(variable)
        text = self.arithmetic(source) if source else self._own_column(variable)
        if variable not in self._scales:
            return text
        centre, unit = self._scales[variable]
        shifted = f"{text} {'+' if centre < 0 else '-'} {abs(centre)!r}"
        return self.as_is(shifted if unit == 1 else f"({shifted}) / {unit!r}")

    def _own_column(self, name: str) -> str:
        edit = next((edit for edit in self.combinations if edit.column == name), None)
        if edit is None:
            return self.column(name)
        parts = (
            f"{weight!r} * {self.column(member)}" if member else repr(weight)
            for weight, member in in_own_units(edit)
        )
        return self.as_is(" + ".join(parts).replace("+ -", "- "))


class Statsmodels(Dialect):
    """For patsy, on a pandas frame."""

    @property
    def call(self) -> str:
        formula = self.formula
        steps = [
            f"rows[{name!r}] = {self._converted(name, kind)}"
            for name, kind in conversions(self.plan, self.columns).items()
        ]
        steps += self._without_gaps()
        if weights := self.plan.model.weights:
            steps.append(f"rows = rows[rows[{weights!r}] > 0]")
            fit = f"smf.wls({formula!r}, rows, weights=rows[{weights!r}])"
        else:
            fit = f"smf.ols({formula!r}, {'rows' if steps else 'data'})"
        code = "\n".join([*(["rows = data.copy()"] if steps else []), *steps, f"fit = {fit}.fit()"])
        modules = {
            f"{self._numpy}.": f"numpy as {self._numpy}",
            "pd.": "pandas as pd",
            "patsy.builtins.": "patsy.builtins",
            "smf.": "statsmodels.formula.api as smf",
        }
        imports = [f"import {module}" for prefix, module in modules.items() if prefix in code]
        comments = [*self.on_many_dummies("pyfixest"), *self._on_lost_rank()]
        return "\n".join([*imports, "", *comments, code])

    def _converted(self, name: str, kind: Conversion) -> str:
        values = f"data[{name!r}]"
        match kind:
            case "whole number":
                return f"{values}.astype(float)"
            case "truth value":
                return f"{values}.replace({truth_levels(self.columns[name])!r})"
            case "duration":
                return f"pd.to_timedelta({values}) / pd.Timedelta(days=1)"
            case "date":
                # With any other format pandas would guess which number is the month.
                dates = f"pd.to_datetime({values}, format='ISO8601', utc=True)"
                return f"({dates} - pd.Timestamp(0, tz='UTC')) / pd.Timedelta(days=1)"

    def _without_gaps(self) -> list[str]:
        """patsy lists a factor's levels before it leaves rows out, which can give zero columns."""
        plan = self.plan
        gaps = sorted(plan.gaps - dict(plan.model.combined).keys())
        has_factor = plan.model.absorbed or any(map(plan.has_levels, plan.features))
        return [f"rows = rows.dropna(subset={gaps!r})"] if gaps and has_factor else []

    def _on_lost_rank(self) -> list[str]:
        """statsmodels' cut-off for a singular value is 1e-15, which rounding can pass."""
        effects = self.plan.selection.effects
        repeats = effects and effects.rank < 1 + sum(
            effects.levels[at] - 1 for at in effects.needed
        )
        if not repeats and self.problem.span.determined.all():
            return []
        return [
            "# Some columns are exactly dependent. statsmodels gives them arbitrary",
            "# coefficients, and may lose digits in the others.",
        ]

    @cached_property
    def _numpy(self) -> str:
        """A column called np would hide the module."""
        name = "np"
        while name in self.columns:
            name += "_"
        return name

    def cells(self, columns: Sequence[str]) -> str:
        labels = " + ':' + ".join(f"{self._filled(name)}.astype('str')" for name in columns)
        return f"{self._builtin('C')}({labels})"

    def column(self, name: str) -> str:
        is_plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        return name if is_plain else f"{self._builtin('Q')}({name!r})"

    def arithmetic(self, source: str) -> str:
        tree = tree_of(source)
        is_as_is = tree.text == "I"
        text = spelt(tree.parts[0] if is_as_is else tree, self._own_column, f"{self._numpy}.", "**")
        return self.as_is(text) if is_as_is else text

    def as_is(self, text: str) -> str:
        return f"{self._builtin('I')}({text})"

    def power(self, text: str, power: int) -> str:
        return text if power == 1 else self.as_is(f"{text} ** {power}")

    def factor(self, column: str, base: str | None) -> str:
        profile = self.columns[column]
        text = self._filled(column)
        if profile.is_text and not self.is_coded_by_numbers(column):
            is_first = base == min(profile.levels, default=base) and not self.has_gap_level(column)
        else:
            lowest = min(map(float, profile.levels), default=profile.low)
            is_first = base is not None and self._value(column, base) == repr(lowest).removesuffix(
                ".0"
            )
        if base is None or is_first:
            return f"{self._builtin('C')}({text})"
        return f"{self._builtin('C')}({text}, Treatment({self._value(column, base)}))"

    def dummy(self, column: str, level: str) -> str:
        return self.as_is(f"1.0 * ({self._filled(column)} == {self._value(column, level)})")

    def _filled(self, column: str) -> str:
        if not self.has_gap_level(column):
            return self.column(column)
        return f"{self.column(column)}.fillna({self._value(column, GAP_LEVEL)})"

    def _value(self, column: str, level: str) -> str:
        if not self.is_coded_by_numbers(column):
            return repr(level)
        return f"{self._numpy}.inf" if level == GAP_LEVEL else repr(float(level)).removesuffix(".0")

    def _builtin(self, name: str) -> str:
        """A column called C or I would hide patsy's function."""
        return f"patsy.builtins.{name}" if name in self.columns else name


class R(Dialect):
    """For base R's lm."""

    @property
    def call(self) -> str:
        steps = [
            f"rows${self.column(name)} <- {self._converted(name, kind)}"
            for name, kind in conversions(self.plan, self.columns).items()
        ]
        weights = self.plan.model.weights
        weighted = f", weights = {self.column(weights)}" if weights else ""
        fit = f"fit <- lm({self.formula}, {'rows' if steps else 'data'}{weighted})"
        copy = ["rows <- data"] if steps else []
        return "\n".join([*self.on_many_dummies("fixest"), *copy, *steps, fit])

    def _converted(self, name: str, kind: Conversion) -> str:
        values = f"data${self.column(name)}"
        match kind:
            case "whole number":
                return f"as.numeric({values})"
            case "truth value":
                levels = truth_levels(self.columns[name])
                return f'ifelse(as.logical({values}), "{levels[True]}", "{levels[False]}")'
            case "duration":
                return f'as.numeric(as.difftime({values}), units = "days")'
            case "date":
                return f'as.numeric(as.POSIXct({values}, tz = "UTC")) / 86400'

    def cells(self, columns: Sequence[str]) -> str:
        return f"interaction({', '.join(self.factor(name, None) for name in columns)})"

    def column(self, name: str) -> str:
        return f"`{name}`" if name in _R_WORDS else quoted(name)

    def arithmetic(self, source: str) -> str:
        return spelt(tree_of(source), self._own_column)

    def as_is(self, text: str) -> str:
        return f"I({text})"

    def power(self, text: str, power: int) -> str:
        return text if power == 1 else f"I({text}^{power})"

    def factor(self, column: str, base: str | None) -> str:
        text = f"factor({self.column(column)})"
        levels = self.columns[column].levels
        if base is not None and base != GAP_LEVEL and levels:
            if self.is_coded_by_numbers(column):
                is_first = float(base) == min(map(float, levels))
            else:
                # R sorts by the locale, which agrees with both these orders where they agree.
                orders = (str, lambda level: re.sub(r"\W", "", level).casefold())
                is_first = all(base == min(levels, key=order) for order in orders)
            text = text if is_first else f"relevel({text}, {json.dumps(base, ensure_ascii=False)})"
        return f"addNA({text}, ifany = TRUE)" if self.has_gap_level(column) else text

    def dummy(self, column: str, level: str) -> str:
        name = self.column(column)
        if level == GAP_LEVEL and self.has_gap_level(column):
            return f"I(1 * is.na({name}))"
        is_number = self.is_coded_by_numbers(column)
        value = level if is_number else json.dumps(level, ensure_ascii=False)
        return f"I(1 * ({name} {'%in%' if self.has_gap_level(column) else '=='} {value}))"


DIALECTS: dict[str, type[Dialect]] = {"statsmodels": Statsmodels, "r": R}
