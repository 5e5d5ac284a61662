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
