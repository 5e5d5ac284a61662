r"""LaTeX as MathML. `\ink{colour}{…}` colours a part, and `@name@` stands for a live fact."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

import numpy as np

from hatspace.elements import Child, tag
from hatspace.errors import InputError
from hatspace.lessons.facts import FACTS, SHOWN_AS_ZERO, Facts
from hatspace.notation import Notation, latex_in
from hatspace.palette import INKS
from hatspace.wording import number, shortened
from solvers.arrays import Array

_FACT = re.compile(r"@(\w+)@")
_SHORTHAND = {
    r"\y": r"\ink{y}{y}",
    r"\Py": r"\ink{fit}{Py}",
    r"\e": r"\ink{residual}{e}",
    r"\X": r"\ink{column}{X}",
    r"\T": r"^{\text{T}}",
}
_MATHS = re.compile(r"(?<!\\)\$(?!\s)([^$]+?)(?<![\s\\])\$(?!\d)([.,:;?]?)")
"""As in Markdown, so that "$5 and $7" is money."""
_OTHER_DELIMITERS = re.compile(r"\$\$(.+?)\$\$|\\\((.+?)\\\)|(?<!\\)\\\[(.+?)\\\]", re.DOTALL)
_TEXT = re.compile(r"\\text\{([^{}]*)\}")
_ESCAPED = re.compile(r"[\b\f]|\t(heta|ext|imes|ilde|op)|\r(ho|ight)")
"""What TOML's double quotes make of commands such as \\beta, \\frac and \\theta."""
_BLANK_LINE = re.compile(r"\n\s*\n")
_ENCLOSURES = {"box": "boxed", "updiagonalstrike": "cancelled"}
_DEFINITION = re.compile(r"\\(def|let|(re)?new[a-z]+|DeclareMathOperator)\b")
"""A macro can expand without bound."""
_TAGS = frozenset(
    [
        "math",
        "mrow",
        "mi",
        "mn",
        "mo",
        "mtext",
        "mspace",
        "mfrac",
        "msqrt",
        "mroot",
        "msub",
        "msup",
        "msubsup",
        "munder",
        "mover",
        "munderover",
        "mtable",
        "mtr",
        "mtd",
        "mstyle",
        "mphantom",
    ]
)
_ATTRIBUTES = frozenset(
    [
        "display",
        "displaystyle",
        "mathvariant",
        "stretchy",
        "fence",
        "form",
        "accent",
        "accentunder",
        "separator",
        "linethickness",
        "columnalign",
        "width",
    ]
)
_DEEPEST = 30
_MOST_ENTRIES = 6


def mathml(
    latex: str, display: str = "inline", notation: Notation = "algebra", verbatim: bool = False
) -> Element:
    """Only tags and attributes of layout survive, since the LaTeX may be anyone's.

    With `verbatim`, only our own shorthand follows the notation.
    """
    from latex2mathml.converter import convert_to_element  # Slow to import.

    shorthand = {name: latex_in(notation, meaning) for name, meaning in _SHORTHAND.items()}
    source = re.sub(r"\\[A-Za-z]+", lambda word: shorthand.get(word[0], word[0]), latex)
    if not verbatim:
        source = latex_in(notation, source)
    source = re.sub(r"\\ink\{(\w+)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"{\\color{\1} \2}", source)
    source = source.replace("{aligned}", "{align*}")  # The converter knows only the second.
    source = _with_facts_apart(source)
    groups = re.sub(r"\\.", "", source)
    if _DEFINITION.search(source) or groups.count("{") != groups.count("}"):
        raise _refusal(latex, "has a stray brace or a macro")
    try:
        root = convert_to_element(source, display=display)
    except Exception as error:  # The library's errors share no base class.
        raise _refusal(latex, "cannot be set") from error
    if _depth(root) > _DEEPEST:
        raise _refusal(latex, "is nested too deeply")
    for element in root.iter():
        element.tag = element.tag if element.tag in _TAGS else "mrow"
        element.text = element.text and html.unescape(element.text)
        colour = element.get("mathcolor")
        enclosure = _ENCLOSURES.get(element.get("notation", ""))
        element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES}
        if colour in INKS:
            element.set("class", f"ink-{colour}")
        elif enclosure:
            element.set("class", enclosure)
    return root


def _with_facts_apart(latex: str) -> str:
    """Each fact in a text element of its own, where `_filled` finds it."""
    parts = _TEXT.split(latex)
    parts[::2] = [_FACT.sub(r"\\text{\g<0>}", maths) for maths in parts[::2]]
    parts[1::2] = [
        "{\\text{" + _FACT.sub(r"}\\text{\g<0>}\\text{", words) + "}}" for words in parts[1::2]
    ]
    return "".join(parts)


def _refusal(latex: str, why: str) -> InputError:
    return InputError(f"The LaTeX “{shortened(latex, 40)}” {why}.")


def _split(text: str) -> list[str]:
    """Words, then for each formula its LaTeX, the stop after it, and more words."""
    in_dollars = _OTHER_DELIMITERS.sub(lambda found: f"${''.join(found.groups('')).strip()}$", text)
    return _MATHS.split(in_dollars)


def _depth(root: Element) -> int:
    depth = 0
    level = [root]
    while level := [child for element in level for child in element]:
        depth += 1
    return depth


_kept_mathml = lru_cache(maxsize=1024)(mathml)


def formula(latex: str, facts: Facts, display: str = "block") -> Element:
    """LaTeX that cannot be set is shown as it was typed."""
    scene = facts.study.scene
    is_a_teachers = bool(scene.lesson and scene.lesson.source)
    try:
        return _filled(_kept_mathml(latex, display, scene.view.notation, is_a_teachers), facts)
    except InputError:
        return tag("code", latex)


def prose(text: str, facts: Facts) -> list[Child]:
    """With LaTeX between dollar signs."""
    first, *rest = _split(text)
    parts = _words(first, facts)
    # A browser would let the stop after a formula fall alone onto the next line.
    for latex, stop, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts.append(tag("span", formula(latex, facts, "inline"), stop, class_="unbroken"))
        parts += _words(words, facts)
    return parts


def faults_in(texts: list[str], facts: Facts, formula: str = "") -> Iterator[str]:
    """A sentence for each piece of LaTeX that cannot be set, and each number that is missing.

    `texts` have LaTeX between dollar signs, and `formula` is LaTeX alone.
    """
    pieces = [(text, _split(text)[1::3]) for text in texts]
    for text, formulas in [*pieces, (formula, [formula] if formula else [])]:
        if _ESCAPED.search(text):
            yield "A backslash was read as a TOML escape. Put text with LaTeX in single quotes."
            continue
        try:
            for latex in formulas:
                yield from _unknown_in(latex)
            for name in _FACT.findall(text):
                if np.isnan(facts[name]).any():
                    yield f"It quotes @{name}@, which this scene does not determine."
        except InputError as error:
            yield str(error)


def _unknown_in(latex: str) -> Iterator[str]:
    for element in mathml(latex).iter("mi"):
        if re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            yield f"The LaTeX command {element.text} is not known."
        elif element.text == "&" and r"\&" not in latex:
            yield "The LaTeX has an & outside any environment that is known."


def _words(text: str, facts: Facts) -> list[Child]:
    def quoted(name: str) -> Child:
        if name not in FACTS:
            return f"@{name}@"
        values = facts[name]
        return tag("math", _value(values)) if values.ndim else tag("b", _text(float(values)))

    parts: list[Child] = []
    for paragraph in _BLANK_LINE.split(text):
        if parts:
            parts.append(tag("span", class_="new-paragraph"))
        pieces = enumerate(_FACT.split(paragraph))
        parts += [quoted(piece) if at % 2 else piece.replace(r"\$", "$") for at, piece in pieces]
    return parts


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
    if np.isnan(value):
        return "?"
    return number(value if abs(value) > SHOWN_AS_ZERO else 0.0, 3)


def _value(values: Array) -> Element:
    if not values.ndim:
        return tag("mn", _text(float(values)))
    shown = values.reshape(len(values), -1)[:_MOST_ENTRIES, :_MOST_ENTRIES].tolist()
    rows = [tag("mtr", *(tag("mtd", tag("mn", _text(cell))) for cell in row)) for row in shown]
    if len(values) > _MOST_ENTRIES:
        rows.append(tag("mtr", tag("mtd", tag("mo", "⋮"))))
    return tag("mrow", tag("mo", "["), tag("mtable", *rows), tag("mo", "]"))
