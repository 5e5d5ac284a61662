"""A scene's data as a table. Rows that can be dragged travel with it; the rest stay stored."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import chain

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.edits import edited
from hatspace.models.model import Model
from hatspace.models.resolving import resolve
from hatspace.models.summary import JoinedTable
from hatspace.scenes.scene import Cell, Data, Rest, Scene, scene_json
from hatspace.scenes.store import Store
from hatspace.tables.batch import Batch, Column, Labels
from hatspace.tables.profile import Profile, Profiles, profile_batch
from hatspace.tables.table import Table

DRAWN_ROWS = 200
_DRAWN_CELLS = 10_000
_FEWEST_DRAWN = 40
_LONGEST_LABEL = 500
_ROOM_TO_GROW = limits.MEGABYTE // 4


def first_model(table: Table, target: str | None, wanted: Collection[str]) -> Model:
    """A model for a table that was just opened. It may not fit, but it can be shown and changed.

    `wanted` are columns to use even if they would be left out by default.
    """

    def is_allowed(target: str, *features: str) -> bool:
        with suppress(InputError):
            return bool(resolve(table, Model(target, features)))
        return False

    def rank(name: str) -> tuple[bool, ...]:
        return (
            name == target and name not in table.set_aside,
            not table.why_unusable(name),
            not table.columns[name].is_text,
        )

    targets = [name for name in reversed(table.columns) if is_allowed(name)]
    if not targets:
        raise InputError("The table has no column of numbers to fit.")
    target = max(targets, key=rank)
    usual = [name for name in table.columns if name != target and not table.why_unusable(name)]
    features = [
        name
        for name in table.columns
        if name in usual or (name in wanted and name not in table.set_aside)
        if is_allowed(target, name)
    ]
    return Model(target, None if features == usual else tuple(features))


def scene_of(
    name: str,
    table: Table,
    model: Model,
    store: Store,
    pinned: bool = False,
    owner: str | None = None,
) -> Scene:
    """A user's table, with evenly spaced rows to draw if there are too many."""
    resolved = resolve(table, model)
    model = replace(resolved, features=model.features and resolved.features)
    most = min(DRAWN_ROWS, max(_DRAWN_CELLS // len(table.columns), _FEWEST_DRAWN))
    wanted = np.unique(np.linspace(1, table.rows, most).round().astype(np.intp))

    def is_drawn(batch: Batch) -> np.ndarray:
        return np.isin(batch.rows, wanted)

    picked = list(table.map(lambda batch: batch.take(is_drawn(batch)), "Choosing rows to draw"))
    cells = [batch.cells() for batch in picked]
    columns = {name: [*chain.from_iterable(part[name] for part in cells)] for name in table.columns}
    names = (resolved.target, *(resolved.features or ()), *resolved.absorbed)
    used = {column for name in names for column in resolved.columns_in(name)}
    # A column with too many labels to keep is of no use to any model, and nor is unused prose.
    crowded = {
        column: str(table.why_unusable(column))
        for column, profile in table.columns.items()
        if profile.crowded
        or (_is_prose(profile) and table.why_unusable(column) and column not in used)
    }
    kept = {column: cells for column, cells in columns.items() if column not in crowded}
    data = Data(
        name,
        kept,
        wanted.tolist(),
        private=True,
        notes=table.notes,
        set_aside=table.set_aside | crowded,
        units={name: found.unit for name, found in table.columns.items() if found.unit},
        levels={
            name: found.order
            for name, found in table.columns.items()
            if found.order and name in kept
        },
    )
    if len(scene_json(Scene(data, model))) > limits.MESSAGE_BYTES - _ROOM_TO_GROW:
        raise InputError(limits.LARGE_SCENE)
    if len(wanted) < table.rows:
        drawn = profile_batch(explicit_rows(data))
        rest = Table(
            {name: _without(table.columns[name], drawn[name]) for name in kept},
            table.head.take(~is_drawn(table.head)),
            lambda work: table.run(lambda batch: work(batch.take(~is_drawn(batch)))),
        )
        data = replace(data, rest=Rest(store.add(rest, pinned, owner)))
    return Scene(data, model)


def explicit_rows(data: Data) -> Batch:
    """The rows that travel in the scene itself."""
    columns = {name: _column(cells, data.levels.get(name)) for name, cells in data.columns.items()}
    return Batch(np.array(data.rows), columns)


def stored_rows(data: Data, store: Store) -> Table | None:
    """The rows that stay on the server, with the scene's edits applied. None if it has none."""
    if data.rest is None:
        return None
    table = store.get(data.rest.id)
    if table.columns.keys() != data.columns.keys():
        raise InputError("The scene does not match its table. Open the file again.")
    return reduce(edited, data.rest.edits, table)


def whole_table(
    data: Data, rows: Batch, rest: Table | None, earlier: tuple[Data, Table] | None = None
) -> Table:
    """The scene's own `rows` followed by the stored `rest`, as one table.

    A drag changes few columns, so the others keep their profiles from an `earlier` result.
    """
    known_own, known_whole = _unchanged_profiles(data, *earlier) if earlier else ({}, {})

    def own_profile(name: str) -> Profile:
        profile = Profile.of(rows.columns[name])
        return replace(profile, unit=data.units[name]) if name in data.units else profile

    profiles = {name: known_own.get(name) or own_profile(name) for name in rows.columns}
    own = Table(profiles, rows, lambda work: iter([work(rows)]), name=data.name)
    if rest is None:
        return replace(own, notes=data.notes, set_aside=data.set_aside)
    return JoinedTable(
        {
            name: known_whole.get(name) or _joined(rest.columns[name], profile)
            for name, profile in profiles.items()
        },
        rest.head if len(rest.head) > len(rows) else rows,
        lambda work: chain(own.run(work), rest.run(work)),
        data.notes,
        data.set_aside,
        parts=(own, rest),
        name=data.name,
    )


def _unchanged_profiles(data: Data, before: Data, table: Table) -> tuple[Profiles, Profiles]:
    """Of the scene's own rows, and of all rows. Changing a cell makes a new list of its column."""
    if not table.parts or (data.units, data.levels) != (before.units, before.levels):
        return {}, {}
    same = [name for name, cells in data.columns.items() if cells is before.columns.get(name)]
    own = table.parts[0].columns
    return {name: own[name] for name in same}, {name: table.columns[name] for name in same}


def _is_prose(profile: Profile) -> bool:
    return any(len(label) > _LONGEST_LABEL for label in profile.spellings)


def _column(cells: list[Cell], levels: tuple[str, ...] | None) -> Column:
    if levels or str in set(map(type, cells)):
        return Labels.of(cells, levels)
    return np.array(cells, dtype=np.float64)


def _without(whole: Profile, part: Profile) -> Profile:
    present = whole.present - part.present
    return replace(
        whole,
        present=present,
        missing=whole.missing - part.missing,
        total=whole.centre * present,
        spellings=whole.spellings - part.spellings,
    )


def _joined(stored: Profile, drawn: Profile) -> Profile:
    """The centre and scale stay the stored rows', so that a drag keeps their summary valid."""
    both = stored + drawn
    if not stored.present:
        return both
    return replace(both, total=stored.centre * both.present, low=stored.low, high=stored.high)
