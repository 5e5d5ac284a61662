"""What the model left out. The notes give all of it, and the cautions what the verdict missed."""

from collections import Counter

import numpy as np

from hatspace.diagnosis.case import Case
from hatspace.models.plan import target_note
from hatspace.models.terms import GAP_LEVEL
from hatspace.models.variables import usable_columns, weightless_rows
from hatspace.tables.options import SKIPPED
from hatspace.tables.table import HEAD_ROWS
from hatspace.wording import counted, listed

_MANY_LOST = 0.2
"""The share of rows from which their loss belongs in the verdict."""
_MOST_NAMED = 3


def left_out_columns(case: Case) -> dict[str, str]:
    """With the reason. A scene leaves some columns behind, and keeps only why."""
    table = case.table
    used = {*case.plan.columns, *usable_columns(table, case.plan.model.gaps_as_level)}
    reasons = {name: table.why_unusable(name) for name in table.columns} | table.set_aside
    return {name: reason for name, reason in reasons.items() if reason and name not in used}


def notes(case: Case, by_default: bool) -> list[str]:
    """`by_default` says that the user did not list the features."""
    table = case.table
    plan = case.plan
    found = list(table.notes)
    weightless = weightless_rows(table, plan.selection)
    if lost := table.rows - case.problem.design.samples - weightless:
        missing = {name: table.columns[name].missing for name in sorted(plan.gaps)}
        gaps = (f"{name!r} ({count:,})" for name, count in Counter(missing).most_common())
        found.append(
            f"Left out {counted(lost, 'incomplete row')} of {table.rows:,}{_first_gaps(case)}. "
            f"Values are missing in {listed(gaps)}."
        )
    if weightless:
        found.append(f"Left out {counted(weightless, 'row')} with a weight of 0.")
    if effects := plan.selection.effects:
        pairs = zip(plan.model.absorbed, effects.levels, strict=True)
        absorbed = listed(f"{name} ({counted(count, 'level')})" for name, count in pairs)
        found.append(f"Absorbed {absorbed}, at {counted(effects.rank, 'degree')} of freedom.")
    for name, levels in plan.levels.items():
        if plan.model.gaps_as_level and GAP_LEVEL in levels:
            found.append(f"Gaps in {name!r} are a level of their own, {GAP_LEVEL}.")
        if (read := table.columns.get(name)) and len(read.levels) < len(read.spellings):
            found.append(
                f"In {name!r}, spellings that differ only in case or a stop are one level."
            )
        if name not in plan.places:
            found.append(f"{name!r} is {levels[0]!r} in every row used, so it has no coefficient.")
    if by_default:
        reasons = sorted(left_out_columns(case).items())
        found += [f"Left out column {name!r}: {reason}." for name, reason in reasons]
    if coding := target_note(plan):
        found.append(coding)
    if plan.model.scaling != "none" and plan.model.intercept:
        found.append(f"Numeric features are {plan.model.scaling}d before any powers are taken.")
    return found


def cautions(case: Case, by_default: bool) -> list[str]:
    """What was left out that could change the verdict. `by_default` is as for `notes`."""
    table = case.table
    used = case.problem.design.samples
    found = []
    if case.problem.absorbed and case.problem.total_squares and not case.problem.y.any():
        found.append(f"The absorbed factors leave nothing of {case.plan.model.target} to explain.")
    if case.has_target and case.problem.r_squared(0.0) is None:
        found.append(f"The target, {case.plan.model.target}, is the same in every row used.")
    lost = table.rows - used - weightless_rows(table, case.plan.selection)
    if lost >= _MANY_LOST * table.rows:
        found.append(
            f"Gaps took out {lost:,} of {table.rows:,} rows, leaving {used:,}.{_way_back(case)}"
        )
    unasked = (name for name, reason in left_out_columns(case).items() if reason != SKIPPED)
    unseen = sorted(name for name in unasked if _has_content(case, name))
    if unseen and by_default:
        found.append(f"Left out, and so not checked: {listed(unseen, 5)}. The notes say why.")
    return found


def _has_content(case: Case, name: str) -> bool:
    """An index, a name for each row, an empty column and one word throughout hide nothing."""
    profile = case.table.columns.get(name)
    if profile is None or profile.crowded:
        return True
    varies = 1 < len(profile.levels) < profile.present or profile.low < profile.high
    return varies and profile.why_unusable() is not None


def _way_back(case: Case) -> str:
    """The few features without which most rows return. Some lack the same rows, and go together."""
    target = case.plan.target.reads
    patterns = Counter(
        {
            gaps: rows
            for gaps, rows in case.rows.gap_patterns().items()
            if gaps and not gaps & target
        }
    )
    if not patterns:
        return f" They all lack {listed(sorted(target), last='or')}."

    def regained(names: frozenset[str]) -> int:
        return sum(rows for gaps, rows in patterns.items() if gaps <= names)

    chosen: frozenset[str] = frozenset()
    while len(chosen) < _MOST_NAMED and regained(chosen) < 0.8 * patterns.total():
        commonest = sorted(patterns, key=lambda gaps: (-patterns[gaps], sorted(gaps)))[:50]
        so_far = regained(chosen)
        options = {gaps | chosen: len(gaps - chosen) for gaps in commonest if gaps - chosen}
        if not options:
            break
        chosen = max(options, key=lambda names: (regained(names) - so_far) / options[names])
    names = sorted(chosen, key=lambda name: (-case.table.columns[name].missing, name))
    return f" Leaving out {listed(names, 6)} would bring back {regained(chosen):,}."


def _first_gaps(case: Case) -> str:
    table = case.table
    while len(table.parts) == 1:
        (table,) = table.parts
    # A scene keeps its drawn rows apart, so the first rows are in the heads of both parts.
    heads = [part.head for part in table.parts or (table,)]
    gaps = case.plan.gaps & table.columns.keys()
    rows = np.sort(np.concatenate([head.rows[~head.complete(gaps)] for head in heads]))
    rows = rows[rows <= HEAD_ROWS]
    if not len(rows):
        return ""
    return f", starting with data {'rows' if len(rows) > 1 else 'row'} {listed(rows[:5])}"
