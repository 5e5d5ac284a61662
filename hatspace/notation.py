"""A statistician's symbols: β for θ, H for P, and ŷ for Py."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

Notation = Literal["algebra", "statistics"]

_IN_TEXT = {
    "P₁y": "ŷ₁",
    "𝑃₁𝑦": "𝑦̂₁",
    "(Py)²": "ŷ²",
    "(𝑃𝑦)²": "𝑦̂²",
    "Py": "ŷ",
    "𝑃𝑦": "𝑦̂",
    "PX": "HX",
    "P": "H",
    "𝑃": "𝐻",
    "θ": "β",
    "𝜃": "𝛽",
}
_SYMBOL = re.compile(r"\((?:Py|𝑃𝑦)\)²|(?<![A-Za-z])P(?:₁y|y|X)?(?![A-Za-z])|𝑃(?:₁?𝑦)?|θ|𝜃")
_IN_LATEX = (
    (re.compile(r"\\theta"), r"\\beta"),
    (re.compile(r"(?<![A-Za-z@\\])P_1 ?(?:y|\\ink\{y\}\{y\})"), r"\\hat{y}_1"),
    (re.compile(r"(?<![A-Za-z@\\])Py(?![A-Za-z@])"), r"\\hat{y}"),
    (re.compile(r"(?<![A-Za-z@\\])P(?![A-Za-z@])"), "H"),
)


def translator(names: Iterable[str]) -> Callable[[str], str]:
    """For plain text. The user's own `names` stay as they are, even one called P.

    >>> translator(["θ"])("Py = Xθ, and PX = X. Pythagoras holds.")
    'ŷ = Xθ, and HX = X. Pythagoras holds.'
    """
    own = sorted({name for name in names if _SYMBOL.search(name)}, key=len, reverse=True)
    protected = (
        rf"(?<!\w){re.escape(name)}(?!\w)" if name.isascii() else re.escape(name) for name in own
    )
    pattern = re.compile("|".join([*(f"(?:{each})" for each in protected), f"({_SYMBOL.pattern})"]))
    return lambda text: pattern.sub(lambda found: _IN_TEXT.get(found[1], found[0]), text)


def latex_in(notation: Notation, latex: str) -> str:
    """`latex` is written with θ, P and Py, and comes back in this notation."""
    if notation == "statistics":
        for pattern, replacement in _IN_LATEX:
            latex = pattern.sub(replacement, latex)
    return latex
