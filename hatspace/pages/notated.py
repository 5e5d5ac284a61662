"""Whatever is about to be shown, in the scene's notation."""

from collections.abc import Callable
from typing import Any

from dash.development.base_component import Component

from hatspace.notation import translator
from hatspace.scenes.picture import Picture
from hatspace.scenes.study import Study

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
