"""The picture in which each choice of two coefficients is one point, and descent is a walk."""

import numpy as np

from geometry.descent import descend
from hatspace.scenes.axes import clipped, draw_axes, segments_of
from hatspace.scenes.picture import Picture
from hatspace.scenes.study import Study
from solvers.arrays import Array

_CAPTION = "Each ring joins coefficients of equal squared error."


def draw_valley(study: Study) -> Picture:
    method = study.scene.method
    walk = descend(study.problem, study.pair, method.rate, method.standardise, method.steps)
    middle = 0.7 * walk.best
    half_width = 1.4 * walk.half_width

    def segments(points: Array) -> Array:
        return clipped(segments_of((points - middle) / half_width))

    picture = Picture(2, "The valley", _CAPTION, square=True)
    names = [f"θ of {study.labels[study.plan.names[term]]}" for term in study.pair]
    ranges = middle[:, None] + half_width * np.array([-1.0, 1.0])
    draw_axes(picture, names, ranges, np.ones(2), top_colour="column")
    picture.stroke("fit ruling", np.concatenate([segments(ring) for ring in walk.contours()]))
    picture.stroke("trail", segments(walk.path))
    stops = (walk.path - middle) / half_width
    picture.stroke("step", stops[np.abs(stops).max(axis=1) <= 1])
    best = (walk.best - middle) / half_width
    picture.stroke("best", best)
    picture.label("least", best, best + np.array([-1.0, 1.0]), "fit")
    return picture
