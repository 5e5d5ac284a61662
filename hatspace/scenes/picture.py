"""What the browser is sent to draw. Coordinates are scaled to lie within about ±1."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hatspace.wording import italic
from solvers.arrays import Array

_FAR = 50.0
"""Anything beyond is off the screen, and would only strain float32."""


def listed_points(points: Any) -> Any:
    """As nested lists for JSON, clipped and rounded to well under a pixel."""
    return np.minimum(np.maximum(points, -_FAR), _FAR).round(5).tolist()


@dataclass
class Picture:
    dimensions: int
    title: str
    caption: str = ""
    square: bool = False
    """In 2D, whether both axes must have the same scale on the screen."""
    origin: list[float] | None = None
    fitted: list[float] | None = None
    """Where Py is drawn, so that no notice is put over it."""
    strokes: dict[str, Any] = field(default_factory=dict)
    """By pen: points in pairs for lines, and singly for dots."""
    sheet: Any = field(default_factory=list)
    """The corners of translucent quadrilaterals, four at a time."""
    rods: list[dict[str, Any]] = field(default_factory=list)
    labels: list[dict[str, Any]] = field(default_factory=list)
    handles: list[dict[str, Any]] = field(default_factory=list)
    samples: dict[str, Any] = field(default_factory=dict)
    """The handles of samples, which are many, as parallel lists."""
    axes: list[dict[str, Any]] = field(default_factory=list)
    """The directions that a drag can be locked to."""
    plane: list[list[float]] = field(default_factory=list)
    """Directions that span the column space, which a drag can also be locked to."""
    highlights: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """By handle: what lights up when it is pointed at."""

    def stroke(self, pen: str, points: Array) -> None:
        """Set all that one pen draws. The pens are listed in assets/js/pens.js."""
        self.strokes[pen] = listed_points(points.reshape(-1, self.dimensions))

    def rod(self, start: Array, end: Array, colour: str, style: str = "arrow") -> None:
        """Styles are arrow, bar, thin, dashed, and ball, which marks `end`."""
        ends = [start.tolist(), end.tolist()]
        self.rods.append({"ends": ends, "colour": colour, "style": style})

    def label(self, text: str, at: Array, away_from: Array, colour: str, style: str = "") -> None:
        """The browser puts it beside `at`, on the side that faces away from `away_from`."""
        text = italic(text) if "symbol" in style else text
        place = {"at": at.tolist(), "from": away_from.tolist()}
        self.labels.append({"text": text, "colour": colour, "style": style, **place})
