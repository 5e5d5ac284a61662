"""What a model's variables are like in the rows that it uses."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from hatspace.errors import InputError
from hatspace.models.expressions import columns_of, is_factor, tree_of, values_of
from hatspace.models.kept import gathered
from hatspace.models.selection import Selection
from hatspace.models.syntax import Node
from hatspace.models.terms import GAP_LEVEL
from hatspace.tables.batch import Batch, is_missing
from hatspace.tables.profile import Profile, Profiles
from hatspace.tables.table import Table
from hatspace.wording import listed
from solvers.arrays import Mask

_ROWS_NAMED = 5
_CAUSES = {
    "log": "a log needs a number above 0",
    "sqrt": "a square root needs a number of 0 or more",
    "/": "nothing can be divided by 0",
}


@dataclass(frozen=True)
class _Faults:
    """Rows that cannot be used: how many, and the first few."""

    count: int
    first: tuple[int, ...]

    @classmethod
    def of(cls, batch: Batch, faulty: Mask) -> _Faults:
        """From a mask over the batch's rows."""
        rows = batch.rows[faulty]
        return cls(len(rows), (*rows[:_ROWS_NAMED].tolist(),))

    def __add__(self, other: _Faults) -> _Faults:
        return _Faults(self.count + other.count, (*sorted(self.first + other.first)[:_ROWS_NAMED],))

    def __str__(self) -> str:
        more = [f"{self.count - len(self.first):,} more"] if self.count > len(self.first) else []
        return f"data {'row' if self.count == 1 else 'rows'} {listed([*self.first, *more])}"


_Found = dict[str, tuple[Profile, _Faults]]


def usable_columns(table: Table, gaps_as_level: bool) -> list[str]:
    """Those that a model has by default."""

    def is_usable(name: str, profile: Profile) -> bool:
        if gaps_as_level and profile.is_text and profile.present and name not in table.set_aside:
            return not with_gap_level(profile).why_unusable()
        return not table.why_unusable(name)

    return [name for name, profile in table.columns.items() if is_usable(name, profile)]


def with_gap_level(profile: Profile) -> Profile:
    """The gaps become the last level, so that they are never the base."""
    if not profile.missing or profile.crowded:
        return profile
    return replace(
        profile,
        present=profile.present + profile.missing,
        missing=0,
        spellings=profile.spellings + Counter({GAP_LEVEL: profile.missing}),
        order=tuple(dict.fromkeys((*profile.levels, GAP_LEVEL))),
    )


def no_complete_row(gaps: frozenset[str]) -> InputError:
    """The error for when the gaps in these columns leave no row."""
    return InputError(
        f"No row is complete: each lacks a value in {listed(map(repr, sorted(gaps)))}. "
        "Leave the emptiest of them out."
    )


def select_rows(table: Table, gaps: frozenset[str], weights: str | None) -> Selection:
    """With weights it takes a pass, to find their mean and to refuse negative ones."""
    if weights is None:
        return Selection(gaps)
    profile, negative = _weighed(table, gaps, weights)
    if negative.count:
        raise InputError(f"Weights cannot be negative, and {weights!r} is in {negative}.")
    if not profile.present:
        raise InputError(f"No complete row has a weight above 0 in {weights!r}.")
    return Selection(gaps, weights, profile.centre)


def weightless_rows(table: Table, rows: Selection) -> int:
    """The complete rows that are left out for a weight of 0."""
    return _weighed(table, rows.gaps, rows.weights)[0].missing if rows.weights else 0


def _weighed(table: Table, gaps: frozenset[str], weights: str) -> tuple[Profile, _Faults]:
    """The profile of the weights in complete rows, with 0 counted as missing."""

    def weigh(batch: Batch) -> tuple[Profile, _Faults]:
        complete = batch.without_gaps(gaps)
        values = complete.numbers(weights)
        return Profile.of(np.where(values > 0, values, np.nan)), _Faults.of(complete, values < 0)

    return gathered(table, ("weights", weights, gaps), [weights], weigh, _added, "Checking weights")


def variable_profiles(table: Table, sources: dict[str, str | None], rows: Selection) -> Profiles:
    """In the rows used. A level that occurs only in others must get no column."""
    found = _profiled(table, sources, rows)
    stored = table
    while stored.parts:
        stored = stored.parts[-1]
    profiles = {}
    for name, source in sources.items():
        profile, faults = found[name]
        if source is None:
            profile = replace(profile, is_text=True)
        elif is_factor(tree_of(source)):
            profile = replace(profile, order=tuple(sorted(profile.order or (), key=_as_number)))
        elif faults.count:
            raise InputError(f"{name} has no value in {faults}{_cause(tree_of(source))}.")
        elif (
            stored.columns.keys() >= {*columns_of(name, source), *rows.gaps} and stored is not table
        ):
            # The centre and scale stay the stored rows', so that a drag keeps their summary valid.
            steady = _profiled(stored, sources, rows)[name][0]
            profile = steady if steady.present else profile
        profiles[name] = profile
    return profiles


def _profiled(table: Table, sources: dict[str, str | None], rows: Selection) -> _Found:
    def profile(batch: Batch) -> _Found:
        used = rows.of(batch)
        columns = {name: values_of(used, name, source) for name, source in sources.items()}
        return {
            name: (Profile.of(column), _Faults.of(used, is_missing(column)))
            for name, column in columns.items()
        }

    def add(first: _Found, second: _Found) -> _Found:
        return {name: _added(first[name], second[name]) for name in first}

    names = {column for pair in sources.items() for column in columns_of(*pair)}
    key = ("profiles", rows.plain, *sources.items())
    return gathered(
        table, key, {*names, *filter(None, [rows.weights])}, profile, add, "Counting levels"
    )


def _added(
    first: tuple[Profile, _Faults], second: tuple[Profile, _Faults]
) -> tuple[Profile, _Faults]:
    return first[0] + second[0], first[1] + second[1]


def _as_number(label: str) -> float:
    return float(label or "inf")


def _cause(tree: Node) -> str:
    """Given only where one step alone can fail."""

    def risks(node: Node) -> set[str]:
        step = node.text.removesuffix("10").removesuffix("2") if node.kind == "call" else node.kind
        is_safe = step in ("I", "abs", "name", "number", "sum", "minus", "()", "*")
        return (set() if is_safe else {step}).union(*map(risks, node.parts))

    (step, *others) = risks(tree) or {""}
    return f": {_CAUSES[step]}" if step in _CAUSES and not others else ""
