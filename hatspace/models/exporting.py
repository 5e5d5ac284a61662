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
from hatspace.models.contrasts import fully_coded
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
    plan: Plan
    problem: Problem
    columns: Profiles
    """Of the whole table."""
    combinations: Sequence[Edit] = ()

    @property
    @abstractmethod
    def call(self) -> str:
        """The line that fits it, on a data frame called `data`."""

    @abstractmethod
    def column(self, name: str) -> str: ...

    @abstractmethod
    def arithmetic(self, source: str) -> str: ...

    @abstractmethod
    def as_is(self, text: str) -> str: ...

    @abstractmethod
    def power(self, text: str, power: int) -> str: ...

    @abstractmethod
    def factor(self, column: str, base: str | None) -> str:
        """`base` is None where any will do."""

    @abstractmethod
    def dummy(self, column: str, level: str) -> str: ...

    def __repr__(self) -> str:
        return self.call

    @property
    def formula(self) -> str:
        model = self.plan.model
        parts = [] if model.spans_constant else ["0"]
        parts += [text for name in self.plan.places for text in self.feature(name)]
        for group in model.absorbed:
            parts.append(":".join(self.factor(name, None) for name in model.variables_in(group)))
        return f"{self.term(self.plan.target)} ~ {' + '.join(parts) or '1'}"

    def feature(self, name: str) -> list[str]:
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
        return ":".join(
            self.power(self._number(str(part.column)), part.power)
            if part.level is None
            else self.dummy(self._column_of(str(part.column)), part.level)
            for part in term.factors
        )

    def has_gap_level(self, column: str) -> bool:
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
    @property
    def call(self) -> str:
        imports = "import numpy as np\nimport statsmodels.formula.api as smf\n"
        if "patsy.builtins" in (formula := self.formula):
            imports += "import patsy.builtins\n"
        if (weights := self.plan.model.weights) is None:
            return f"{imports}\nfit = smf.ols({formula!r}, data).fit()"
        rows = f"data = data[data[{weights!r}] > 0]\n"
        return f"{imports}\n{rows}fit = smf.wls({formula!r}, data, weights=data[{weights!r}]).fit()"

    def column(self, name: str) -> str:
        is_plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        return name if is_plain else f"{self._builtin('Q')}({name!r})"

    def arithmetic(self, source: str) -> str:
        tree = tree_of(source)
        if tree.text == "I":
            return self.as_is(spelt(tree.parts[0], self._own_column, "np.", "**"))
        return spelt(tree, self._own_column, "np.", "**")

    def as_is(self, text: str) -> str:
        return f"{self._builtin('I')}({text})"

    def power(self, text: str, power: int) -> str:
        # pandas keeps whole numbers in 64 bits, which a high power overflows in silence.
        return (
            text if power == 1 else self.as_is(f"{text} ** {power if power < 3 else float(power)}")
        )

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
        # A gap must stay one, so that its row is left out.
        is_level = f"({self._filled(column)} == {self._value(column, level)})"
        if column not in self.plan.gaps:
            return self.as_is(f"1.0 * {is_level}")
        return self.as_is(f"(1.0 * {is_level}).where({self.column(column)}.notna())")

    def _filled(self, column: str) -> str:
        if not self.has_gap_level(column):
            return self.column(column)
        return f"{self.column(column)}.fillna({self._value(column, GAP_LEVEL)})"

    def _value(self, column: str, level: str) -> str:
        if not self.is_coded_by_numbers(column):
            return repr(level)
        return "np.inf" if level == GAP_LEVEL else repr(float(level)).removesuffix(".0")

    def _builtin(self, name: str) -> str:
        """A column called C or I would hide patsy's function."""
        return f"patsy.builtins.{name}" if name in self.columns else name


class R(Dialect):
    @property
    def call(self) -> str:
        weights = self.plan.model.weights
        weighted = f", weights = {self.column(weights)}" if weights else ""
        return f"fit <- lm({self.formula}, data{weighted})"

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
