"""Variables that are worked out from columns, such as log(x), I(a/b) and C(year)."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.syntax import Node, names_in, parse_expression, quoted
from hatspace.tables.batch import Batch, Column, Labels
from solvers.arrays import Array

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "I": np.positive,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "minus": np.negative,
    "()": np.positive,
    "sum": lambda *parts: sum(parts),
}


@lru_cache(maxsize=4 * limits.TERMS)
def tree_of(source: str) -> Node:
    """`source` is a variable as `spelt` writes it. A scene's may be anything, so check it."""
    tree = parse_expression(source)
    if first_misfit(tree.parts[0] if is_factor(tree) else tree):
        raise InputError(f"{source!r} is not an expression that a model can use.")
    return tree


def is_factor(node: Node) -> bool:
    """Whether it is C(name), which makes levels of a column of numbers."""
    return node.kind == "call" and node.text == "C" and [it.kind for it in node.parts] == ["name"]


def first_misfit(node: Node) -> Node | None:
    """The first part that is not arithmetic."""
    is_known = node.text in FUNCTIONS and len(node.parts) == 1
    if node.kind in ("dot", ":") or (node.kind == "call" and not is_known):
        return node
    return next(filter(None, map(first_misfit, node.parts)), None)


def columns_of(name: str, source: str | None) -> list[str]:
    """The table's columns that a variable reads. One with no source is a column itself."""
    return [name] if source is None else names_in(tree_of(source))


def values_of(batch: Batch, name: str, source: str | None) -> Column:
    """NaN where it has no value, as at the log of zero."""
    if source is None:
        return batch.columns[name]
    tree = tree_of(source)
    if is_factor(tree):
        return _as_labels(_numbers(batch, tree.parts[0]))
    return _numbers(batch, tree)


def spelt(
    node: Node, name: Callable[[str], str] = quoted, prefix: str = "", power: str = "^"
) -> str:
    """With R's spacing. For Python, `prefix` names the module of the functions.

    >>> spelt(parse_expression("log( `a b`+1-x**2/3 )"))
    'log(`a b` + 1 - x^2/3)'
    """
    parts = [spelt(part, name, prefix, power) for part in node.parts]
    match node.kind:
        case "name":
            return name(node.text)
        case "number":
            return node.text if set(node.text) & set(".eE") else node.text.lstrip("0") or "0"
        case "call":
            return (
                f"({parts[0]})"
                if prefix and node.text == "I"
                else f"{prefix}{node.text}({parts[0]})"
            )
        case "()":
            return f"({parts[0]})"
        case "minus":
            return f"-{parts[0]}"
        case "sum":
            pairs = zip(node.parts[1:], parts[1:], strict=True)
            rest = (f"- {text[1:]}" if it.kind == "minus" else f"+ {text}" for it, text in pairs)
            return " ".join([parts[0], *rest])
        case _:
            return {"*": " * ", "/": "/", "^": power}[node.kind].join(parts)


def _numbers(batch: Batch, tree: Node) -> Array:
    def value(node: Node) -> Any:
        if node.kind == "name":
            return batch.numbers(node.text)
        if node.kind == "number":
            return np.float64(node.text)
        function = FUNCTIONS[node.text] if node.kind == "call" else _OPERATORS[node.kind]
        return function(*map(value, node.parts))

    with np.errstate(all="ignore"):
        values = np.broadcast_to(value(tree), len(batch))
    return np.where(np.isfinite(values), values, np.nan)


def _as_labels(values: Array) -> Labels:
    present = ~np.isnan(values)
    levels = np.unique(values[present] + 0.0)
    if len(levels) > limits.LEVELS:
        return Labels(np.where(present, 0, -1), ("",), crowded=True)
    names = tuple(repr(level).removesuffix(".0") for level in levels.tolist())
    return Labels(np.where(present, np.searchsorted(levels, values), -1), names, declared=True)
