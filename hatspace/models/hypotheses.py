"""A hypothesis as users type it: a list of features that are all zero, or of equations in terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.plan import Plan
from hatspace.models.syntax import NUMBER, QUOTED, fault, nearest, unquoted
from hatspace.tables.header import matching_names
from hatspace.wording import MINUS, listed
from solvers.arrays import Array

_SIGN = re.compile(rf"==|[-+*/=,{MINUS}]")
_NUMBER = re.compile(rf"{NUMBER}(?![\w.:(\[])")
_PIECE = re.compile(rf"{QUOTED}|\[[^\]]*\]|.", re.DOTALL)
_SAME_SIGN = {"==": "=", MINUS: "-"}


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """`weights` θ = `values`, a row for each equation."""

    weights: Array
    values: Array
    features: tuple[str, ...]
    """If all that it says is that these are zero."""


def read_hypothesis(plan: Plan, text: str) -> Hypothesis:
    """From text such as "a, g" or "a + b = 1". Whether the data determine it is not checked."""
    if len(text) > limits.HYPOTHESIS_CHARACTERS:
        raise InputError(f"A hypothesis has at most {limits.HYPOTHESIS_CHARACTERS:,} characters.")
    reader = _Reader(plan, text)
    items = [reader.item()]
    while reader.accept(","):
        items.append(reader.item())
    if reader.rest:
        raise fault(text, reader.at, "A sign such as + or = is missing")
    rows = np.vstack([rows for rows, _ in items])
    if not (np.abs(rows) <= limits.LARGEST_NUMBER).all():
        raise InputError("The hypothesis has a number beyond 1e100.")
    named = [feature for _, feature in items if feature is not None]
    features = tuple(dict.fromkeys(named)) if len(named) == len(items) else ()
    return Hypothesis(rows[:, :-1], -rows[:, -1], features)


@dataclass
class _Reader:
    """Names may hold spaces and signs, so it looks for the model's own before anything else.

    A sum is an array of weights on the terms, with the constant last.
    """

    plan: Plan
    text: str
    at: int = 0
    known: list[str] = field(init=False)

    def __post_init__(self) -> None:
        names = dict.fromkeys((*self.plan.names, *self.plan.places))
        self.known = sorted(names, key=len, reverse=True)

    @property
    def rest(self) -> str:
        """The text not yet read. It moves past any spaces first."""
        self.at = len(self.text) - len(self.text[self.at :].lstrip())
        return self.text[self.at :]

    def accept(self, *signs: str) -> str | None:
        """Reads the next sign if it is one of these."""
        found = _SIGN.match(self.rest)
        if found is None or (sign := _SAME_SIGN.get(found[0], found[0])) not in signs:
            return None
        self.at += found.end()
        return sign

    def item(self) -> tuple[Array, str | None]:
        """Rows that are all zero, and the feature if it is a bare one."""
        start = self.at
        if not _SIGN.match(self.rest) and (name := self._value()) in self.plan.places:
            is_zero = re.match(r"(==?\s*0\s*)?(,|$)", self.rest)
            # x = 0 speaks of the term, where x has powers too.
            is_term = name in self.plan.names and len(self.plan.places[str(name)]) > 1
            if is_zero and not (is_zero[1] and is_term):
                self.at += len(is_zero[1] or "")
                return np.eye(len(self.plan.terms) + 1)[self.plan.places[str(name)]], str(name)
        self.at = start
        sides = [self._sum()]
        while self.accept("="):
            sides.append(self._sum())
        rows = -np.diff(sides, axis=0) if len(sides) > 1 else np.array(sides)
        if not rows[:, :-1].any(axis=1).all():
            raise fault(self.text, start, "This says nothing about any coefficient")
        return rows, None

    def _sum(self) -> Array:
        total = np.zeros(len(self.plan.terms) + 1)
        sign = self.accept("+", "-") or "+"
        while True:
            term, weight = self._product()
            total[term] += weight if sign == "+" else -weight
            if (following := self.accept("+", "-")) is None:
                return total
            sign = following

    def _product(self) -> tuple[int, float]:
        term = -1
        weight = 1.0
        sign = "*"
        while True:
            place = len(self.text) - len(self.rest)
            value = self._value()
            if isinstance(value, float) and (value or sign == "*"):
                weight = weight * value if sign == "*" else weight / value
            elif isinstance(value, float):
                raise fault(self.text, place, "Nothing can be divided by 0")
            elif term != -1 or sign == "/":
                advice = "An interaction's term is written a:b."
                raise fault(self.text, place, "Only sums of coefficients can be tested", advice)
            else:
                term = self._term(value, place)
            if (following := self.accept("*", "/")) is None:
                return term, weight
            sign = following

    def _term(self, name: str, place: int) -> int:
        if name in self.plan.names:
            return self.plan.names.index(name)
        first, *others = terms = self.plan.places[name]
        if others:
            advice = f"Name one: {listed((self.plan.names[at] for at in terms), 4, 'or')}."
            raise fault(self.text, place, f"{name} has {len(terms)} coefficients", advice)
        return first

    def _value(self) -> str | float:
        rest = self.rest
        number = _NUMBER.match(rest)
        for name in self.known:
            after = rest[len(name) :].lstrip()
            is_whole = rest.startswith(name) and (not after or _SIGN.match(after))
            if is_whole and len(name) > (number.end() if number else 0):
                self.at += len(name)
                return name
        if number:
            self.at += number.end()
            return float(number[0])
        return self._loosely_spelt(rest)

    def _loosely_spelt(self, rest: str) -> str:
        """With backticks, other spacing or case, C() around a factor, or b:a for a:b."""
        typed = ""
        depth = 0
        for piece in _PIECE.findall(rest):
            if depth <= 0 and _SIGN.fullmatch(piece):
                break
            depth += (piece == "(") - (piece == ")")
            typed += piece
        if not typed:
            raise fault(self.text, self.at, "A name is missing")
        name = re.sub(QUOTED, lambda found: unquoted(found[0]), typed.strip())
        if len(matches := names_spelt(name, self.known)) != 1:
            raise fault(self.text, self.at, f"The model has no term {name!r}", self._advice(name))
        self.at += len(typed)
        return matches[0]

    def _advice(self, name: str) -> str:
        """For a name that is not the model's."""
        if name in self.plan.model.absorbed:
            return "An absorbed factor has no coefficients to test."
        if name.startswith("("):
            return "Write it without brackets, as in a/2 + b/2."
        for factor, (base, *_) in self.plan.levels.items():
            if _key(name) == _key(f"{factor}[{base}]"):
                return f"It is the base level: each other level of {factor} is measured from it."
        close = nearest(name, self.known)
        return f"Did you mean {close}?" if close else f"It has {listed(self.plan.names)}."


def names_spelt(typed: str, known: Sequence[str]) -> list[str]:
    """The terms or features that this may mean, in Hatspace's, R's or patsy's spelling.

    >>> names_spelt("C(g)[T.b]:X", ["x", "g[b]", "x:g[b]"])
    ['x:g[b]']
    """
    return matching_names(known, typed) or [name for name in known if _key(name) == _key(typed)]


def _key(name: str) -> list[str]:
    bare = name.replace("(Intercept)", "intercept").replace("[T.", "[")
    bare = re.sub(r"\b(?:C|factor)\((.*?)\)", r"\1", bare)
    bare = re.sub(r"\bpoly\((.*?),\s*\d+\)", r"\1", bare)
    return sorted(re.sub(r"[\s_]", "", bare).casefold().split(":"))
