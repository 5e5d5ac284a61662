"""Overlap with factors, in words and a small cross-table. The counts come from the fit's factor."""

import numpy as np

from geometry.clusters import connected_components
from geometry.columns import regress
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.findings import CrossTable
from hatspace.wording import counted, listed, percent, shortened
from solvers.arrays import Array, Indices, Mask

_LEVELS_SHOWN = 4
_TELLING = 0.7
"""Goodman and Kruskal's λ, from which one factor is said to give the other."""


def level_columns(case: Case, name: str) -> tuple[Array, Array]:
    """The centred dummies of every level, the base too, and the rows that each level has."""
    terms = case.plan.places[name]
    plain = case.plain.columns
    dummies = case.columns.terms[:, terms]
    counts = np.rint([float(plain.means[term]) * plain.samples for term in terms])
    if len(terms) == len(case.plan.levels[name]):
        return dummies, counts
    base = plain.samples - counts.sum()
    return np.column_stack([-dummies.sum(axis=1), dummies]), np.append(base, counts)


def cross_counts(case: Case, first: str, second: str) -> Indices:
    """The rows used, by level of `first` down and of `second` across."""
    case = case.plain
    (rows, row_counts), (columns, column_counts) = (level_columns(case, n) for n in (first, second))
    expected = np.outer(row_counts, column_counts) / case.columns.samples
    return np.rint(rows.T @ columns + expected).astype(np.intp)


def empty_cells(case: Case, interaction: str) -> str:
    """The pairs of levels that no row has. Empty unless it crosses two factors of the model."""
    plan = case.plan
    factors = plan.model.variables_in(interaction)
    if len(factors) != 2 or not all(
        name in plan.levels and name in plan.places for name in factors
    ):
        return ""
    first, second = factors
    cells = [
        f"{first}[{plan.levels[first][row]}] with {second}[{plan.levels[second][column]}]"
        for row, column in np.argwhere(cross_counts(case, first, second) == 0)
    ]
    return f"No row has {listed(cells, 3, 'or')}." if cells else ""


def named_levels(case: Case, name: str, chosen: Mask, most: int = 3) -> str:
    """Such as "Bath or Wells", with the commonest first."""
    order = np.argsort(-level_columns(case, name)[1], kind="stable")
    levels = [case.plan.levels[name][at] for at in order if chosen[at]]
    if len(levels) > most + 1:
        levels[most:] = [f"{len(levels) - most} others"]
    return listed(levels, last="or")


def marked_levels(case: Case, column: str, factor: str) -> str:
    """For a column that is constant within each level of a factor."""
    (term, *_) = case.plan.places[column]
    count = len(case.plan.levels[factor])
    plain = case.plain.columns
    dummies, counts = level_columns(case.plain, factor)
    means = plain.terms[:, term] @ dummies / counts + float(plain.means[term])
    if np.allclose(means, means > 0.5, atol=1e-9):
        return f"{column} is 1 just where {factor} is {named_levels(case, factor, means > 0.5)}."
    return f"{column} does not vary within any of the {count} levels of {factor}."


def shared_levels(case: Case, first: str, second: str) -> str:
    """For factors that split the rows alike in part. Names the smallest such part."""
    counts = cross_counts(case, first, second)
    parts, labels = connected_components(counts @ counts.T > 0)
    rows = labels == np.argmin(np.bincount(labels, counts.sum(axis=1)))
    total = int(counts[rows].sum())
    sentence = (
        f"{first} is {named_levels(case, first, rows)} just where {second} is "
        f"{named_levels(case, second, counts[rows].any(axis=0))}, in {counted(total, 'row')}."
    )
    if parts > 2:
        sentence += f" In all they split the rows into {parts} groups that share no level."
    return sentence


def twin_factors(case: Case, first: str, second: str) -> tuple[str, CrossTable]:
    """For two factors that overlap heavily."""
    counts = cross_counts(case, first, second)
    if _telling(counts.T) > _telling(counts):
        first, second, counts = second, first, counts.T
    if _telling(counts) >= _TELLING:
        share = percent(counts.max(axis=1).sum() / counts.sum())
        commonest = np.argsort(-counts.sum(axis=1), kind="stable")[:_LEVELS_SHOWN]
        partners = list(dict.fromkeys(counts[commonest].argmax(axis=1).tolist()))
        rows = [np.arange(len(counts)) == level for level in commonest]
        columns = [np.arange(counts.shape[1]) == level for level in partners]
        sentence = f"Knowing {first} gives {second} in {share} of the rows."
    else:
        inside, across = _closest_split(counts)
        rows = [inside]
        columns = [across]
        strays = int(counts[inside][:, ~across].sum() + counts[~inside][:, across].sum())
        sentence = (
            f"{first} is {named_levels(case, first, inside)} where {second} is "
            f"{named_levels(case, second, across)}, and the reverse, "
            f"in all but {counted(strays, 'row')} of {counts.sum():,}."
        )
    (labels, down) = _groups(case, first, rows)
    (headings, along) = _groups(case, second, columns)
    corner = f"{shortened(first)} \\ {shortened(second)}"
    return sentence, CrossTable([corner, *headings], labels, (down @ counts @ along.T).tolist())


def contrast_levels(case: Case, factor: str, others: list[str]) -> str:
    """The levels that stand out in the contrast which the other features explain best."""
    basis = case.bases[factor]
    rest = np.hstack([case.bases[name] for name in others])
    misses = basis - rest @ np.linalg.lstsq(rest, basis)[0]
    contrast = basis @ np.linalg.svd(misses, full_matrices=False)[2][-1]
    dummies, counts = level_columns(case, factor)
    order = np.argsort(np.linalg.lstsq(dummies, contrast, rcond=1e-10)[0])
    splits = np.cumsum(dummies[:, order], axis=1)[:, :-1]
    cut = int(np.argmin([regress(split[:, None], contrast)[1] for split in splits.T]))
    chosen = np.isin(np.arange(len(order)), order[: cut + 1])
    return named_levels(case, factor, _smaller_side(chosen, counts))


def _telling(counts: Indices) -> float:
    """The share of wrong guesses at the column that knowing the row saves."""
    blind = counts.sum(axis=0).max()
    return float((counts.max(axis=1).sum() - blind) / (counts.sum() - blind))


def _closest_split(counts: Indices) -> tuple[Mask, Mask]:
    """Two halves of each factor's levels, cut along their worst contrasts so as to agree best."""
    down = counts.sum(axis=1)
    along = counts.sum(axis=0)
    total = counts.sum()
    margins = np.sqrt(np.outer(down, along))
    u, values, vt = np.linalg.svd(counts / margins - margins / total)
    # An exact match has its own finding.
    worst = min(int(np.count_nonzero(values > 1 - 1e-9)), len(values) - 1)
    rows = np.argsort(u[:, worst] / np.sqrt(down))
    columns = np.argsort(vt[worst] / np.sqrt(along))
    both = counts[rows][:, columns].cumsum(axis=0).cumsum(axis=1) / total
    first = both[:-1, -1:]
    second = both[-1:, :-1]
    phi = (both[:-1, :-1] - first * second) / np.sqrt(first * (1 - first) * second * (1 - second))
    cuts = np.unravel_index(np.argmax(np.where(phi < 1 - 1e-9, phi, -1)), phi.shape)
    inside = np.isin(np.arange(len(down)), rows[: cuts[0] + 1])
    across = np.isin(np.arange(len(along)), columns[: cuts[1] + 1])
    return (inside, across) if _smaller_side(inside, down) is inside else (~inside, ~across)


def _smaller_side(chosen: Mask, counts: Array | Indices) -> Mask:
    sizes = [(side.sum(), counts[side].sum()) for side in (chosen, ~chosen)]
    return chosen if sizes[0] <= sizes[1] else ~chosen


def _groups(case: Case, name: str, groups: list[Mask]) -> tuple[list[str], Indices]:
    """Labels for groups of levels, and a row of 0 and 1 for each. The other levels come last."""
    labels = [shortened(named_levels(case, name, group, 1), 26) for group in groups]
    rest = ~np.any(groups, axis=0)
    if rest.any():
        labels.append(shortened(named_levels(case, name, rest)) if rest.sum() == 1 else "other")
        groups = [*groups, rest]
    return labels, np.array(groups, dtype=np.intp)
