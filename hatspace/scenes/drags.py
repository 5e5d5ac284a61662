"""Actions that turn a point in a picture into new data. Each starts from the scene at the grab."""

import math
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.edits import Edit
from hatspace.models.summary import plan_terms
from hatspace.scenes.data_space import DataView
from hatspace.scenes.placement import Placement, place
from hatspace.scenes.scene import Framing, Scene
from hatspace.scenes.study import Study
from solvers.arrays import Array, column_lengths, nonzero

Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Spot = tuple[Coordinate, Coordinate, Coordinate]
Share = Annotated[float, Field(ge=-10, le=10)]

_FINEST = 1e-3
"""Dragged values are rounded to this part of the picture, which is well under a pixel."""


def drag_y(study: Study, to: Spot) -> Scene:
    placement = place(study)
    y = placement.coordinates(np.array(to))
    scene = _moved(study, study.plan.model.target, y - placement.y, placement.unit)
    return _framed(scene, study, placement, "space", placement.anchors(y=y))


def drag_column(
    study: Study, term: int, to: Spot | None = None, onto: int | None = None, share: Share = 1.0
) -> Scene:
    """To a point, or exactly onto a share of another column's arrow."""
    placement, drawn = place(study), study.frame.drawn
    if term not in drawn or (onto not in drawn and to is None):
        raise InputError("That column is not in the picture.")
    if onto in drawn:
        tip = round(share, 2) * placement.arrows[drawn.index(onto)]
        return _with_tip(study, placement, drawn.index(term), tip, exactly=True)
    return _with_tip(study, placement, drawn.index(term), placement.coordinates(np.array(to)))


def set_gap(study: Study, value: Annotated[float, Field(ge=-10, le=2)]) -> Scene:
    """Swing one column until it is 10^value degrees from the other: finer than any pointer."""
    placement, frame = place(study), study.frame
    if len(frame.drawn) < 2 or not column_lengths(frame.arrows[:2].T).all():
        raise InputError("That takes two columns that are not zero.")
    moving = 0 if study.why_locked(frame.drawn[1]) else 1
    tip, fixed = placement.arrows[moving], placement.arrows[1 - moving]
    along, across = _towards(fixed, tip)
    angle = math.radians(10**value)
    tip = np.linalg.norm(tip) * (math.cos(angle) * along + math.sin(angle) * across)
    return _with_tip(study, placement, moving, tip, exactly=True)


def drag_guess(study: Study, to: Spot) -> Scene:
    placement = place(study)
    return with_guess_at(study, placement, placement.coordinates(np.array(to)))


def with_guess_at(study: Study, placement: Placement, coordinates: Array) -> Scene:
    """The nearest point of the column space to these coordinates."""
    weights = np.linalg.lstsq(placement.arrows.T, coordinates, rcond=1e-12)[0] * placement.stretch
    return study.scene.with_view(guess=tuple(weights.tolist()))


def drag_sample(study: Study, sample: int, to: tuple[Coordinate, ...]) -> Scene:
    view, placement = DataView(study), place(study)
    if sample not in study.samples or len(to) != len(view.ranges):
        raise InputError("That sample is not in the picture.")
    at, target = study.samples.tolist().index(sample), study.plan.model.target
    values, sizes = view.to_values(np.array(to)), np.diff(view.ranges)[:, 0] / 2
    moves = np.abs(values - view.points[at]) > 1e-4 * sizes
    scene = _framed(study.scene, study, placement, "data", placement.anchors(), view)
    for term, value, size, moved in zip(view.features, values, sizes, moves, strict=False):
        if moved and term.is_number and term.column in scene.data.columns:
            scene = _with_cells(scene, term.column, [sample], _rounded(value, size))
    if not view.is_partial:
        return (
            _with_cells(scene, target, [sample], _rounded(values[-1], sizes[-1]))
            if moves[-1]
            else scene
        )

    # The held terms' share changes with y too, so solve for the y that lands under the pointer.
    trial = DataView(study.of(scene))
    nudge = np.eye(1, len(study.problem.y), at)[0]
    slope = 1 - trial.held_effect(trial.study.fit.solve(nudge))[at]
    slope = math.copysign(max(abs(slope), 0.05), slope)
    y = trial.study.problem.y[at] + (values[-1] - trial.points[at, -1]) / slope
    return _with_cells(scene, target, [sample], _rounded(y, sizes[-1]))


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
    arrows, stretch = placement.arrows, placement.stretch[at]
    change, arrows[at] = (tip - arrows[at]) / stretch, tip
    size = None if exactly else placement.unit / stretch
    scene = _moved(study, str(study.plan.terms[term].column), change, size)
    return _framed(scene, study, placement, "space", placement.anchors(arrows))


def _moved(study: Study, column: str, coordinates: Array, size: float | None) -> Scene:
    """With a vector of the frame added to a column, in every row."""
    change, drawn = study.frame.axes @ coordinates, len(study.samples)
    values = study.drawn_rows.numbers(column) + change[:drawn]
    if size and study.frame.axes_are_samples:
        values = _rounded(values, size)
    scene = _with_cells(study.scene, column, study.samples.tolist(), values)
    if (rest := scene.data.rest) is None:
        return scene
    if len(rest.edits) >= limits.SCENE_EDITS:
        raise InputError(
            f"A large table takes {limits.SCENE_EDITS} drags of a tip. "
            "Reset, or save the scene and open it again."
        )
    # On the stored rows the frame is a mix of the model's own columns, so record that mix.
    problem, plan = study.problem, study.plan
    known = dict(zip(plan.terms, problem.design.working().T, strict=True))
    known[plan.target] = problem.y - plan.target.lead * problem.ones
    terms = plan_terms(plan)
    stored = np.column_stack([known.get(term, problem.ones) for term in terms])[drawn:]
    lengths = nonzero(column_lengths(stored))
    weights = np.linalg.lstsq(stored / lengths, change[drawn:], rcond=1e-14)[0] / lengths
    edit = Edit(column, terms, tuple(weights.tolist()))
    return scene.with_data(rest=replace(rest, edits=(*rest.edits, edit)))


def _with_cells(scene: Scene, column: str, places: list[int], values: Any) -> Scene:
    cells = list(scene.data.columns[column])
    for row, value in zip(places, np.ravel(values).tolist(), strict=True):
        cells[row] = value + 0.0
    return scene.with_data(columns={**scene.data.columns, column: cells})


def _rounded(values: Any, size: float) -> Any:
    decimals = -math.floor(math.log10(_FINEST * size))
    return [round(value, decimals) for value in np.ravel(values).tolist()]


def _framed(
    scene: Scene,
    study: Study,
    placement: Placement,
    dragged: Literal["space", "data"],
    anchors: Array,
    view: DataView | None = None,
) -> Scene:
    def nested(values: Array) -> Any:
        return tuple(map(tuple, values.tolist()))

    centre: Any = tuple(placement.centre.tolist())
    stretch, ranges = tuple(placement.stretch.tolist()), nested((view or DataView(study)).ranges)
    framing = Framing(dragged, nested(anchors), placement.unit, centre, stretch, ranges)
    return scene.with_view(framing=framing)
