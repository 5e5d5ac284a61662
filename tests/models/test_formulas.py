"""Formulas and weights, against R's answers and against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.api import OLS
from statsmodels.stats.outliers_influence import OLSInfluence

import hatspace
from hatspace.errors import InputError
from hatspace.models.formulas import read_formula
from hatspace.models.resolving import resolve
from hatspace.models.writing import formula_text
from hatspace.tables.reader import read_table
from tests import reference
from tests.models.tables import assert_same_coefficients, diagnosed, peer, survey

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
VARIABLES = {
    "a": "a",
    "poly(b, 2)": "(b + I(b**2))",
    "log(pos)": "np.log(pos)",
    "sqrt(`lot area`)": "np.sqrt(Q('lot area'))",
    "I(1/pos - a^2)": "I(1/pos - a**2)",
    "g": "g",
    "h": "h",
    "C(k)": "C(k)",
}


@pytest.mark.parametrize("case", reference.cases("formulas"))
def test_what_r_gives(case, diagnose_json):
    report = diagnose_json(reference.path("formulas", case["file"]), *case["args"])
    for key, expected in case["expected"].items():
        if key == "tests":
            for found, test in zip(report[key], expected, strict=True):
                assert {name: found[name] for name in test} == pytest.approx(test, rel=1e-7, abs=0)
        elif isinstance(expected, dict):
            found = {name: report[key][name] for name in expected}
            assert found == pytest.approx(expected, rel=1e-7, abs=0), key
        else:
            assert report[key] == pytest.approx(expected, rel=1e-7, abs=0), key


def random_formula(random):
    """Ours, and the same for statsmodels, written without Hatspace's help."""
    ours, theirs = ["log(y) ~ 1"], ["np.log(y) ~ 1"]
    if random.random() < 0.2:
        ours, theirs = ["log(y) ~ 0"], ["np.log(y) ~ 0"]
    for _ in range(random.integers(1, 4)):
        names = random.choice(list(VARIABLES), random.integers(1, 4), replace=False)
        sign = random.choice([" * ", " * ", ":"])
        ours.append(sign.join(names))
        theirs.append(sign.join(VARIABLES[name] for name in names))
    return " + ".join(ours), " + ".join(theirs), ":" not in "".join(ours)


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas_agree_with_statsmodels(seed):
    random = np.random.default_rng(seed)
    frame, weights = survey(300, seed, gaps=seed % 3 == 0), "w" if seed % 2 else None
    ours, theirs, has_main_effects = random_formula(random)
    report = diagnosed(ours, frame, weights=weights)
    assert_same_coefficients(report, peer(report, frame))
    again = diagnosed(report.formula, frame, weights=weights).estimates.standard_errors
    assert np.sort(again) == pytest.approx(np.sort(report.estimates.standard_errors), nan_ok=True)
    if has_main_effects:
        fit = smf.wls(theirs, frame, weights=frame.w if weights else 1.0).fit()
        assert_same_coefficients(report, fit)
        assert report.problem.residual_df == fit.df_resid
        assert report.to_dict(True)["fitted"] == pytest.approx(fit.fittedvalues.to_numpy())


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("y ~ h + h:a", "intercept h[yes] h[no]:a h[yes]:a"),
        ("y ~ h/a", "intercept h[yes] h[no]:a h[yes]:a"),
        ("y ~ a + a:h", "intercept a a:h[yes]"),
        ("y ~ 0 + a + h * g", "a h[no] h[yes] g[south] g[west] h[yes]:g[south] h[yes]:g[west]"),
        ("y ~ a:h + h - 1", "h[no] h[yes] a:h[no] a:h[yes]"),
        ("y ~ (a + b + pos)^2 - a:b", "intercept a b pos a:pos b:pos"),
        ("y ~ factor(k) + k:h", "intercept C(k)[6] C(k)[10] k:h[no] k:h[yes]"),
        ("y ~ poly(a,2)*h", "intercept a a^2 h[yes] a:h[yes] a^2:h[yes]"),
        ("y ~ I(a**2) + log(pos+1)", "intercept I(a^2) log(pos+1)"),
        ("y ~ 1", "intercept"),
    ],
)
def test_terms_follow_r(formula, terms):
    assert [name.replace(" ", "") for name in diagnosed(formula).plan.names] == terms.split()


def test_a_dot_is_every_column_with_no_other_role():
    report = diagnosed("log(y) ~ . - b - g | firm", weights="w", exclude="year")
    assert report.plan.features == ("a", "pos", "lot area", "h", "k")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (
            "y ~ a + poss",
            r"no column 'poss', at character 9 \(y ~ a \+ ▸poss\)\. Did you mean pos\?",
        ),
        ("y ~ a + * b", "A name is missing, at character 9"),
        ("y ~ log(a", r"A \) is missing"),
        ("y ~ lot area", "backticks"),
        ("y ~ `lot area", "never closed"),
        ("y + a", "has a ~"),
        ("y ~ a^2", r"write I\(x\^2\)"),
        ("y ~ 2 * a", r"use I\(\)"),
        ("y ~ log(g)", "'g' is text"),
        ("y ~ y + a", "is the target"),
        ("y ~ poly(a, 99)", "whole number"),
        ("y ~ C(a + 1)", "one column"),
        ("y ~ a | log(b)", "Only columns"),
        ("y ~ 1 | firm", "Name a feature"),
        ("y ~ exp(w * 20)", "beyond 1e±100"),
        ("y ~ __import__(a)", "no function '__import__'"),
        ("y ~ I(open('x'))", "cannot have"),
        ("y ~ " + "(" * 500 + "a" + ")" * 500, "nested more than"),
        ("y ~ I(" + "-" * 5000 + "a)", "nested more than"),
        ("y ~ C(a) * C(b)", "The limit is 1,000"),
    ],
)
def test_a_bad_formula_is_explained(formula, message):
    with pytest.raises(InputError, match=message):
        diagnosed(formula)


def test_a_log_of_zero_names_the_rows_unless_they_are_left_out_anyway():
    frame = survey()
    frame.loc[[2, 40, 41], "pos"] = 0.0
    frame.loc[41, "a"] = np.nan
    with pytest.raises(InputError, match=r"log\(pos\) has no value in data rows 3 and 41: a log"):
        diagnosed("y ~ a + log(pos)", frame)


def test_odd_names_survive_writing_and_export():
    odd = {"a": "it's `a`", "b": "C", "pos": "lambda", "g": 'x") + f("', "h": "I"}
    frame = survey().rename(columns=odd)
    text = r"y ~ `it" + "'" + r's \`a\`` * `x") + f("` + poly(C, 2) + log(lambda) + I'
    report = diagnosed(text, frame)
    assert_same_coefficients(report, peer(report, frame))
    table = read_table(frame)
    assert resolve(table, read_formula(table, formula_text(report.plan.model))) == report.plan.model


def test_powers_of_whole_numbers_are_exported_as_real_ones():
    frame = survey()
    report = diagnosed("y ~ I(k^-1) + I(year^6/10^20)", frame)
    assert_same_coefficients(report, peer(report, frame))


def test_an_interaction_with_timestamps_keeps_its_digits():
    frame = survey().assign(seconds=np.arange(160) * 37.0)
    near, far = (
        diagnosed("y ~ t * g", frame.assign(t=frame.seconds + start)).to_dict()
        for start in (0, 1.7e9)
    )
    for name in ("t", "t:g[west]"):
        assert far["coefficients"][name] == pytest.approx(near["coefficients"][name], rel=1e-11)
    assert far["level"] == "clean"


def test_the_formula_for_r():
    frame = survey()
    frame["g"] = frame.g.replace("west", "West")
    report = diagnosed("log(y) ~ poly(a, 2) + g * `lot area` | firm", frame, weights="w")
    base = 'relevel(factor(g), "West")'
    assert report.exported("r").call == (
        f"fit <- lm(log(y) ~ factor(firm) + a + I(a^2) + {base} + `lot area` + {base}:`lot area`, "
        "data, weights = w)"
    )


def test_weights_reach_the_vifs_and_the_rows():
    frame = survey()
    frame.loc[:4, "w"] = 0.0
    report = hatspace.diagnose(frame, "y", ["a", "b", "g"], weights="w")
    used = frame[5:]
    assert report.vif["a"] == pytest.approx(
        1 / (1 - smf.wls("a ~ b + g", used, weights=used.w).fit().rsquared)
    )
    assert "Left out 5 rows with a weight of 0." in report.notes
    model = smf.wls("y ~ a + b + g", used, weights=used.w)
    assert report.r_squared == pytest.approx(model.fit().rsquared)
    influence = OLSInfluence(OLS(model.wendog, model.wexog).fit())
    for row in report.rows:
        assert row.leverage == pytest.approx(influence.hat_matrix_diag[row.row - 6])
        assert row.cooks_distance == pytest.approx(influence.cooks_distance[0][row.row - 6])
    frame.loc[7, "w"] = -1
    with pytest.raises(InputError, match="negative, and 'w' is in data row 8"):
        hatspace.diagnose(frame, "y", weights="w")


def test_a_cross_table_counts_rows_whatever_their_weights():
    frame = survey(600)
    frame["twin"] = frame.g.where(np.arange(600) > 8, "north") + "ern"
    plain, weighted = (diagnosed("y ~ g + twin", frame, weights=w) for w in (None, "w"))
    assert weighted.findings[0].cross_table == plain.findings[0].cross_table
    assert np.sum(plain.findings[0].cross_table.counts) == 600


def test_gaps_can_be_a_level():
    frame = survey(gaps=True)
    report = diagnosed("y ~ b * g + C(k)", frame, gaps_as_level=True)
    assert report.problem.design.samples == len(frame)
    assert {"g[(missing)]", "k[(missing)]", "b:g[(missing)]"} < set(report.plan.names)
    assert_same_coefficients(
        report, smf.ols("y ~ b * g + C(k)", frame.fillna({"g": "z", "k": 99})).fit()
    )
    assert_same_coefficients(report, peer(report, frame))


def test_an_interaction_overlaps_harmlessly_with_its_main_effects():
    report = diagnosed("y ~ a * b + b * g")
    assert report.vif["a:b"] > 10
    assert (report.verdict.level, report.findings) == ("clean", [])
    assert "a:b is an interaction" in report.false_alarms[0]


def test_no_drop_takes_a_main_effect_from_under_its_interaction():
    frame = survey()
    frame["twin"] = frame.a + 0.01 * frame.pos
    assert [found.drops for found in diagnosed("y ~ a * g + twin", frame).findings] == [("twin",)]
    for found in diagnosed("y ~ a * g + twin * h", frame).findings:
        assert not {"a", "twin", "g", "h"} & set(found.drops)
    for found in diagnosed("y ~ a * one", frame.assign(one=3.0)).findings:
        assert found.drops in ((), ("a:one",))


@pytest.mark.parametrize("cell", [("north", "no"), ("west", "no"), ("west", "yes")])
def test_an_empty_cell_is_an_exact_finding(cell):
    frame = survey()
    frame = frame[(frame.g != cell[0]) | (frame.h != cell[1])]
    report = diagnosed("y ~ g * h", frame, tests="g:h")
    (found,) = report.findings
    assert (report.verdict.level, found.drops) == ("exact", ())
    assert "g:h" in found.features
    assert "degree" not in found.advice
    small, full = (smf.ols(text, frame).fit() for text in ("y ~ g + h", "y ~ g * h"))
    f, _, df = full.compare_f_test(small)
    assert (report.tests[0].test.f, report.tests[0].test.df) == pytest.approx((f, df))


def test_an_empty_cell_at_a_base_level_is_named():
    frame = survey().query("not (g == 'north' and h == 'yes')")
    (finding,) = diagnosed("y ~ g * h", frame).findings
    assert finding.explanation.endswith("No row has g[north] with h[yes].")


def test_weights_may_be_values():
    frame = survey()
    X = frame[["a", "b"]].to_numpy()
    by_name = diagnosed("y ~ a + b", weights="w").estimates.standard_errors
    report = hatspace.diagnose(X, frame.y.to_numpy(), weights=frame.w.to_numpy())
    assert report.estimates.standard_errors == pytest.approx(by_name)
    with pytest.raises(InputError, match="name of its column for weights"):
        hatspace.diagnose("survey.csv", "y", weights=frame.w)
