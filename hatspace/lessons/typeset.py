r"""LaTeX as MathML. `\ink{colour}{…}` colours a part, and `@name@` stands for a live fact."""

import re
from functools import cache

import numpy as np
from latex2mathml.converter import convert
from markupsafe import Markup, escape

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


def mathml(latex: str, display: str = "inline") -> str:
    latex = re.sub(r"\\[A-Za-z]+", lambda word: _SHORTHAND.get(word[0], word[0]), latex)
    latex = re.sub(r"\\ink\{(\w+)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"{\\color{\1} \2}", latex)
    converted = convert(_FACT.sub(r"\\text{@\1@}", latex), display=display)
    return re.sub(r'mathcolor="(\w+)"', r'class="ink-\1"', converted)


def formula(latex: str, facts: Facts) -> Markup:
    return _filled(_kept_mathml(latex, "block"), facts)


def prose(text: str, facts: Facts) -> Markup:
    """With LaTeX between dollar signs."""
    first, *rest = re.split(r"\$(.+?)\$([.,:;?]?)", text)
    html = str(escape(first))
    # A browser would let the stop after a formula fall alone onto the next line.
    for latex, stop, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        html += f'<span class="unbroken">{_kept_mathml(latex)}{stop}</span>{escape(words)}'
    return _filled(html, facts)


_kept_mathml = cache(mathml)


def _filled(html: str, facts: Facts) -> Markup:
    html = re.sub(r"<mtext>@(\w+)@</mtext>", lambda found: _value(facts[found[1]]), html)
    return Markup(_FACT.sub(lambda found: f"<b>{_text(float(facts[found[1]]))}</b>", html))


def _text(value: float) -> str:
    return "?" if np.isnan(value) else number(round(value, 10), 3)


def _value(values: Array) -> str:
    if not values.ndim:
        return f"<mn>{_text(float(values))}</mn>"
    rows = values.reshape(len(values), -1)[:_MOST_ENTRIES, :_MOST_ENTRIES].tolist()
    cells = ("".join(f"<mtd><mn>{_text(value)}</mn></mtd>" for value in row) for row in rows)
    table = "".join(f"<mtr>{row}</mtr>" for row in cells)
    table += "<mtr><mtd><mo>⋮</mo></mtd></mtr>" * (len(values) > _MOST_ENTRIES)
    return f"<mrow><mo>[</mo><mtable>{table}</mtable><mo>]</mo></mrow>"
