"""Tables on which findings that are each plausible add up to something false."""

import numpy as np
import pytest

import hatspace
from tests.diagnosis.tables import evaluated, fitted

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


PAY = (1000 * np.exp(A)).round(2)
VISITS = RANDOM.poisson(np.exp(A + 2)).astype(float)


@pytest.mark.parametrize(
    "columns",
    [
        {"one": PAY, "two": (0.79 * PAY).round(2), "y": 1.1 * PAY},
        {"one": PAY, "two": (PAY / 50).round(), "y": PAY},
        {"one": PAY, "two": 0.79 * PAY, "y": 1.1 * PAY},
        {"one": PAY, "two": 2080 * PAY, "y": np.log(PAY).round(4)},
        {"one": np.sqrt(PAY), "two": mistyped(PAY, {7: 9e3}), "y": PAY},
    ],
)
def test_no_leak_is_left_once_the_advice_is_followed(columns):
    report = diagnose(columns | {"b": B})
    assert report.verdict.advice.endswith(("drop one and two.", "drop two and one."))
    assert [found.kind for found in report.findings[:2]] == ["leak", "leak"]


@pytest.mark.parametrize(
    ("curved", "words"),
    [
        (np.log1p(VISITS).round(3), "the logarithm of 1 + {}"),
        (np.log10(VISITS + 5), "the logarithm of a constant + {}"),
        (np.sqrt(VISITS).round(2), "the square root of {}"),
        (np.cbrt(VISITS), "the cube root of {}"),
        (np.arcsinh(VISITS), "the inverse hyperbolic sine of {}"),
    ],
)
def test_a_transform_of_the_target_is_a_leak_either_way_round(curved, words):
    for plain, other in ("xy", "yx"):
        found = diagnose({plain: VISITS, other: curved, "b": B}).findings[0]
        assert (found.kind, found.drops) == ("leak", ("x",))
        assert found.explanation.startswith(f"{other} is {words.format(plain)},")


@pytest.mark.parametrize("curve", [np.log1p, np.sqrt, lambda total: np.log10(total + 1).round(4)])
def test_a_transformed_total_is_given_away_by_its_parts(curve):
    (found,) = diagnose({"a": COUNT, "b": OTHER, "c": C, "y": curve(COUNT + OTHER)}).findings
    assert (found.kind, found.drops) == ("leak", ("a", "b"))


@pytest.mark.parametrize(
    "y", [COUNT**2 + 9 * NOISE, 2 * COUNT + NOISE / 20, np.log(COUNT + OTHER + 9) + NOISE / 500]
)
def test_slight_noise_is_not_called_rounding(y):
    assert not diagnose({"a": COUNT + 1, "b": OTHER, "y": y}).findings


def test_two_series_that_both_rise_are_no_leak():
    assert not diagnose({"t": np.arange(ROWS), "y": np.cumsum(np.exp(A))}).findings


def at_sites(sites, count):
    X = np.tile(np.random.default_rng(3).normal(size=(count, sites)), ROWS // sites)
    return {f"x{at}": x for at, x in enumerate(X)}


@pytest.mark.parametrize(("sites", "count"), [(40, 36), (40, 39), (40, 45), (8, 7), (8, 10)])
def test_new_targets_do_not_make_repeated_features_new_rows(sites, count):
    report = diagnose(at_sites(sites, count))
    assert report.verdict.level == "few rows"
    assert f" {sites} distinct" in report.verdict.text
    assert not any(found.equation for found in report.findings)


def test_features_of_a_few_sites_beside_those_of_each_row():
    report = diagnose(at_sites(8, 10) | {"age": A})
    (found,) = report.findings
    assert (report.verdict.level, found.kind, len(found.features)) == ("few rows", "wide", 10)
    assert "only 8 distinct rows" in diagnose(at_sites(8, 7) | {"age": A}).findings[0].explanation


def test_a_factor_or_dummies_for_the_sites_are_not_too_few_rows():
    site = np.arange(ROWS) % 10
    nested = diagnose(at_sites(10, 3) | {"site": [f"s{at}" for at in site]})
    assert [found.kind for found in nested.findings] == ["nested"] * 3
    trap = diagnose({f"d{at}": 1.0 * (site == at) for at in range(10)})
    assert [found.kind for found in trap.findings] == ["dummy trap"]


def test_no_feature_is_kept_for_a_product_that_is_to_go():
    columns = {"educ": COUNT, "female": FLAG, "male": 1 - FLAG}
    trap, total = diagnose(columns | {"ef": COUNT * FLAG, "em": COUNT * (1 - FLAG)}).findings
    assert total.drops == ("ef",)
    assert trap.advice == "Drop ef first, being made of female. Then female can go too."


def test_a_model_without_an_intercept_is_not_said_to_have_one():
    columns = {"one": np.ones(ROWS), "g": ["a", "b"] * (ROWS // 2), "f": FLAG, "m": 1 - FLAG}
    findings = diagnose(columns, intercept=False).findings
    assert all(found.explanation.endswith("the sum of the levels of g.") for found in findings)
    assert len(findings) == 2


def test_a_constant_target_is_no_all_clear():
    text = diagnose({"a": A, "b": B, "y": np.ones(ROWS)}).verdict.text
    assert "Nothing to fix" not in text
    assert "y, is the same in every row used" in text


def test_names_that_read_as_arithmetic_are_quoted():
    (found,) = diagnose({"in - out": A, "2019": B, "all of it": A + B}).findings
    assert found.equation == "all of it = `in - out` + `2019`"


def test_the_miss_is_the_root_mean_square_of_the_printed_equation():
    near = A + np.random.default_rng(4).standard_t(3, ROWS) / 30
    (found,) = diagnose({"a": A, "b": near}).findings
    miss = np.sqrt(np.mean(evaluated(found.equation, {"a": A, "b": near})[0] ** 2))
    assert f"root mean square miss of {miss:.2g}." in found.explanation
