"""The picture in which each column is one arrow."""

from collections.abc import Set
from itertools import pairwise
from typing import Any

import numpy as np

from hatspace.scenes.picture import Picture, listed_points
from hatspace.scenes.placement import Placement
from hatspace.scenes.plane import ruled_sheet
from hatspace.scenes.study import Study
from hatspace.wording import counted, listed, number, subscript
from solvers.arrays import Array

_MOST_ARROWS = 6
SEEN = 0.02
"""A shorter length is hidden by the dots at its ends."""
_AXIS_LENGTH = 1.0
_CORNER = 0.11
_LONGEST_WALK = 2.4
_STAIRS = np.tri(4, 3, -1)
"""From the origin to (1, 1, 1), along one axis at a time."""


def draw_sample_space(study: Study, placement: Placement, hidden: Set[str]) -> Picture:
    """`hidden` may hold y, axes, columns, plane, fit, residual, path and corner."""
    picture = Picture(3, "Sample space", _caption(study, placement))
    frame = placement.frame
    origin = -placement.centre
    y = placement.point(placement.y)
    tips = placement.point(placement.arrows[:_MOST_ARROWS])
    closest = placement.tip(study.problem.best.fitted)
    fitted = placement.tip(study.fit.fitted)
    plane = frame.plane @ placement.rotation
    picture.plane = plane.tolist()
    picture.origin = origin.tolist()
    _draw_axes(picture, study, placement, hidden)
    turn = None if {"fit", "path"} & hidden else _turn_of_the_path(study, placement)
    if "plane" not in hidden:
        covered = [closest, fitted]
        if turn is not None:
            # Past the sheet's edge, the path would seem to leave the plane.
            walk = turn - origin
            covered.append(origin + walk / max(float(np.linalg.norm(walk)) / _LONGEST_WALK, 1))
        if study.nested is not None:
            covered.append(placement.tip(study.nested.fitted))
        if study.region is not None:
            middle = frame.coordinates(study.problem.best.fitted)
            covered += list(placement.point(middle + study.region.circle[::8] @ frame.plane))
        rulers = tips if frame.drawn else origin + 0.25 * plane
        _draw_span(picture, plane, origin, rulers, covered)

    name = "y" if not frame.held.size else "y⊥"
    if "y" not in hidden:
        picture.rod(origin, y, "y")
        picture.label(name, y, origin, "y", "symbol")
        spoken = f"The tip of y, {study.plan.model.target}{_entries(study, study.problem.y)}"
        handle = _handle("y", y, "y", spoken, {"type": "drag_y"})
        picture.handles.append(handle | {"locked": study.why_target_locked})
    if "fit" not in hidden:
        _draw_fit(picture, study, placement, hidden, closest)
    if turn is not None:
        _draw_path(picture, frame.drawn, (origin, turn, fitted), y)
    if "columns" not in hidden:
        _draw_columns(picture, study, origin, tips)
    if study.guess is not None:
        guess = placement.tip(study.guess)
        picture.rod(guess, y, "guess", "dashed")
        if "fit" not in hidden:
            picture.rod(guess, closest, "guess", "thin")
        picture.rod(guess, guess, "guess", "ball")
        picture.label("guess", guess, y, "guess")
        spoken = f"Your guess, with squared error {number(study.guess_squares)}"
        handle = _handle("guess", guess, "guess", spoken, {"type": "drag_guess"})
        picture.handles.append({**handle, "lock": "plane"})
    picture.rod(origin, origin, "muted", "ball")
    if frame.axes_are_samples:
        _add_depth_guides(picture, placement)
    return picture


def draw_shadows(picture: Picture, study: Study, placement: Placement) -> None:
    """On each column, the foot of the perpendicular from y, which is also that from Py."""
    origin = -placement.centre
    y = placement.y
    closest = placement.tip(study.problem.best.fitted)
    for arrow in placement.arrows[:_MOST_ARROWS]:
        foot = placement.point(arrow * (arrow @ y) / (arrow @ arrow or 1.0))
        picture.rod(origin, foot, "column", "thin")
        picture.rod(closest, foot, "muted", "dashed")
        picture.rod(foot, foot, "muted", "ball")
        picture.label("shadow", foot, closest, "muted")


def _term_label(study: Study, term: int) -> str:
    name = study.labels[study.plan.names[term]]
    return f"x{subscript(term)}{'⊥' if study.frame.held.size else ''}: {name}"


def _handle(name: str, at: Array, colour: str, spoken: str, action: object) -> dict[str, object]:
    return {"name": name, "at": at.tolist(), "colour": colour, "spoken": spoken, "action": action}


def _entries(study: Study, vector: Array) -> str:
    if not study.frame.axes_are_samples:
        return ""
    return f", at {', '.join(number(value, 3) for value in vector.tolist())}"


def _draw_axes(picture: Picture, study: Study, placement: Placement, hidden: Set[str]) -> None:
    origin = -placement.centre
    shown = "axes" not in hidden
    if not placement.frame.axes_are_samples:
        names = ("across", "in depth", "up and down")
        for name, along in zip(names, np.eye(3), strict=True):
            picture.axes.append({"name": name, "along": along.tolist()})
        return
    directions = placement.rotation[: len(study.samples)]
    ends = origin + _AXIS_LENGTH * directions
    fitted = placement.tip(study.fit.fitted)
    y = placement.point(placement.y)
    lines = []
    for at, (sample, along, end) in enumerate(zip(study.samples, directions, ends, strict=True)):
        name = f"sample {study.scene.data.rows[sample]}"
        picture.axes.append({"name": f"along {name}", "along": along.tolist()})
        corner = (fitted + along * study.fit.residual[at] / placement.unit).tolist()
        lights: list[dict[str, Any]] = [
            {"ends": [origin.tolist(), end.tolist()], "colour": "y"},
            {"ends": [fitted.tolist(), corner], "colour": "residual"},
            {"ends": [corner, y.tolist()], "colour": "residual", "guide": True},
        ]
        picture.highlights[f"sample-{sample}"] = lights[:1] if "fit" in hidden else lights
        lines += [origin, end]
        if shown:
            picture.label(name, end, origin, "muted", "axis")
    if shown:
        picture.stroke("axis", np.array(lines))


def _add_depth_guides(picture: Picture, placement: Placement) -> None:
    """Pointing at a tip shows the way to it along the three axes, which places it in depth."""
    for handle in picture.handles:
        steps = _STAIRS * placement.coordinates(np.array(handle["at"]))
        way = {"ends": placement.point(steps).tolist(), "colour": handle["colour"], "guide": True}
        picture.highlights[handle["name"]] = [way]


def _draw_span(
    picture: Picture, plane: Array, origin: Array, tips: Array, fits: list[Array]
) -> None:
    if len(plane) == 2:
        corners, lines = ruled_sheet(plane, origin, tips[:2], np.vstack([tips, *fits, origin]))
        picture.sheet = listed_points(corners)
        picture.stroke("ruling", lines)
        front = corners[np.argmax(corners @ [0.6, -1.0, -1.0])]
        picture.label("column space", front, 2 * front - corners.mean(axis=0), "column", "axis")
    elif len(plane) == 1:
        middle = origin - (origin @ plane[0]) * plane[0]
        picture.rod(middle - 1.35 * plane[0], middle + 1.35 * plane[0], "plane", "thin")


def _draw_columns(picture: Picture, study: Study, origin: Array, tips: Array) -> None:
    drawn = study.frame.drawn[: len(tips)]
    for at, (term, tip) in enumerate(zip(drawn, tips, strict=True)):
        picture.rod(origin, tip, "column")
        picture.label(_term_label(study, term), tip, origin, "column")
        entries = _entries(study, study.frame.arrows[at, : len(study.samples)])
        spoken = f"The tip of the column {study.plan.names[term]}{entries}"
        handle = _handle(
            f"column-{term}", tip, "column", spoken, {"type": "drag_column", "term": term}
        )
        handle["locked"] = study.why_locked(term)
        handle["snaps"] = [
            {"onto": other, "ends": [origin.tolist(), end.tolist()]}
            for other, end in zip(drawn, tips, strict=True)
            if other != term
        ] or [{"onto": term, "ends": [origin.tolist()] * 2}]
        picture.handles.append(handle)


def _draw_fit(
    picture: Picture, study: Study, placement: Placement, hidden: Set[str], closest: Array
) -> None:
    fit = study.fit
    frame = placement.frame
    origin = -placement.centre
    y = placement.point(placement.y)
    fitted = placement.tip(fit.fitted)
    name = ("Py" if fit.converged else "Xθ") + ("⊥" if frame.held.size else "")
    if study.scene.view.twice and fit.converged:
        again = placement.tip(fit.project(fit.fitted))
        if np.linalg.norm(again - fitted) < SEEN / 4:
            name += f" = P({name})"
        else:
            picture.rod(fitted, again, "fit", "dashed")
            picture.rod(again, again, "fit", "ball")
            picture.label(f"P({name})", again, y, "fit", "symbol")
    picture.fitted = fitted.tolist()
    picture.rod(origin, fitted, "fit")
    picture.label(name, fitted, (origin + y) / 2, "fit", "symbol")
    if np.linalg.norm(fitted - closest) > SEEN:
        picture.rod(closest, y, "muted", "dashed")
        picture.rod(closest, closest, "muted", "ball")
        picture.label("closest point", closest, origin, "muted", "axis")

    drop = float(np.linalg.norm(y - fitted))
    if "residual" not in hidden and drop > SEEN:
        picture.rod(fitted, y, "residual", "bar")
        picture.label("e", (fitted + y) / 2, (origin + y) / 2, "residual", "symbol")
        if "corner" not in hidden and study.checks.holds("orthogonal") and len(frame.plane):
            back = origin - fitted
            if np.linalg.norm(back) < SEEN:
                back = frame.plane[0] @ placement.rotation
            draw_corner(picture, fitted, y, fitted + back)


def draw_corner(picture: Picture, corner: Array, one: Array, other: Array) -> None:
    """The mark of a right angle, between the ways to two points."""
    lengths = [float(np.linalg.norm(end - corner)) for end in (one, other)]
    if not all(lengths):
        return
    size = min(_CORNER, 0.6 * lengths[0])
    up = size * (one - corner) / lengths[0]
    back = size * (other - corner) / lengths[1]
    picture.rod(corner + up, corner + up + back, "residual", "thin")
    picture.rod(corner + back, corner + up + back, "residual", "thin")


def _turn_of_the_path(study: Study, placement: Placement) -> Array | None:
    """Where the walk to Py changes from one column to the other, if the data settle that."""
    fit = study.fit
    frame = placement.frame
    if len(frame.drawn) != 2 or not fit.determined[frame.drawn].all():
        return None
    return placement.point(fit.coefficients[frame.drawn[0]] * frame.arrows[0])


def _draw_path(picture: Picture, terms: list[int], stops: tuple[Array, ...], y: Array) -> None:
    for term, (start, end), share in zip(terms, pairwise(stops), (0.85, 0.5), strict=True):
        picture.rod(start, end, "column", "dashed")
        if 0.3 < np.linalg.norm(end - start) < 4:
            text = f"θ{subscript(term)}x{subscript(term)}"
            picture.label(text, start + share * (end - start), y, "column", "symbol small")


def _caption(study: Study, placement: Placement) -> str:
    model = study.plan.model
    caption = _what_is_drawn(study, placement)
    if model.absorbed:
        caption += f" The effects of {listed(model.absorbed, 3)} are taken out first."
    if model.weights:
        caption += (
            f" Each sample is scaled by the root of its weight, {study.labels[model.weights]}."
        )
    return caption


def _what_is_drawn(study: Study, placement: Placement) -> str:
    frame = placement.frame
    design = study.problem.design
    if not frame.drawn:
        caption = (
            f"Three of {design.samples:,} dimensions, chosen to hold the triangle, so its lengths "
            "and angles are true."
        )
        return f"{caption} ⊥ is what is left once centred." if frame.held.size else caption
    if frame.axes_are_samples:
        caption = "Each axis is one sample, so a whole column is one arrow."
    else:
        caption = (
            f"The axes are the three directions that these arrows span in {design.samples:,} "
            "dimensions, so angles are true."
        )
    if frame.held.size:
        held = [name for at, name in enumerate(study.plan.names) if at not in frame.drawn]
        names = (
            listed(map(study.labels.get, held))
            if len(held) < 3
            else counted(len(held), "other term")
        )
        caption += f" ⊥ is what is left with {names} held fixed."
    if (placement.stretch != 1).any():
        caption += " Columns are not drawn to y’s scale."
    return caption
