"""Marked-up text as a tree. A saved file serialises it, and the page turns it into components."""

from functools import cache
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None


def tag(name: str, *children: Child, **attributes: str | None) -> Element:
    """Strings stay text. `class_` stands for class, and `data_level` for data-level.

    >>> as_html(tag("p", "a < ", tag("b", "b"), None, class_="quiet"))
    '<p class="quiet">a &lt; <b>b</b></p>'
    """
    element = Element(name)
    for key, value in attributes.items():
        if value is not None:
            element.set(_attribute_name(key), value)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


@cache
def _attribute_name(key: str) -> str:
    return key.rstrip("_").replace("_", "-")


def as_html(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")
