"""Tables on which findings that are each plausible add up to something false."""

import numpy as np
import pytest

import hatspace
from tests.diagnosis.tables import fitted

ROWS = 400
RANDOM = np.random.default_rng(0)
A, B, C, NOISE = RANDOM.normal(size=(4, ROWS))
COUNT, OTHER = RANDOM.integers(0, 200, (2, ROWS)).astype(float)
FLAG = 1.0 * (RANDOM.random(ROWS) < 0.5)
YEAR = 2000 + OTHER % 21


def diagnose(columns, **options):
    return hatspace.diagnose({"y": NOISE} | columns, "y", **options)


def all_drops(report):
    return {name for found in report.findings for name in found.drops}


def r_squared(columns, without=()):
    guess = fitted(columns, [name for name in columns if name not in {"y", *without}])
    return 1 - np.var(columns["y"] - guess) / np.var(columns["y"])


def test_a_drop_is_costed_with_those_before_it():
    start = RANDOM.uniform(0, 1e4, ROWS).round()
    end = start + COUNT
    columns = {"start": start, "end": end, "logged": end + OTHER % 4, "y": COUNT + 10 * NOISE}
    report = diagnose(columns)
    assert len(all_drops(report)) == 1
    assert r_squared(columns, all_drops(report)) > r_squared(columns) - 0.01
    assert "No drop is cheap" in report.findings[-1].advice


def test_small_costs_do_not_add_up_to_a_large_one():
    common, own = np.random.default_rng(1).normal(size=(2, 6, ROWS))
    columns = {f"a{at}": common[at] for at in range(6)}
    columns |= {f"b{at}": common[at] + own[at] / 10 for at in range(6)}
    columns["y"] = (common + 0.8 * own).sum(axis=0) + NOISE / 4
    drops = all_drops(diagnose(columns))
    assert drops
    assert r_squared(columns, drops) > r_squared(columns) - 0.1


PRICE = (50 + COUNT / 2).round(2)
CLOSE = (PRICE * (1 + A / 100)).round(2)
MOSTLY = 1.0 * (np.arange(ROWS) >= 3)


@pytest.mark.parametrize(
    "columns",
    [
        {"part": PRICE, "whole": CLOSE, "ratio": CLOSE / PRICE},
        {"part": PRICE, "whole": CLOSE, "change": CLOSE / PRICE - 1},
        {"part": 40 + 5 * A, "rate": 20 + B / 2, "whole": (40 + 5 * A) * (20 + B / 2)},
        {"part": A, "flag": MOSTLY, "whole": A * MOSTLY},
        {"part": 50 + 10 * A, "flag": MOSTLY, "whole": (50 + 10 * A) * MOSTLY},
    ],
)
def test_a_product_that_repeats_one_of_its_parts_is_overlap(columns):
    report = diagnose(columns)
    assert report.verdict.level == "overlap"
    assert {"part", "whole"} <= {*report.findings[0].features}
    assert "product of" not in " ".join(report.false_alarms)


@pytest.mark.parametrize(
    "columns",
    [
        {"yr": YEAR, "sq": YEAR**2},
        {"age": YEAR - 1900, "sq": (YEAR - 1900) ** 2, "cube": (YEAR - 1900) ** 3},
        {"yr": YEAR, "flag": FLAG, "both": YEAR * FLAG},
        {"a": 100 + 5 * A, "b": 100 + 5 * B, "both": (100 + 5 * A) * (100 + 5 * B)},
        {"educ": 12 + 2.7 * A, "exper": COUNT, "both": (12 + 2.7 * A) * COUNT},
    ],
)
def test_true_powers_and_interactions_stay_harmless(columns):
    report = diagnose(columns)
    assert max(report.vif.values()) > 10
    assert report.verdict.level == "clean"


def mistyped(values, errors):
    wrong = values.copy()
    for row, error in errors.items():
        wrong[row - 1] += error
    return wrong


TYPOS = [{11: 900, 301: 700}, {5: 1e7, 6: -2, 399: 40}, dict.fromkeys(range(20, 380, 60), 500)]


@pytest.mark.parametrize("errors", TYPOS)
@pytest.mark.parametrize("total", ["y", "total"])
def test_the_few_rows_that_break_a_rule_are_named(errors, total):
    columns = {"a": COUNT, "b": OTHER, "skewed": np.exp(2 * A), "rare": 1 - MOSTLY}
    report = diagnose(columns | {total: mistyped(COUNT + OTHER, errors)})
    (found,) = report.findings
    assert report.verdict.level == ("leak" if total == "y" else "overlap")
    assert found.rows == (*errors,)
    assert all(str(row) in found.explanation for row in errors)
    assert {*found.features} == {"a", "b", total} - {"y"}


def test_bad_rows_are_found_beyond_the_sample():
    a, b = np.random.default_rng(2).integers(0, 99, (2, 9000)).astype(float)
    y = mistyped(a + b, {1: 900, 10: 800, 5000: 700})
    assert diagnose({"a": a, "b": b, "y": y}).findings[0].rows == (1, 10, 5000)


def test_rare_flags_that_often_differ_are_no_rule():
    rows = np.arange(ROWS)
    assert not diagnose({"a": 1.0 * (rows < 12), "b": 1.0 * (rows < 17)}).findings


def test_the_headline_leaves_out_what_comes_of_a_harmless_power():
    near = YEAR + 1.5 * A
    alone = (1 - np.corrcoef(YEAR, near)[0, 1] ** 2) ** -0.5
    headline = diagnose({"yr": YEAR, "sq": YEAR**2, "x": near}).verdict.headline
    assert f"up to {alone:.2g} times as large, powers and products aside" in headline
