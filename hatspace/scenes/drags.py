"""Actions that turn a point in a picture into new data. Each starts from the scene at the grab."""

import math
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from hatspace.errors import InputError
from hatspace.models.terms import INTERCEPT
from hatspace.scenes.columns import add_to_column, rounded, set_to_multiple, with_cells
from hatspace.scenes.data_space import DataView, kept_view
from hatspace.scenes.placement import Placement, place
from hatspace.scenes.scene import Framing, Scene
from hatspace.scenes.study import Study
from solvers.arrays import Array, column_lengths

Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Spot = tuple[Coordinate, Coordinate, Coordinate]
Share = Annotated[float, Field(ge=-10, le=10)]

_FINEST = 1e-3
"""Dragged values are rounded to this part of the picture, which is well under a pixel."""
_DUST = 1e-9
"""A tip this close to the origin, as a part of the picture, is there but for rounding."""


def drag_y(study: Study, to: Spot) -> Scene:
    """Move y's tip to a point of the picture. With over three samples, every row changes."""
    if reason := study.why_target_locked:
        raise InputError(reason)
    placement = place(study)
    y = placement.coordinates(np.array(to))
    target = study.plan.model.target
    if np.linalg.norm(y) <= _DUST * placement.unit:
        scene = set_to_multiple(study, target, 0.0, INTERCEPT)
    else:
        scene = add_to_column(study, target, y - placement.y, _FINEST * placement.unit)
    return _framed(scene, study, placement, "space", placement.anchors(y=y))


def drag_column(
    study: Study, term: int, to: Spot | None = None, onto: int | None = None, share: Share = 1.0
) -> Scene:
    """To a point, or exactly onto a share of another column's arrow."""
    placement = place(study)
    drawn = study.frame.drawn
    if term not in drawn or (onto not in drawn and to is None):
        raise InputError("That column is not in the picture.")
    if reason := study.why_locked(term):
        raise InputError(reason)
    at = drawn.index(term)
    if onto in drawn:
        return _snapped(study, placement, at, drawn.index(onto), round(share, 2))
    tip = placement.coordinates(np.array(to))
    if np.linalg.norm(tip) <= _DUST * placement.unit:
        return _snapped(study, placement, at, at, 0.0)
    return _with_tip(study, placement, at, tip)


def set_gap(study: Study, value: Annotated[float, Field(ge=-10, le=2)]) -> Scene:
    """Swing one column until it is 10^value degrees from the other: finer than any pointer."""
    placement = place(study)
    frame = study.frame
    if len(frame.drawn) < 2 or not column_lengths(frame.arrows[:2].T).all():
        raise InputError("That takes two columns that are not zero.")
    angle = math.radians(10**value)
    if study.inference == "region" and not any(map(study.why_locked, frame.drawn)):
        # Both swing about the line between them. If one stayed put, the other's t would too.
        arrows = placement.arrows / column_lengths(placement.arrows.T)[:, None]
        study = study.of(_swung(study, 0, arrows[0] + arrows[1], angle / 2))
    moving = 0 if study.why_locked(frame.drawn[1]) else 1
    return _swung(study, moving, place(study).arrows[1 - moving], angle)


def _swung(study: Study, at: int, fixed: Array, angle: float) -> Scene:
    """With one drawn column at this angle from a direction, on its own side and at its length."""
    tip = place(study).arrows[at]
    along, across = _towards(fixed, tip)
    tip = np.linalg.norm(tip) * (math.cos(angle) * along + math.sin(angle) * across)
    return _with_tip(study, place(study), at, tip, exactly=True)


def drag_guess(study: Study, to: Spot) -> Scene:
    placement = place(study)
    return with_guess_at(study, placement, placement.coordinates(np.array(to)))


def with_guess_at(study: Study, placement: Placement, coordinates: Array) -> Scene:
    """The nearest point of the column space to these coordinates."""
    weights = np.linalg.lstsq(placement.arrows.T, coordinates, rcond=1e-12)[0] * placement.stretch
    return study.scene.with_view(guess=tuple(weights.tolist()))


def drag_sample(study: Study, sample: int, to: tuple[Coordinate, ...]) -> Scene:
    """Move one sample to a point of data space. Dummies and computed columns stay put."""
    view = kept_view(study)
    placement = place(study)
    if sample not in study.samples or len(to) != len(view.ranges):
        raise InputError("That sample is not in the picture.")
    if reason := study.why_target_locked:
        raise InputError(reason)
    at = study.samples.tolist().index(sample)
    target = study.plan.model.target
    values = view.to_values(np.array(to))
    sizes = np.diff(view.ranges)[:, 0] / 2
    moves = np.abs(values - view.points[at]) > 1e-4 * sizes
    scene = _framed(study.scene, study, placement, "data", placement.anchors())
    for term, value, size, moved in zip(view.features, values, sizes, moves, strict=False):
        if moved and term.is_column and term.column in scene.data.columns:
            scene = with_cells(scene, term.column, [sample], rounded(value, _FINEST * size))
    if not view.is_partial:
        return (
            with_cells(scene, target, [sample], rounded(values[-1], _FINEST * sizes[-1]))
            if moves[-1]
            else scene
        )

    # The held terms' share changes with y too, so solve for the y that lands under the pointer.
    trial = DataView(study.of(scene))
    if len(trial.study.samples) != len(study.samples):
        raise InputError("A sample cannot be dragged to a weight of 0.")
    nudge = np.eye(1, len(study.problem.y), at)[0]
    slope = 1 - trial.held_effect(trial.study.fit.solve(nudge * trial.study.problem.ones))[at]
    slope = math.copysign(max(abs(slope), 0.05), slope)
    y = trial.responses[at] + (values[-1] - trial.points[at, -1]) / slope
    return with_cells(scene, target, [sample], rounded(y, _FINEST * sizes[-1]))


def _towards(fixed: Array, tip: Array) -> tuple[Array, Array]:
    """Unit vectors along `fixed`, and across it on the side of `tip`."""
    turn, sides = np.linalg.qr(np.column_stack([fixed, tip]))
    along, across = (turn * np.where(np.diag(sides) < 0, -1.0, 1.0)).T
    return along, across


def _with_tip(
    study: Study, placement: Placement, at: int, tip: Array, exactly: bool = False
) -> Scene:
    term = study.frame.drawn[at]
    if reason := study.why_locked(term):
        raise InputError(reason)
    arrows = placement.arrows
    stretch = placement.stretch[at]
    change = (tip - arrows[at]) / stretch
    arrows[at] = tip
    step = None if exactly else _FINEST * placement.unit / stretch
    scene = add_to_column(study, str(study.plan.terms[term].column), change, step)
    return _framed(scene, study, placement, "space", placement.anchors(arrows))


def _snapped(study: Study, placement: Placement, at: int, onto: int, share: float) -> Scene:
    """With one drawn column made an exact multiple of another."""
    moved, fixed = (study.plan.terms[study.frame.drawn[place]] for place in (at, onto))
    multiple = share * float(placement.stretch[onto] / placement.stretch[at])
    scene = set_to_multiple(study, str(moved.column), multiple, fixed)
    arrows = placement.arrows
    arrows[at] = share * arrows[onto]
    scene = _framed(scene, study, placement, "space", placement.anchors(arrows))
    if scene.view.framing and study.frame.held.size:
        # The column's part along the held terms has changed too, so its old scale is of no use.
        return scene.with_view(framing=replace(scene.view.framing, ranges=()))
    return scene


def _framed(
    scene: Scene,
    study: Study,
    placement: Placement,
    dragged: Literal["space", "data"],
    anchors: Array,
) -> Scene:
    def nested(values: Array) -> Any:
        return tuple(map(tuple, values.tolist()))

    centre: Any = tuple(placement.centre.tolist())
    stretch = tuple(placement.stretch.tolist())
    ranges = nested(kept_view(study).ranges)
    framing = Framing(dragged, nested(anchors), placement.unit, centre, stretch, ranges)
    return scene.with_view(framing=framing)
