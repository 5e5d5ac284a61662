"""The confidence region, as a circle in sample space and as an ellipse in the coefficients."""

import math

import numpy as np

from geometry.inference import CONFIDENCE
from geometry.region import Region
from hatspace.scenes.axes import clipped, draw_axes, segments_of
from hatspace.scenes.picture import Picture
from hatspace.scenes.placement import place
from hatspace.scenes.study import Study
from solvers.arrays import Array, column_lengths

_ROOM = 2.4
"""At right angles the ellipse is a circle, and the box is this many radii from its middle."""
_BAR = -0.94
_CAPTION = (
    f"The ellipse is the circle, read in the two coefficients. The bars are their own "
    f"{CONFIDENCE:.0%} intervals."
)


def draw_circle(picture: Picture, study: Study, region: Region) -> None:
    """Add the confidence circle around Py, and any refits, to the picture of sample space."""
    placement = place(study)
    centre = study.frame.coordinates(study.problem.best.fitted)

    def placed(points: Array) -> Array:
        return placement.point(centre + points @ study.frame.plane)

    circle = placed(region.circle)
    picture.stroke("region", segments_of(circle))
    nearest = circle[np.argmin(circle[:, 1])]
    picture.label(f"{CONFIDENCE:.0%} region", nearest, placement.point(centre), "fit", "axis")
    for pen, points in _rain(study, region).items():
        picture.stroke(pen, placed(points))


def draw_ellipse(study: Study, region: Region) -> Picture:
    """The circle's points as pairs of coefficients, with each coefficient's own interval."""
    ellipse = region.as_coefficients(region.circle)
    middle = region.estimates
    # The scale changes only by doubling, so that closing the angle is seen to stretch the ellipse.
    half = _ROOM * region.radius / column_lengths(region.columns.T)
    half *= 2.0 ** max(math.ceil(math.log2((np.abs(ellipse - middle) / half).max() / 0.95)), 0)

    def placed(coefficients: Array) -> Array:
        return (coefficients - middle) / half

    picture = Picture(2, "The coefficients", _CAPTION, square=True)
    names = [f"θ of {study.labels[study.plan.names[term]]}" for term in study.frame.drawn]
    draw_axes(picture, names, np.column_stack([middle - half, middle + half]), np.ones(2), "column")
    across, up = zero = placed(np.zeros(2))
    picture.stroke("zero", clipped(np.array([[[across, -1], [across, 1]], [[-1, up], [1, up]]])))
    wide, high = region.margins / half
    picture.stroke("interval", np.array([[-wide, _BAR], [wide, _BAR], [_BAR, -high], [_BAR, high]]))
    picture.stroke("region", segments_of(placed(ellipse)))
    for pen, points in _rain(study, region).items():
        refits = placed(region.as_coefficients(points))
        picture.stroke(pen, refits[np.abs(refits).max(axis=1) <= 1])
    picture.stroke("best", np.zeros(2))
    if np.abs(zero).max() <= 1:
        picture.stroke("dot", zero)
        picture.label("both zero", zero, np.zeros(2), "y")
    return picture


def refits_inside(study: Study, region: Region) -> int:
    return len(_rain(study, region).get("inside", ()))


def _rain(study: Study, region: Region) -> dict[str, Array]:
    if not study.scene.view.refits:
        return {}
    points = region.refits(study.scene.view.refits)
    inside = np.hypot(*points.T) <= region.radius
    return {"inside": points[inside], "outside": points[~inside]}
