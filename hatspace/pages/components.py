"""Two components of our own. assets/js/components.js draws them.

Dash has no MathML, and its renderer is too slow for a table of hundreds of rows, or for a panel
that changes on every frame of a drag. Each of these is one component however much it holds.
"""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

from dash.development.base_component import Component

Tree = list[Any]
"""An element as its tag, its attributes and then its children. A string is text."""


class _Own(Component):
    _namespace = "hatspace_components"

    def __init__(self, **props: Any) -> None:
        self._prop_names = list(props)
        self._valid_wildcard_attributes: list[str] = []
        self.available_properties = self._prop_names
        given = {name: value for name, value in props.items() if value is not None}
        super().__init__(**given)  # type: ignore[no-untyped-call]


class Markup(_Own):
    """Read-only elements. With an id, the frames of a drag can stand in for its `content`."""

    _type = "Markup"

    def __init__(self, *elements: Element, id: str | None = None) -> None:
        super().__init__(content=trees(elements), id=id)


class SampleTable(_Own):
    """The editable rows. Its `content` is what `sample_table` returns."""

    _type = "SampleTable"

    def __init__(self, id: str) -> None:
        super().__init__(content=None, id=id)


def trees(elements: Iterable[Element]) -> list[Tree]:
    """As JSON for `Markup`: each element is [tag, attributes, *children]."""
    return [_tree(element) for element in elements]


def _tree(element: Element) -> Tree:
    tree: Tree = [element.tag, element.attrib]
    if element.text:
        tree.append(element.text)
    for child in element:
        tree.append(_tree(child))
        if child.tail:
            tree.append(child.tail)
    return tree
