"""What a lesson's step can add to the pictures, for two columns."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from hatspace.scenes.axes import clipped, draw_axes
from hatspace.scenes.picture import Picture
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_corner
from hatspace.scenes.study import Study
from hatspace.wording import subscript
from solvers.arrays import Array

Overlay = Literal["", "q1", "split", "q2", "along q", "left null", "component"]


def gram_schmidt(columns: Array) -> tuple[Array, Array]:
    """Q and R, with R's diagonal not negative, as Gram–Schmidt leaves it."""
    q, r = np.linalg.qr(columns)
    signs = np.where(np.diag(r) < 0, -1.0, 1.0)
    return q * signs, r * signs[:, None]


def draw_overlay(picture: Picture, study: Study, overlay: Overlay) -> None:
    if overlay == "left null":
        _draw_left_null_space(picture, study)
    elif overlay == "component":
        _draw_kept_component(picture, study)
    elif overlay and len(study.frame.plane) == len(study.frame.drawn) == 2:
        _draw_gram_schmidt(picture, study, overlay)


def _draw_kept_component(picture: Picture, study: Study) -> None:
    """The line that principal components project onto, when they keep one of two."""
    method = study.scene.method
    placement = place(study)
    features = len(study.plan.terms) - study.problem.has_intercept
    if method.name != "pcr" or features != 2 or method.components not in (None, 1):
        return
    origin = -placement.centre
    along = placement.tip(study.fit.fitted) - origin
    along /= np.linalg.norm(along) or 1.0
    picture.rod(origin - 0.3 * along, origin + 2.2 * along, "guess", "thin")
    picture.label("first component", origin + 2.2 * along, origin, "guess")


def _draw_gram_schmidt(picture: Picture, study: Study, stage: Overlay) -> None:
    placement = place(study)
    at: Callable[[Array], Array] = placement.point
    origin = at(np.zeros(3))
    q = gram_schmidt(study.frame.arrows.T)[0].T
    for index, unit in enumerate(q[: 1 if stage in ("q1", "split") else 2]):
        # A hair above the plane, or the column that it lies along would hide it.
        lift = 0.012 * np.array([0, -0.9, 0.4])
        picture.rod(origin + lift, at(unit) + lift, "guess")
        away = at(unit + q[1 - index])
        picture.label(f"q{subscript(index + 1)}", at(unit), away, "guess", "symbol")
    if stage == "split":
        second = placement.arrows[1]
        foot = at(q[0] * (q[0] @ second))
        picture.rod(foot, at(second), "residual", "bar")
        picture.label("what is left", (foot + at(second)) / 2, origin, "residual")
        draw_corner(picture, foot, at(second), foot + at(q[0]) - origin)
    elif stage == "q2":
        draw_corner(picture, origin, at(q[1]), at(q[0]))
    elif stage == "along q":
        turn = at(q[0] * (q[0] @ placement.y))
        closest = at(q.T @ (q @ placement.y))
        picture.rod(origin, turn, "guess", "dashed")
        picture.rod(turn, closest, "guess", "dashed")
        draw_corner(picture, turn, closest, origin)


def _draw_left_null_space(picture: Picture, study: Study) -> None:
    """With three samples, all that is square to the columns."""
    placement = place(study)
    plane = study.frame.plane @ placement.rotation
    if not study.frame.axes_are_samples or len(plane) not in (1, 2):
        return
    origin = -placement.centre
    null = np.linalg.svd(plane)[2][len(plane) :]
    null[-1] *= np.copysign(1.0, null[-1, 2])
    if len(null) == 1:
        picture.rod(origin - 0.4 * null[0], origin + 0.75 * null[0], "residual", "thin")
        top = origin + 0.75 * null[0]
    else:
        steps = np.linspace(-0.6, 0.6, 7)[:, None, None]
        ends = np.array([[-0.6], [0.6]])
        grid = np.concatenate([steps * a + ends * b for a, b in (null, null[::-1])]) + origin
        picture.stroke("null ruling", grid)
        top = grid.reshape(-1, 3)[np.argmax(grid[:, :, 2])]
    picture.label("left null space", top, origin, "residual")


def draw_solutions(study: Study, with_shortest: bool) -> Picture:
    """All the pairs of coefficients that fit best, beside the row space and the null space."""
    rank = len(study.frame.plane)
    shortest = np.linalg.pinv(study.frame.arrows.T, 1e-12) @ study.frame.coordinates(
        study.problem.y
    )
    half_width = 1.9 * (float(np.linalg.norm(shortest)) or 1.0)
    best = shortest / half_width
    zero = np.zeros(2)
    picture = Picture(2, "The coefficients", "Each point is one choice of θ.", square=True)
    names = [f"θ of {study.labels[study.plan.names[term]]}" for term in study.frame.drawn]
    draw_axes(picture, names, half_width * np.array([[-1.0, 1], [-1, 1]]), np.ones(2), "column")
    picture.stroke("dot", zero)
    if rank == 1:
        row, null = np.linalg.svd(study.frame.arrows.T)[2]
        row *= np.copysign(1.0, row @ best)
        for pen, colour, name, through, along in (
            ("row", "column", "row space", zero, -row),
            ("stem", "residual", "null space", zero, null),
            ("fit", "fit", "best fits", best, -null),
        ):
            picture.stroke(pen, clipped(np.array([[through - 3 * along, through + 3 * along]])))
            spot = through + 0.6 * along
            picture.label(name, spot, spot - along[::-1] * [-1, 1], colour)
    if rank == 2 or with_shortest:
        picture.stroke("best", best)
        picture.label("the best fit" if rank == 2 else "shortest", best, zero, "fit")
    return picture
