"""Actions on the table of samples."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

import numpy as np
from pydantic import Field

from hatspace import limits
from hatspace.errors import InputError
from hatspace.scenes.scene import Cell, Data, Scene
from hatspace.scenes.study import Study
from hatspace.wording import MINUS

Text = Annotated[str, Field(max_length=200, coerce_numbers_to_str=True)]


def set_cell(study: Study, sample: int, column: str, value: Text) -> Scene:
    """`sample` indexes the scene's rows from 0. Empty text makes the cell missing."""
    data = study.scene.data
    if column not in data.columns:
        raise InputError(f"The column {column!r} cannot be typed in.")
    cells = list(data.columns[column])
    is_text = study.table.columns[column].is_text
    cells[_checked(study, sample)] = value.strip() or None if is_text else typed_number(value)
    return _with_samples(study, replace(data, columns={**data.columns, column: cells}))


def set_weight(study: Study, sample: int, value: Text) -> Scene:
    data = study.scene.data
    weight = typed_number(value)
    if weight is None or weight < 0:
        raise InputError("A weight is a number that is 0 or more.")
    weights = list(data.weights or [1.0] * len(data.rows))
    weights[_checked(study, sample)] = weight
    return study.scene.with_data(weights=weights)


def add_sample(study: Study) -> Scene:
    """Halfway between the middle of the samples and one of them, so that it is in view."""
    data = study.scene.data
    if len(data.rows) >= limits.SCENE_ROWS:
        raise InputError(f"A scene takes {limits.SCENE_ROWS} typed rows. Open a file for more.")

    def new_cell(cells: list[Cell]) -> Cell:
        present = [cell for cell in cells if cell is not None]
        numbers = [cell for cell in present if not isinstance(cell, str)]
        if not numbers or len(set(numbers)) <= 2 < len(numbers):
            return present[0] if present else None
        value = (numbers[len(numbers) // 3 - 1] + float(np.mean(numbers))) / 2
        return round(value, 1 - int(np.floor(np.log10(np.ptp(numbers) or 1.0))))

    number = max(*data.rows, study.table.rows) + 1
    grown = replace(
        data,
        columns={name: [*cells, new_cell(cells)] for name, cells in data.columns.items()},
        rows=[*data.rows, number],
        weights=data.weights and [*data.weights, 1.0],
    )
    return _with_samples(study, grown)


def remove_sample(study: Study, row: int) -> Scene:
    """By its number and not its place, so that a repeated click removes no other."""
    data = study.scene.data
    if row not in data.rows:
        return study.scene
    at = data.rows.index(row)
    if len(data.rows) == 1:
        raise InputError("A fit needs at least one sample.")
    shrunk = replace(
        data,
        columns={name: cells[:at] + cells[at + 1 :] for name, cells in data.columns.items()},
        rows=data.rows[:at] + data.rows[at + 1 :],
        weights=data.weights and data.weights[:at] + data.weights[at + 1 :],
    )
    return _with_samples(study, shrunk)


def _with_samples(study: Study, data: Data) -> Scene:
    """The features stay as they are, even if one is now too empty to be chosen by default."""
    scene = replace(study.scene, data=data).with_view(framing=None)
    if scene.model.features is None and study.of(scene).model.features != study.model.features:
        return replace(scene, model=study.model)
    return scene


def _checked(study: Study, sample: int) -> int:
    if not 0 <= sample < len(study.scene.data.rows):
        raise InputError("There is no such sample.")
    return sample


def typed_number(text: str) -> float | None:
    """
    >>> typed_number("1/4"), typed_number(" −2.5"), typed_number("")
    (0.25, -2.5, None)
    """
    if not (tidy := text.strip().replace(MINUS, "-")):
        return None
    try:
        value = float(Fraction(tidy) if "/" in tidy else tidy)
    except ValueError, ZeroDivisionError:
        value = np.nan
    if not abs(value) <= limits.LARGEST_NUMBER:
        raise InputError(f"{text!r} is not a usable number. Type one such as 2.5, -1e3 or 1/3.")
    return value
