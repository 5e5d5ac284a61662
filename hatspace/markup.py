"""The HTML templates and the static files beside them. Templates escape all that they are given."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hatspace import wording

_TEMPLATES = Environment(
    loader=PackageLoader("hatspace"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "number": wording.number,
    "shortened": wording.shortened,
    "subscript": wording.subscript,
    "italic": wording.italic,
    "counted": wording.counted,
}


@cache
def macros(template: str) -> Any:
    """A template's macros, as functions that return safe HTML."""
    return _TEMPLATES.get_template(f"{template}.html").module


def page(template: str, **values: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(f"{template}.html").render(values))
