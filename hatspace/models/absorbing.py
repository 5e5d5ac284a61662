"""The pass that finds the absorbed factors' effects. Memory grows with rows plus levels."""

import math
from dataclasses import replace
from functools import reduce

import numpy as np

from geometry.absorption import Absorption, TooRedundantError, UnsettledError
from hatspace.errors import InputError
from hatspace.models.effects import Effects, Grouping
from hatspace.models.kept import PerTable
from hatspace.models.selection import Selection
from hatspace.models.terms import Term, encode
from hatspace.models.variables import no_complete_row
from hatspace.tables.batch import Batch, Labels
from hatspace.tables.table import Table
from solvers.arrays import Array, Indices, nonzero

Groups = tuple[tuple[str, ...], ...]
"""The columns of each absorbed factor."""

_EFFECTS: PerTable[tuple[object, ...], Effects] = PerTable()
_MOST_KEPT = 3


def absorb(table: Table, groups: Groups, terms: tuple[Term, ...], rows: Selection) -> Effects:
    """`rows` has its weights, and no effects yet."""
    owner, drawn = _owner(table)
    kept = _EFFECTS.of(owner)
    key = (groups, rows, drawn)
    for known, effects in list(kept.items()):
        if known[:-1] == key and set(effects.terms).issuperset(terms):
            return effects
    try:
        effects = _effects(table, [_grouping(table, group, rows) for group in groups], terms, rows)
    except UnsettledError as error:
        cause = f"The group means did not settle in {error.args[0]:,} rounds."
        raise InputError(f"These factors cannot be absorbed together. {cause}") from error
    except TooRedundantError as error:
        cause = f"They repeat each other in more than {error.args[0]:,} ways."
        raise InputError(f"These factors cannot be absorbed together. {cause}") from error
    kept[*key, terms] = effects
    for oldest in list(kept)[:-_MOST_KEPT]:
        kept.pop(oldest, None)
    return effects


def _owner(table: Table) -> tuple[Table, int]:
    """A scene's table is made afresh for each update, so its stored part keeps the effects.

    They hold for as long as the drawn rows are the same, which the number tells.
    """
    if len(table.parts) != 2:
        return table, 0

    def digest(batch: Batch) -> int:
        columns = (batch.columns[name] for name in table.columns)
        cells = (
            (*each.tolist(),) if isinstance(each, Labels) else each.tobytes() for each in columns
        )
        return hash((*cells,))

    drawn, stored = table.parts
    return stored, hash((*drawn.run(digest),))


def _grouping(table: Table, columns: tuple[str, ...], rows: Selection) -> Grouping:
    if len(columns) > 1:
        grouping = Grouping(parts=tuple(_grouping(table, (name,), rows) for name in columns))
        if math.prod(part.count for part in grouping.parts) > 2**53:
            raise InputError(f"{':'.join(columns)} has too many combinations of levels to absorb.")
    else:
        profile = table.columns[columns[0]]
        grouping = Grouping(columns[0])
        if profile.is_text:
            return replace(grouping, labels=(*profile.levels,))

    def distinct(batch: Batch) -> Array:
        keys = np.unique(grouping.keys(rows.of(batch)))
        return keys[~np.isnan(keys)]

    # A scene's profile has the range of its stored rows alone.
    pieces = [part.columns[columns[0]] for part in _pieces(table, columns[0])]
    low = min(piece.low for piece in pieces)
    high = max(piece.high for piece in pieces)
    is_whole = all(piece.exact for piece in pieces) and table.columns[columns[0]].exact
    if len(columns) == 1 and is_whole and high - low < table.rows:
        return replace(grouping, run=range(int(low), int(high) + 1))
    return replace(grouping, values=reduce(np.union1d, table.map(distinct, "Counting levels")))


def _pieces(table: Table, column: str) -> list[Table]:
    parts = [part for part in table.parts if column in part.columns]
    return [piece for part in parts for piece in _pieces(part, column)] or [table]


def _effects(
    table: Table, groupings: list[Grouping], terms: tuple[Term, ...], rows: Selection
) -> Effects:
    counts = [grouping.count for grouping in groupings]

    def gather(batch: Batch) -> tuple[list[Indices], Array, list[Array], Array]:
        used = rows.of(batch)
        codes = [grouping.codes(used) for grouping in groupings]
        weights = rows.row_weights(used)
        sums: list[Array] = [np.empty((count, len(terms))) for count in counts]
        squares = np.empty(len(terms))
        for at, term in enumerate(terms):
            column = encode(used, [term])[:, 0]
            weighted = column if rows.mean_weight is None else column * weights
            squares[at] = np.einsum("i,i", weighted, column)
            for levels, total in zip(codes, sums, strict=True):
                total[:, at] = np.bincount(levels, weighted, len(total))
        return [levels.astype(np.int32) for levels in codes], weights, sums, squares

    codes = []
    weights = []
    sums: list[Array] = [np.zeros((count, len(terms))) for count in counts]
    squares = np.zeros(len(terms))
    for own_codes, own_weights, own_sums, own_squares in table.map(gather, "Absorbing"):
        codes.append(own_codes)
        weights.append(own_weights)
        squares += own_squares
        for total, part in zip(sums, own_sums, strict=True):
            total[:] += part
    joined = [np.concatenate(parts) for parts in zip(*codes, strict=True)]
    absorption = Absorption(joined, counts, np.concatenate(weights))
    if not len(absorption.weights):
        raise no_complete_row(rows.gaps)
    by_level = absorption.effects(sums, np.sqrt(squares))
    between = sum(effects.T @ total for effects, total in zip(by_level, sums, strict=True))
    means = sums[0].sum(axis=0) / np.sqrt(absorption.weights.sum())
    pairs = zip(sums, absorption.totals, strict=True)
    by_each = [(1 / nonzero(weight)) @ total**2 for total, weight in pairs]
    return Effects(
        groupings,
        absorption.levels,
        sorted(absorption.needed),
        absorption.rank,
        terms,
        by_level,
        np.sqrt(squares),
        1 - np.array(by_each) / nonzero(squares) - (squares == 0),
        _square_root(between - np.outer(means, means), np.sqrt(squares)),
        absorption.leverages(),
        absorption.has_exact_leverages,
    )


def _square_root(gram: Array, lengths: Array) -> Array:
    """Rows with this XᵀX. It is scaled first, so that a small column keeps its digits."""
    scales = nonzero(lengths)
    values, vectors = np.linalg.eigh(gram / np.outer(scales, scales))
    return np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * lengths
