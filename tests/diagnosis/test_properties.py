"""What must hold of the report on any table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatspace
from tests.diagnosis.tables import (
    EXACT,
    KINDS,
    check_equation,
    fitted,
    planted,
    tangled,
    unrelated,
    with_target,
)
from tests.scenes.helpers import study_of

seeds = st.integers(0, 10**6)


def blame(columns):
    report = hatspace.diagnose(columns, "y")
    return report.verdict.level, {frozenset(found.features) for found in report.findings}


def renamed(random, values):
    levels, codes = np.unique(values, return_inverse=True)
    return np.array([f"n{code}" for code in random.permutation(len(levels))])[codes]


def rescaled(random, values):
    return (values + random.choice([0, -7, 273.15]) * values.std()) * random.choice(
        [0.3048, 1e4, 1e-5]
    )


@given(seeds)
def test_order_units_and_level_names_change_nothing(seed):
    columns, random = tangled(seed), np.random.default_rng(seed)
    rows = np.argsort(columns[random.choice(list(columns))], kind="stable")
    changed = {
        name: (renamed if columns[name].dtype.kind == "U" else rescaled)(random, columns[name])[
            rows
        ]
        for name in random.permutation(list(columns)).tolist()
    }
    assert blame(changed) == blame(columns)


@given(seeds)
def test_equations_hold_as_printed(seed):
    columns = tangled(seed)
    for found in hatspace.diagnose(columns, "y").findings:
        if found.equation:
            check_equation(found.equation, columns)


@given(seeds, st.booleans(), st.booleans())
def test_equations_hold_beside_large_offsets(seed, exact, whole):
    random = np.random.default_rng(seed)
    count, rows = random.integers(1, 4), random.integers(30, 300)
    X = random.normal(size=(count, rows)) * 10.0 ** random.integers(2, 6)
    X = (X + 10.0 ** random.integers(3, 11, (count, 1)) * random.random()).round(0 if whole else 2)
    weights = random.choice([1, -1, 2, 1000, 1 / 3, 0.3048, random.normal()], count)
    weights *= np.abs(weights).max() / np.abs(weights) if not exact else 1
    made = weights @ X + random.choice([0, 12.5, 1700000012])
    made += 0 if exact else made.std() * 10.0 ** -random.uniform(1, 4) * random.normal(size=rows)
    columns = {f"x{at}": x for at, x in enumerate([*X, made])} | {"y": random.normal(size=rows)}
    (found,) = hatspace.diagnose(columns, "y").findings
    assert found.exact == exact
    check_equation(found.equation, columns)


@given(seeds)
def test_drops_for_exact_dependencies_keep_the_fit_alone_and_together(seed):
    columns = tangled(seed)
    report = hatspace.diagnose(columns, "y")
    drops = [name for found in report.findings if found.exact for name in found.drops]
    whole = fitted(columns, report.plan.features)
    for gone in [drops, *([name] for name in drops)]:
        kept = [name for name in report.plan.features if name not in gone]
        assert fitted(columns, kept) == pytest.approx(whole, abs=1e-7)


@given(seeds, st.sampled_from(["near pair", "near sum", "number by factor", "twin factors"]))
def test_the_drop_for_a_near_dependency_costs_least_and_says_what(seed, kind):
    random = np.random.default_rng(seed)
    group = planted(random, 400, kind)
    columns = with_target(random, unrelated(random, 400) | group)
    report = hatspace.diagnose(columns, "y")
    (found,) = report.findings

    def r_squared(without):
        guess = fitted(columns, [name for name in report.plan.features if name != without])
        return 1 - np.var(columns["y"] - guess) / np.var(columns["y"])

    cheapest = max(group, key=r_squared)
    assert found.drops == (cheapest,) or "No drop is cheap" in found.advice
    assert f"{cheapest}" in found.advice
    assert f"{r_squared(cheapest):.3f}." in found.advice


@given(seeds)
def test_the_page_agrees_with_the_terminal(seed):
    columns = tangled(seed)
    columns["u0"][::3] = np.nan
    page = study_of(columns).report.with_rows().to_dict()
    terminal = hatspace.diagnose(columns, "y").to_dict()
    for key in ("level", "verdict", "notes", "rows_used", "rank"):
        assert page[key] == terminal[key]
    for ours, theirs in zip(page["dependencies"], terminal["dependencies"], strict=True):
        if ours["exact"] and ours["equation"] != theirs["equation"]:
            # The last of 15 digits depends on the order in which rows were summed.
            check_equation(
                ours.pop("equation"), {n: c[~np.isnan(columns["u0"])] for n, c in columns.items()}
            )
            del theirs["equation"]
        joint = theirs.pop("joint_test")
        assert ours.pop("joint_test") == (joint and {k: to_six_digits(v) for k, v in joint.items()})
        assert ours == theirs


def to_six_digits(value):
    return pytest.approx(value, rel=1e-6) if isinstance(value, float) else value


def misses(seeds):
    """Tables with one planted overlap in which that, and that alone, was not what was found."""
    missed = []
    for seed in seeds:
        random, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
        rows = int(random.integers(100, 1000))
        group = planted(random, rows, kind)
        found = blame(with_target(random, unrelated(random, rows) | group))
        if found != ("exact" if kind in EXACT else "overlap", {frozenset(group)}):
            missed.append((seed, kind, found))
    return missed


def false_alarms(seeds):
    raised = []
    for seed in seeds:
        random = np.random.default_rng(seed)
        found = blame(with_target(random, unrelated(random, int(random.integers(40, 1000)))))
        if found != ("clean", set()):
            raised.append((seed, found))
    return raised


def test_a_planted_overlap_is_found_and_nothing_else():
    assert misses(range(120)) == []


def test_unrelated_columns_raise_no_alarm():
    assert false_alarms(range(120)) == []
