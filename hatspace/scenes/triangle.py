"""Two models compared in sample space: y, Py and P₁y, and the sides between them."""

from itertools import pairwise

import numpy as np

from geometry.nested import Nested
from hatspace.scenes.picture import Picture
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import SEEN, draw_corner
from hatspace.scenes.study import Study
from hatspace.wording import counted, number
from solvers.arrays import Array

_ARC = 0.24


def sides_of(nested: Nested) -> dict[str, tuple[float, int]]:
    """By name, each side's sum of squares and its dimensions."""
    problem = nested.problem
    residual = 0.0 if problem.fits_exactly else problem.least_squares
    return {
        "tested": (nested.extra_squares, nested.df),
        "residual": (residual, problem.residual_df),
        "total": (nested.extra_squares + residual, nested.df + problem.residual_df),
    }


def draw_triangle(picture: Picture, study: Study, nested: Nested) -> None:
    """Add the three sides with their sums of squares, and for one tested term the angle φ."""
    placement = place(study)
    origin = -placement.centre
    y = placement.point(placement.y)
    full = placement.tip(study.problem.best.fitted)
    small = placement.tip(nested.fitted)
    middle = (y + full + small) / 3
    mark = "⊥" if study.frame.held.size else ""
    picture.fitted = full.tolist()
    if np.linalg.norm(small - origin) > SEEN:
        picture.rod(origin, small, "guess", "thin")
        picture.rod(small, y, "guess", "dashed")
    picture.rod(small, full, "fit", "bar")
    picture.rod(full, y, "residual", "bar")
    for name, point, colour in (("Py", full, "fit"), ("P₁y", small, "guess")):
        picture.rod(point, point, colour, "ball")
        picture.label(name + mark, point, middle, colour, "symbol")
    if min(np.linalg.norm(full - small), np.linalg.norm(y - full)) > SEEN:
        draw_corner(picture, full, y, small)

    if nested.df > 1 and np.linalg.norm(small - origin) <= SEEN:
        _keep_y_in_plane(picture, np.array([full - small, y - full]))

    ends = {"tested": (small, full), "residual": (full, y), "total": (small, y)}
    colours = {"tested": "fit", "residual": "residual", "total": "guess"}
    for name, (squares, df) in sides_of(nested).items():
        start, end = ends[name]
        text = f"{number(squares)}\n{counted(df, 'dimension')}"
        picture.label(text, (start + end) / 2, middle, colours[name], "side")
        light = {"ends": [start.tolist(), end.tolist()], "colour": colours[name]}
        picture.highlights[f"side-{name}"] = [light]
    if nested.angle is not None:
        along = study.frame.coordinates(nested.tested[:, 0]) @ placement.rotation
        _draw_angle(picture, small, along / np.linalg.norm(along), y - full, nested.angle)


def _keep_y_in_plane(picture: Picture, legs: Array) -> None:
    """Depth is a second tested direction here, so a free drag could never close the triangle."""
    lengths = np.linalg.norm(legs, axis=1, keepdims=True)
    for handle in picture.handles:
        if handle["name"] == "y" and lengths.min() > 0:
            handle["within"] = (legs / lengths).tolist()


def _draw_angle(picture: Picture, corner: Array, along: Array, up: Array, degrees: float) -> None:
    """From the tested term's own direction, so that it is obtuse when t is negative."""
    up = up / np.linalg.norm(up)
    turns = np.radians(np.linspace(0, degrees, 9))[:, None]
    arc = corner + _ARC * (np.cos(turns) * along + np.sin(turns) * up)
    for start, end in pairwise(arc):
        picture.rod(start, end, "muted", "thin")
    if degrees > 90:
        picture.rod(corner, corner + 1.5 * _ARC * along, "muted", "dashed")
    picture.label("φ", arc[4], corner, "muted", "symbol")
