"""Absorbed factors, against the same models with every dummy written out."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.api import OLS
from statsmodels.stats.outliers_influence import OLSInfluence

import hatspace
from geometry.absorption import Absorption
from hatspace.errors import InputError
from hatspace.models.effects import Grouping
from hatspace.tables.batch import Batch
from tests import reference
from tests.models.tables import assert_same_coefficients, diagnosed, peer, survey

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("absorbed", "dummies"),
    [
        ("firm", "C(firm)"),
        ("firm + year", "C(firm) + C(year)"),
        ("year + g + firm", "C(year) + g + C(firm)"),
        ("g:year + firm + year", "g:C(year) + C(firm)"),
    ],
)
def test_it_is_the_model_with_dummies(absorbed, dummies, weights):
    frame = survey(300, gaps=True).dropna(ignore_index=True)
    report = diagnosed(f"y ~ a + poly(b, 2) + h * log(pos) | {absorbed}", frame, weights=weights)
    others, w = f"b + I(b**2) + h * np.log(pos) + {dummies}", frame.w if weights else 1.0
    fit = smf.wls(f"y ~ a + {others}", frame, weights=w).fit()
    assert_same_coefficients(report, fit)
    assert_same_coefficients(report, peer(report, frame))
    record = report.to_dict(fitted=True)
    assert (record["rank"], record["r_squared"]) == pytest.approx((fit.df_model + 1, fit.rsquared))
    assert record["vif"]["a"] == pytest.approx(
        1 / (1 - smf.wls(f"a ~ {others}", frame, weights=w).fit().rsquared)
    )
    assert record["fitted"] == pytest.approx(fit.fittedvalues.to_numpy())
    influence = OLSInfluence(OLS(fit.model.wendog, fit.model.wexog).fit())
    assert record["leverage"] == pytest.approx(influence.hat_matrix_diag)
    explicit = diagnosed("y ~ a + poly(b, 2) + h * log(pos) + C(firm)", frame, weights=weights)
    if absorbed == "firm":
        assert report.adjusted_vif == pytest.approx(
            {n: explicit.adjusted_vif[n] for n in report.adjusted_vif}
        )


@pytest.mark.parametrize("dense_levels", [0, 500])
@pytest.mark.parametrize("seed", range(40))
def test_the_rank_counts_every_redundancy(seed, dense_levels, monkeypatch):
    """Few rows for many levels leave separate groups, and sums of codes tie three factors."""
    monkeypatch.setattr("geometry.absorption._DENSE_LEVELS", dense_levels)
    random = np.random.default_rng(seed)
    rows = int(random.integers(10, 150))
    codes = [random.integers(0, random.integers(1, 40), rows) for _ in range(random.integers(1, 5))]
    if seed % 4 == 0:
        codes += [codes[0] + codes[-1], codes[0] // 3]
    dummies = np.hstack([np.eye(80)[each] for each in codes])
    weights, column = random.uniform(0.1, 3, rows), random.normal(size=(rows, 1))
    absorption = Absorption(codes, [80] * len(codes), weights)
    assert absorption.rank == np.linalg.matrix_rank(dummies)
    sums = np.split(dummies.T @ (weights[:, None] * column), len(codes))
    left = column - dummies @ np.vstack(absorption.effects(sums, np.linalg.norm(column, axis=0)))
    assert np.abs((dummies.T * weights) @ left).max() < 1e-9


def panel():
    frame, random = survey(400), np.random.default_rng(1)
    by_firm = random.normal(size=200)[frame.firm]
    return frame.assign(
        founded=1e3 + by_firm,
        age=frame.year - 7.3 * by_firm,
        size=by_firm + random.normal(0, 0.1, 400),
        sector=np.where(by_firm > 0, "goods", "services"),
        shifted=2 * frame.a + np.sin(frame.firm),
    )


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("founded", "founded does not vary within firm"),
        ("sector", "sector does not vary within firm"),
        ("year", "year does not vary within year"),
        ("age", "age is a sum of effects of firm and year"),
    ],
)
def test_a_swallowed_column_is_said_plainly(feature, words):
    report = diagnosed(f"y ~ a + {feature} | firm + year", panel())
    (found,) = report.findings
    assert (report.verdict.level, found.drops) == ("exact", (feature,))
    assert found.explanation.startswith(words)
    without = diagnosed("y ~ a | firm + year", panel())
    assert report.estimates.standard_errors[0] == pytest.approx(
        without.estimates.standard_errors[0]
    )
    with pytest.raises(InputError, match=r"nothing is left of .* once firm and year are absorbed"):
        report.with_tests([f"a, {feature}"])


def test_a_column_that_is_mostly_swallowed():
    frame = panel()
    report = diagnosed("y ~ a + size | firm + year", frame)
    (found,) = report.findings
    share = smf.ols("size ~ C(firm) + C(year)", frame).fit().rsquared
    assert found.inflation == pytest.approx(1 / (1 - share))
    assert f"firm and year explain {share:.1%} of size" in found.explanation
    assert f"up to {report.adjusted_vif['size']:.2g} times" in report.verdict.headline


def test_a_relation_that_holds_only_net_of_the_effects():
    report = diagnosed("y ~ a + b + shifted | firm + year", panel())
    (found,) = report.findings
    assert (found.equation, found.exact) == ("shifted = 2 * a", True)
    assert "net of the effects of firm and year" in found.explanation
    assert report.problem.span.determined.tolist() == [False, True, False]


def test_a_level_for_each_row_leaves_too_few_rows():
    frame = survey(12).assign(firm=np.arange(12))
    assert diagnosed("y ~ a + b | firm", frame).verdict.level == "few rows"


def test_a_target_that_the_model_gives_exactly_is_a_leak():
    frame = panel().assign(y=lambda rows: 3 * rows.pos + rows.age)
    (found,) = diagnosed("y ~ a + pos | firm + year", frame).findings
    assert (found.kind, found.equation) == ("leak", "y = 3 * pos")


def test_many_text_levels_in_a_file_and_on_dask(tmp_path):
    random = np.random.default_rng(0)
    rows = 30_000
    person, x = random.integers(0, 4000, rows), random.normal(size=rows)
    frame = pd.DataFrame({"person": [f"P-{at}x" for at in person], "x": x + np.sin(person)})
    frame["w"], frame["year"] = random.uniform(1, 2, rows), random.integers(0, 9, rows) / 7
    frame["y"] = frame.x + np.cos(person) + random.normal(size=rows)
    frame.to_csv(file := tmp_path / "panel.csv", index=False)
    dummies = pd.get_dummies(frame.year, drop_first=True, dtype=float)
    columns = pd.concat([frame[["y", "x"]], dummies], axis=1)
    means = columns.mul(frame.w, axis=0).groupby(person).transform("sum")
    within = (columns - means.div(frame.w.groupby(person).transform("sum"), axis=0)).to_numpy()
    within = within * np.sqrt(frame.w.to_numpy())[:, None]
    expected = np.linalg.lstsq(within[:, 1:], within[:, 0])[0][0]
    for data in (file, dd.from_pandas(frame, npartitions=4)):
        record = diagnosed("y ~ x | person + year", data, weights="w").to_dict()
        assert record["coefficients"]["x"] == pytest.approx(expected, rel=1e-9)
        assert record["rank"] == len(set(person)) + 9


def test_formulas_on_dask():
    frame = survey(3000, gaps=True)
    options = {"weights": "w", "tests": "g:log(pos)", "gaps_as_level": True}
    whole, parts = (
        diagnosed("log(y) ~ g * log(pos) + C(k) + a", data, **options).to_dict()
        for data in (frame, dd.from_pandas(frame, npartitions=5))
    )
    for key in ("coefficients", "standard_errors", "vif"):
        assert parts[key] == pytest.approx(whole[key])
    assert parts["tests"][0] == pytest.approx(whole["tests"][0])


@reference.needed
def test_wagepan(diagnose_json):
    formula = "lwage ~ educ + exper + expersq + married + union | nr + year"
    report = diagnose_json(reference.path("real", "wagepan.csv"), "--formula", formula)
    said = " ".join(found["explanation"] for found in report["dependencies"])
    assert "educ does not vary within nr" in said
    assert "exper is a sum of effects of nr and year" in said
    assert report["coefficients"]["union"] == pytest.approx(0.0800, abs=5e-5)


def test_a_swallowed_main_effect_does_not_cost_its_interaction():
    frame = survey(600).assign(size=lambda rows: rows.firm % 7 - 3.0)
    result = hatspace.prune(frame, formula="y ~ size * h + a | firm")
    assert result.dropped == []
    assert result.pruning.over == {"size": np.inf}
    assert result.before.verdict.headline == "The absorbed factors swallow size."
    assert result.before.verdict.advice == "No harm is done: size:h can be read without it."


def test_what_would_leave_no_model_is_refused():
    with pytest.raises(InputError, match="Every feature would go"):
        hatspace.prune(survey(), formula="y ~ I(firm + a / 99) | firm")
    with pytest.raises(InputError, match="target, so it cannot be absorbed"):
        diagnosed("k ~ a | k")


@pytest.mark.parametrize("levels", [1, 7, 30_000])
def test_scattered_ids_get_their_places_in_order(levels):
    random = np.random.default_rng(0)
    values = np.unique([0.0, *random.integers(-(10**12), 10**12, levels - 1)])
    keys = np.append(random.choice(values, 90_000), [np.nan, -0.0])
    codes = Grouping("id", values=values).codes(Batch(np.arange(len(keys)), {"id": keys}))
    assert (codes == np.searchsorted(values, keys)).all()


@pytest.mark.parametrize(
    ("limit", "cause"), [("_MOST_STEPS", "did not settle in 1 "), ("_MOST_PROBES", "more than 1 ")]
)
def test_a_limit_of_absorbing_is_refused_in_words(monkeypatch, limit, cause):
    monkeypatch.setattr("geometry.absorption._DENSE_LEVELS", 0)
    monkeypatch.setattr(f"geometry.absorption.{limit}", 1)
    random = np.random.default_rng(0)
    table = {name: random.integers(0, 30, 400) for name in "abc"}
    table |= {name: random.normal(size=400) for name in "xy"}
    with pytest.raises(hatspace.InputError, match=f"cannot be absorbed together.*{cause}"):
        hatspace.diagnose(table, formula="y ~ x | a + b + c")
