r"""LaTeX as MathML. `\ink{colour}{…}` colours a part, and `@name@` stands for a live fact."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

import numpy as np

from hatspace.elements import Child, tag
from hatspace.lessons.facts import Facts
from hatspace.wording import number
from solvers.arrays import Array

_FACT = re.compile(r"@(\w+)@")
_SHORTHAND = {
    r"\y": r"\ink{y}{y}",
    r"\Py": r"\ink{fit}{Py}",
    r"\e": r"\ink{residual}{e}",
    r"\X": r"\ink{column}{X}",
    r"\T": r"^{\text{T}}",
}
_MOST_ENTRIES = 6


def mathml(latex: str, display: str = "inline") -> Element:
    from latex2mathml.converter import convert_to_element  # Slow to import.

    latex = re.sub(r"\\[A-Za-z]+", lambda word: _SHORTHAND.get(word[0], word[0]), latex)
    latex = re.sub(r"\\ink\{(\w+)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"{\\color{\1} \2}", latex)
    root = convert_to_element(_FACT.sub(r"\\text{@\1@}", latex), display=display)
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        if colour := element.attrib.pop("mathcolor", None):
            element.set("class", f"ink-{colour}")
    return root


_kept_mathml = lru_cache(maxsize=1024)(mathml)


def formula(latex: str, facts: Facts, display: str = "block") -> Element:
    return _filled(_kept_mathml(latex, display), facts)


def prose(text: str, facts: Facts) -> list[Child]:
    """With LaTeX between dollar signs."""
    first, *rest = re.split(r"\$(.+?)\$([.,:;?]?)", text)
    parts = _words(first, facts)
    # A browser would let the stop after a formula fall alone onto the next line.
    for latex, stop, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts.append(tag("span", formula(latex, facts, "inline"), stop, class_="unbroken"))
        parts += _words(words, facts)
    return parts


def _words(text: str, facts: Facts) -> list[Child]:
    pieces = enumerate(_FACT.split(text))
    return [tag("b", _text(float(facts[piece]))) if at % 2 else piece for at, piece in pieces]


def _filled(element: Element, facts: Facts) -> Element:
    """A copy, with each fact's value in the place of its name."""
    if named := _FACT.fullmatch(element.text or ""):
        value = _value(facts[named[1]])
        value.attrib.update(element.attrib)
        return value
    copy = Element(element.tag, element.attrib)
    copy.text = element.text
    copy.extend([_filled(child, facts) for child in element])
    return copy


def _text(value: float) -> str:
    return "?" if np.isnan(value) else number(round(value, 10), 3)


def _value(values: Array) -> Element:
    if not values.ndim:
        return tag("mn", _text(float(values)))
    shown = values.reshape(len(values), -1)[:_MOST_ENTRIES, :_MOST_ENTRIES].tolist()
    rows = [tag("mtr", *(tag("mtd", tag("mn", _text(cell))) for cell in row)) for row in shown]
    if len(values) > _MOST_ENTRIES:
        rows.append(tag("mtr", tag("mtd", tag("mo", "⋮"))))
    return tag("mrow", tag("mo", "["), tag("mtable", *rows), tag("mo", "]"))
