"""Changes to one column in every row: the scene's own cells, and any stored rows."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.edits import Edit
from hatspace.models.summary import plan_terms
from hatspace.models.terms import INTERCEPT, Term, encode
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study
from solvers.arrays import Array


def add_to_column(study: Study, column: str, coordinates: Array, step: float | None) -> Scene:
    """Add a vector of the 3D frame. With three samples or fewer, round the result to `step`."""
    _refuse_labels(study.scene, column)
    change = study.frame.axes @ coordinates
    drawn = len(study.samples)
    values = study.drawn_rows.numbers(column) + change[:drawn] / study.roots
    if step and study.frame.axes_are_samples:
        values = rounded(values, step)
    scene = with_cells(study.scene, column, study.samples.tolist(), values)
    if scene.data.rest is None:
        return scene
    # On the stored rows the frame is a mix of the model's own columns, so record that mix.
    weights = study.stored_axes @ coordinates
    return _with_edit(study, scene, Edit(column, plan_terms(study.plan), tuple(weights.tolist())))


def set_to_multiple(study: Study, column: str, multiple: float, term: Term) -> Scene:
    """Overwrite the column with a multiple of a term, in that term's own units."""
    own_units = term.unshifted
    values = multiple * encode(study.drawn_rows, [own_units])
    scene = with_cells(study.scene, column, study.samples.tolist(), values)
    if scene.data.rest is None:
        return scene
    # The shifted term is in the stored rows' summary already, so using it saves a pass.
    source = term if term.power == 1 else own_units
    weights = (multiple, multiple * source.shift)
    return _with_edit(study, scene, Edit(column, (source, INTERCEPT), weights, replaces=True))


def with_cells(scene: Scene, column: str, places: list[int], values: Any) -> Scene:
    """`places` index the scene's own rows from 0, and `values` has one number for each."""
    _refuse_labels(scene, column)
    cells = list(scene.data.columns[column])
    for row, value in zip(places, np.ravel(values).tolist(), strict=True):
        cells[row] = value + 0.0  # Not −0.
    return scene.with_data(columns={**scene.data.columns, column: cells})


def rounded(values: Any, step: float) -> Any:
    """To the power of ten at or below `step`."""
    decimals = -math.floor(math.log10(step))
    return [round(value, decimals) for value in np.ravel(values).tolist()]


def _refuse_labels(scene: Scene, column: str) -> None:
    if str in set(map(type, scene.data.columns[column])):
        raise InputError(f"{column!r} holds labels, so it cannot be dragged. Type under Samples.")


def _with_edit(study: Study, scene: Scene, edit: Edit) -> Scene:
    rest = scene.data.rest
    assert rest is not None
    if len(rest.edits) >= limits.SCENE_EDITS:
        raise InputError(
            f"A large table takes {limits.SCENE_EDITS} drags of a tip. "
            "Reset, or save the scene and open it again."
        )
    # The stored rows have no combined columns, so spell each out in its members.
    combinations = {made.column: made for made in study.sources.combinations}
    parts: list[tuple[Term, float]] = []
    for term, weight in zip(edit.terms, edit.weights, strict=True):
        if not term.is_column and term.reads & combinations.keys():
            raise InputError("No tip can be dragged while a formula uses a combined column.")
        if made := combinations.get(term.column or ""):
            parts += zip(made.terms, (weight * each for each in made.weights), strict=True)
            parts.append((INTERCEPT, -weight * term.shift))
        else:
            parts.append((term, weight))
    terms, weights = zip(*parts, strict=True)
    edit = replace(edit, terms=terms, weights=weights)
    return scene.with_data(rest=replace(rest, edits=(*rest.edits, edit)))
