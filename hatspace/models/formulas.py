"""From a formula to the model that it means on a table, by R's rules."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.expressions import FUNCTIONS, columns_of, first_misfit, spelt
from hatspace.models.model import Model
from hatspace.models.syntax import Node, fault, names_in, nearest, parse_formula, quoted
from hatspace.models.untargeted import NO_TARGET
from hatspace.models.variables import usable_columns
from hatspace.tables.header import distinct, matching_names
from hatspace.tables.table import Table
from hatspace.wording import listed

_FACTOR_CALLS = ("C", "factor", "as.factor")
_MOST_FEATURES = limits.COLUMNS + limits.TERMS


class _Variable(NamedTuple):
    label: str
    source: str | None = None
    """None for a column as it is."""


_Feature = dict[_Variable, int]
"""The variables that it multiplies, each with its degree."""
_Features = dict[frozenset[_Variable], _Feature]


def read_formula(
    table: Table, text: str, weights: str | None = None, gaps_as_level: bool = False
) -> Model:
    """A dot stands for the usable columns that have no other role."""
    sides = parse_formula(text)
    reader = _Reader(table, text)
    if sides.target[:3] == ("name", 0, NO_TARGET) and NO_TARGET not in table.columns:
        raise fault(text, 0, "The target is missing", "Name it before the ~.")
    if sides.target.kind not in ("name", "call") or sides.target.text in ("poly", *_FACTOR_CALLS):
        advice = "Put arithmetic inside I(), as in I(a/b)."
        raise fault(text, sides.target.at, "The target must be one variable", advice)
    ((target, _),) = reader.variable(sides.target).items()
    groups = _Reader(table, text, absorbing=True)
    absorbed = list(groups.features(sides.absorbed).values()) if sides.absorbed else []
    taken = {*columns_of(*target), *(variable.label for variable in groups.seen)}
    taken.update(matching_names(table.columns, weights) if weights else ())
    reader.dot = [name for name in usable_columns(table, gaps_as_level) if name not in taken]
    features = sorted(reader.features(sides.features).values(), key=len)

    used = {target, *(variable for feature in features for variable in feature)}
    names = _names(table, [variable for variable in reader.seen if variable in used], groups.seen)
    names |= {variable: variable.label for variable in groups.seen}
    interactions: dict[str, tuple[tuple[str, int], ...]] = {}

    def named(feature: _Feature, order: list[_Variable]) -> str:
        parts = tuple((names[each], feature[each]) for each in sorted(feature, key=order.index))
        name = ":".join(part for part, _ in parts)
        if len(parts) > 1:
            name = distinct(name, {*table.columns, *names.values(), *interactions})
            interactions[name] = parts
        return name

    feature_names = [named(feature, reader.seen) for feature in features]
    absorbed_names = [named(group, groups.seen) for group in absorbed]
    mains = (pair for feature in features if len(feature) == 1 for pair in feature.items())
    return Model(
        names[target],
        (*feature_names,),
        reader.intercept,
        tuple((names[variable], degree) for variable, degree in mains if degree > 1),
        variables=tuple((name, each.source) for each, name in names.items() if each.source),
        interactions=(*interactions.items(),),
        absorbed=(*absorbed_names,),
        weights=weights,
        gaps_as_level=gaps_as_level,
        from_all=_has_dot(sides.features),
    )


def formula_columns(text: str) -> list[str]:
    """The names that a reader must settle. With a dot that is all, which one name alone says."""
    sides = parse_formula(text)
    if _has_dot(sides.features):
        return names_in(sides.target)[:1]
    return [name for side in filter(None, sides) for name in names_in(side)]


def absorbed_columns(text: str) -> list[str]:
    """The names after the |, whose labels a reader must keep however many there are."""
    absorbed = parse_formula(text).absorbed
    return names_in(absorbed) if absorbed else []


def _has_dot(node: Node) -> bool:
    return node.kind == "dot" or any(map(_has_dot, node.parts))


def _names(table: Table, used: list[_Variable], absorbed: list[_Variable]) -> dict[_Variable, str]:
    """C(year) is named year, unless the model has year as a number too."""
    names: dict[_Variable, str] = {}
    for variable in used:
        label, source = variable
        if source is None:
            names[variable] = label
        elif source != f"C({quoted(label)})":
            names[variable] = distinct(label, {*table.columns, *names.values()})
        elif _Variable(label) in used or _Variable(label) in absorbed:
            names[variable] = distinct(f"C({label})", {*table.columns, *names.values()})
        else:
            names[variable] = label
    return names


@dataclass
class _Reader:
    """Expands one side of a formula into features."""

    table: Table
    text: str
    absorbing: bool = False
    dot: list[str] = field(default_factory=list)
    intercept: bool = True
    seen: list[_Variable] = field(default_factory=list)
    """In the order in which the formula first names them."""

    def features(self, node: Node) -> _Features:
        """All that a part of the formula expands to: a * b gives a, b and a:b."""
        match node.kind:
            case "sum" | "minus" | "number":
                return self._sum(node.parts if node.kind == "sum" else (node,))
            case "()":
                return self.features(node.parts[0])
            case "dot" if not self.absorbing:
                return _merged(*(self._one(_Variable(name)) for name in self.dot))
            case "^":
                return self._up_to_order(node)
            case "*" | ":" | "/":
                return self._product(node)
            case _:
                return _merged(self.variable(node))

    def variable(self, node: Node) -> _Feature:
        """The one variable that a name or a call stands for, with its degree."""
        if node.kind == "name":
            return self._one(_Variable(self._column(node)))
        if node.text in _FACTOR_CALLS and len(node.parts) == 1:
            return self._factor(node.parts[0])
        if self.absorbing:
            raise fault(self.text, node.at, "Only columns can be absorbed")
        if node.text == "poly":
            return self._powers(node)
        tree = self._arithmetic(node)
        return self._one(_Variable(spelt(tree, str), spelt(tree)))

    def _one(self, variable: _Variable, degree: int = 1) -> _Feature:
        if variable not in self.seen:
            self.seen.append(variable)
        return {variable: degree}

    def _sum(self, parts: tuple[Node, ...]) -> _Features:
        found: _Features = {}
        for part in parts:
            removes = part.kind == "minus"
            node = part.parts[0] if removes else part
            if node.kind == "number":
                if node.text not in ("0", "1") or self.absorbing:
                    advice = "Write - 1 for no intercept, and put arithmetic inside I()."
                    raise fault(self.text, node.at, "A number cannot be a feature", advice)
                self.intercept = (node.text == "1") != removes
                continue
            for key, feature in self.features(node).items():
                if removes:
                    found.pop(key, None)
                else:
                    found[key] = _times(found.get(key, {}), feature)
            self._refuse_beyond(len(found), node)
        return found

    def _product(self, node: Node) -> _Features:
        """a * b is a + b + a:b, and a / b is a + a:b."""
        left, right = map(self._operand, node.parts)
        if node.kind == ":":
            return _merged(*self._crossed(left, right, node))
        if node.kind == "*":
            return _merged(*left.values(), *right.values(), *self._crossed(left, right, node))
        outer = _merged(_times(*left.values()))
        return _merged(*left.values(), *self._crossed(outer, right, node))

    def _operand(self, node: Node) -> _Features:
        if node.kind in ("number", "minus"):
            advice = "For arithmetic, use I(), as in I(2 * x)."
            raise fault(self.text, node.at, "Only features can be crossed", advice)
        return self.features(node)

    def _crossed(self, left: _Features, right: _Features, node: Node) -> list[_Feature]:
        self._refuse_beyond(len(left) * len(right), node)
        return [_times(one, other) for one in left.values() for other in right.values()]

    def _up_to_order(self, node: Node) -> _Features:
        """(a + b + c)^2 has the main effects and their pairs."""
        base = self._operand(node.parts[0])
        if len(base) < 2 or self.absorbing:
            advice = "For a power, write I(x^2) or poly(x, 2). For an interaction, write a:b."
            raise fault(self.text, node.at, "Outside I(), ^ is not a power", advice)
        found = base
        for _ in range(1, self._whole_number(node.parts[1])):
            found = _merged(*found.values(), *self._crossed(found, base, node))
        return found

    def _factor(self, node: Node) -> _Feature:
        if node.kind == "name":
            name = self._column(node)
            if self.absorbing or self.table.columns[name].is_text:
                return self._one(_Variable(name))
            return self._one(_Variable(name, f"C({quoted(name)})"))
        raise fault(self.text, node.at, "C() takes the name of one column")

    def _powers(self, node: Node) -> _Feature:
        if len(node.parts) != 2 or node.parts[0].kind not in ("name", "call"):
            raise fault(self.text, node.at, "poly takes a variable and a degree, as in poly(x, 2)")
        self._arithmetic(node.parts[0])
        (variable,) = self.variable(node.parts[0])
        return {variable: self._whole_number(node.parts[1])}

    def _whole_number(self, node: Node) -> int:
        if node.kind != "number" or float(node.text) not in range(1, limits.DEGREE + 1):
            raise fault(self.text, node.at, f"This must be a whole number, 1 to {limits.DEGREE}")
        return int(float(node.text))

    def _arithmetic(self, node: Node) -> Node:
        """With its columns as the table spells them."""
        if misfit := first_misfit(node):
            raise self._not_arithmetic(misfit)
        if not names_in(node):
            raise fault(self.text, node.at, "This uses no column")

        def resolved(part: Node) -> Node:
            if part.kind != "name":
                return part._replace(parts=tuple(map(resolved, part.parts)))
            name = self._column(part)
            if self.table.columns[name].is_text:
                raise fault(self.text, part.at, f"{name!r} is text, so it takes no arithmetic")
            return part._replace(text=name)

        return resolved(node)

    def _not_arithmetic(self, node: Node) -> InputError:
        known = (*FUNCTIONS, "poly", "C")
        if node.kind == "call" and node.text not in (*known, *_FACTOR_CALLS):
            advice = f"There are {listed(known, len(known))}."
            return fault(self.text, node.at, f"There is no function {node.text!r}", advice)
        if node.kind == "call" and node.text != "poly" and len(node.parts) > 1:
            return fault(self.text, node.at, f"{node.text}() takes one argument")
        return fault(self.text, node.at, "Only arithmetic can stand inside a function")

    def _column(self, node: Node) -> str:
        matches = matching_names(self.table.columns, node.text)
        if len(matches) == 1:
            return matches[0]
        if reason := self.table.set_aside.get(node.text):
            advice = "To use it, open the file under Data, and press Factor beside it."
            raise fault(self.text, node.at, f"{node.text!r} was not kept, as {reason}", advice)
        # The name may go on past a space or a sign.
        whole = [name for name in self.table.columns if self.text.startswith(name, node.at)]
        longer = [name for name in whole if len(name) > len(node.text)]
        close = max(longer, key=len, default=None) or nearest(node.text, self.table.columns)
        known = listed(map(quoted, self.table.columns), 12)
        advice = f"Did you mean {quoted(close)}?" if close else f"The table has {known}."
        raise fault(self.text, node.at, f"There is no column {node.text!r}", advice)

    def _refuse_beyond(self, count: int, node: Node) -> None:
        if count > _MOST_FEATURES:
            raise fault(self.text, node.at, f"This makes over {limits.TERMS:,} terms, the limit")


def _times(*features: _Feature) -> _Feature:
    """A variable that is named twice counts once, at its higher degree."""
    product: _Feature = {}
    for feature in features:
        for variable, degree in feature.items():
            product[variable] = max(degree, product.get(variable, 1))
    return product


def _merged(*features: _Feature) -> _Features:
    found: _Features = {}
    for feature in filter(None, features):
        key = frozenset(feature)
        found[key] = _times(found.get(key, {}), feature)
    return found
