"""Whatever is about to be shown, in the scene's notation."""

from collections.abc import Callable
from typing import Any

from dash.development.base_component import Component

from hatspace.notation import translator
from hatspace.scenes.picture import Picture
from hatspace.scenes.study import Study

VERBATIM = "verbatim"
"""The class of elements whose text is a teacher's own."""
_NOT_WORDS = frozenset(("id", "value", "values", "src", "action", "strokes", "x", "y", "z"))


def notated(shown: Any, study: Study) -> Any:
    if study.scene.view.notation == "algebra":
        return shown
    data = study.scene.data
    cells = (cell for column in data.columns.values() for cell in column if isinstance(cell, str))
    levels = (level for profile in study.table.columns.values() for level in profile.levels)
    return _translated(shown, translator({data.name, *study.table.columns, *cells, *levels}))


def _translated(shown: Any, translate: Callable[[str], str]) -> Any:
    if isinstance(shown, str):
        return translate(shown)
    if _is_verbatim(shown):
        return shown
    if isinstance(shown, list | tuple):
        return [_translated(part, translate) for part in shown]
    if isinstance(shown, Component):
        plain = shown.to_plotly_json()
        return plain | {"props": _translated(plain["props"], translate)}
    if isinstance(shown, Picture):
        shown = vars(shown)
    if isinstance(shown, dict):
        return {
            key: value if key in _NOT_WORDS else _translated(value, translate)
            for key, value in shown.items()
        }
    return shown


def _is_verbatim(shown: Any) -> bool:
    match shown:
        case [str(), {"class": str(classes)}, *_]:  # An element, as `Markup` takes it.
            return VERBATIM in classes.split()
        case Component():
            return VERBATIM in (getattr(shown, "className", None) or "").split()
    return False
