"""Prune and the other remedies, from Python, the command line and the page."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatspace
from hatspace.pages.diagnose.comparison import compare
from hatspace.pages.diagnose.remedies_panel import remedies_panel
from hatspace.tables.table import Table
from tests import reference
from tests.diagnosis.tables import design, fitted, labels, tangled
from tests.scenes.helpers import after, study_of, words

ROWS = 300
A, B, C, D, NOISE = np.random.default_rng(0).normal(size=(5, ROWS))
FLAG = 1.0 * (D > 0)
TABLE = {"a": A, "b": A + B / 9, "c": C, "sum": A + C + D / 20, "y": A + C + NOISE}


def worst_vifs(columns, features):
    """From canonical correlations, with numpy alone."""

    def basis(names):
        u, values, _ = np.linalg.svd(design(columns, names), full_matrices=False)
        u = u[:, values > 1e-10 * values[0]]
        u, values, _ = np.linalg.svd(u - u.mean(axis=0), full_matrices=False)
        return u[:, values > 0.5]

    def vif(name):
        rest = basis([other for other in features if other != name])
        closest = np.linalg.svd(basis([name]).T @ rest, compute_uv=False).max(initial=0)
        return 1 / max(1 - closest**2, 1e-16)

    return {name: vif(name) for name in features}


@given(st.integers(0, 10**6), st.sampled_from([2.5, 10]))
def test_each_step_is_true_and_the_end_is_under_the_limit(seed, limit):
    columns = tangled(seed)
    result = hatspace.prune(columns, "y", max_vif=limit)
    left = list(result.before.plan.features)
    for step in result.pruning.steps:
        found = worst_vifs(columns, left)[step.serves or step.feature]
        assert found > 1e11 if step.vif == np.inf else step.vif == pytest.approx(found, rel=1e-5)
        assert step.vif >= limit
        left.remove(step.feature)
        misses = columns["y"] - fitted(columns, left)
        assert step.r_squared == pytest.approx(1 - misses.var() / columns["y"].var(), abs=1e-8)
    assert left == result.kept
    assert max(worst_vifs(columns, left).values()) < limit


def test_the_worst_goes_first():
    left, expected = ["a", "b", "c", "sum"], []
    while max((vifs := worst_vifs(TABLE, left)).values()) >= 10:
        expected.append(max(vifs, key=vifs.get))
        left.remove(expected[-1])
    assert hatspace.prune(TABLE, "y").dropped == expected


def test_a_kept_feature_is_relieved_by_others_that_are_under_the_limit():
    parts = np.random.default_rng(1).normal(size=(9, ROWS))
    columns = {f"x{at}": x for at, x in enumerate(parts)} | {"all": parts.sum(axis=0) + D / 2}
    result = hatspace.prune(columns, keep="all")
    assert [step.serves for step in result.pruning.steps] == ["all"]
    assert worst_vifs(columns, result.kept)["all"] < 10


def test_kept_features_that_overlap_each_other_cost_no_others():
    result = hatspace.prune(TABLE, "y", keep=["A", "b"])
    assert result.dropped == ["sum"]
    assert result.pruning.over == pytest.approx(
        {name: worst_vifs(TABLE, result.kept)[name] for name in "ab"}
    )
    assert "still too high in a" in repr(result)


@pytest.mark.parametrize("model", [{"formula": "y ~ x * f + twin"}, {"target": "y"}])
def test_main_effects_stay_under_an_interaction(model):
    columns = {"x": A + 9, "f": FLAG, "twin": A + B / 9, "y": NOISE}
    columns |= {} if "formula" in model else {"x:f": (A + 9) * FLAG}
    assert hatspace.prune(columns, keep="x:f", **model).dropped == ["twin"]
    assert hatspace.prune(columns, **model).kept == ["x", "f"]


def test_vifs_count_what_absorbed_factors_and_weights_do():
    firm = np.arange(ROWS) % 30
    columns = TABLE | {"firm": labels(firm, "f"), "size": A[firm], "slow": B[firm] + D / 9}
    columns["w"] = np.exp(C)
    right = "y ~ a + b + c + size + slow"
    absorbed = hatspace.prune(columns, formula=f"{right} | firm", weights="w")
    dummies = hatspace.prune(columns, formula=f"{right} + firm", weights="w", keep="firm")
    assert absorbed.dropped == dummies.dropped
    assert {"size", "slow"} < set(absorbed.dropped)
    for ours, theirs in zip(absorbed.pruning.steps, dummies.pruning.steps, strict=True):
        assert (ours.vif, ours.r_squared) == pytest.approx((theirs.vif, theirs.r_squared))
    assert absorbed.formula.endswith("| firm")


def test_rows_that_return_are_pruned_too():
    hidden = np.arange(ROWS) >= 200
    far = np.where(hidden, 50 * C, 0)
    gappy = np.where(hidden, np.nan, 2 * A)
    result = hatspace.prune({"a": A, "gappy": gappy, "p": B + far, "q": D + far, "y": NOISE}, "y")
    assert [step.rows for step in result.pruning.steps] == [200, 300]
    assert max(result.after.vif.values()) < 10


def test_more_steps_take_no_more_passes(monkeypatch):
    passes, original = [], Table.map
    monkeypatch.setattr(Table, "map", lambda *given: passes.append(given[2]) or original(*given))

    def count(copies):
        noise = np.random.default_rng(2).normal(size=(copies, ROWS))
        passes.clear()
        columns = {f"x{at}": A + x / 9 for at, x in enumerate(noise)} | {"y": NOISE}
        assert len(hatspace.prune(columns, "y").dropped) == copies - 1
        return len(passes)

    assert count(30) == count(3)


def test_dask_prunes_alike():
    import dask.dataframe

    parts = hatspace.prune(dask.dataframe.from_pandas(pd.DataFrame(TABLE), npartitions=3), "y")
    whole = hatspace.prune(TABLE, "y")
    assert parts.dropped == whole.dropped
    assert parts.comparison.held_out_error == pytest.approx(whole.comparison.held_out_error)


@reference.needed
def test_ames_keeps_its_living_area(cli):
    file = reference.path("real", "ames.csv")
    code, output, _ = cli("prune", file, "--target", "SalePrice", "--keep", "Gr Liv Area", "--json")
    record = json.loads(output)
    assert (code, record["before"]["level"], record["after"]["level"]) == (0, "exact", "clean")
    assert "Gr Liv Area" in record["kept"]
    assert max(record["after"]["adjusted_vif"].values()) ** 2 < 10
    again = hatspace.diagnose(file, formula=record["formula"]).to_dict()
    assert again["coefficients"] == pytest.approx(record["coefficients"], rel=1e-6)


def test_the_page_prunes_as_python_does():
    study = study_of(TABLE)
    assert "worst first" not in words(remedies_panel(study))
    study = after(after(study, "toggle_pruning"), "toggle_kept", value="a")
    result = hatspace.prune(TABLE, "y", keep="a")
    assert result.pruning.headline in words(remedies_panel(study))
    study = after(study, "drop", columns=result.dropped)
    assert compare(study).headlines == result.comparison.headlines
    assert "Nothing to drop" in words(remedies_panel(study))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"max_vif": 1}, "above 1"), ({"max_vif": np.nan}, "above 1"), ({"keep": "y"}, "no feature")],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(hatspace.InputError, match=message):
        hatspace.prune(TABLE, "y", **options)


def test_too_few_rows_are_refused():
    with pytest.raises(hatspace.InputError, match="only chance"):
        hatspace.prune(np.random.default_rng(3).normal(size=(10, 30)))


def test_ridge_from_the_command_line(cli, tmp_path):
    pd.DataFrame(TABLE).to_csv(file := tmp_path / "table.csv", index=False)
    options = ["--target", "y", "--drop", "sum", "--ridge", "12.345"]
    record = json.loads(cli("remedy", file, *options, "--json")[1])
    X = design(TABLE, "abc")[:, 1:]
    slopes = np.linalg.solve(X.T @ X + 12.345 * np.eye(3), X.T @ TABLE["y"])
    expected = slopes / [TABLE[name].std() for name in "abc"]
    assert [record["coefficients"][name] for name in "abc"] == pytest.approx(expected)
    assert (record["dropped"], record["penalty"]) == (["sum"], 12.345)
    assert "Cross-validated error" in cli("remedy", file, *options)[1]


def test_remedies_stack_in_python():
    result = hatspace.remedy(TABLE, "y", drop="sum", combine=["a", "b"], scaling="standardise")
    assert result.coefficient_frame()["term"].to_list() == ["intercept", "c", "mean(a, b)"]
    assert (result.before.level, result.after.level) == ("overlap", "clean")
    assert hatspace.remedy(TABLE, "y", as_advised=True).after.level == "clean"
    assert hatspace.remedy(TABLE, "y", components="auto").to_dict()["components"] in (1, 2)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"drop": "nope"},
        {"ridge": -1},
        {"ridge": 1, "components": 1},
        {"components": 99},
        {"scaling": "upside down"},
        {"combine": ["a"]},
    ],
)
def test_bad_remedies_are_refused(options):
    with pytest.raises(hatspace.InputError):
        hatspace.remedy(TABLE, "y", **options)


def test_an_interaction_is_kept_in_either_order():
    result = hatspace.prune(TABLE, formula="y ~ a * c + b", keep="c:a")
    assert result.kept == ["a", "c", "a:c"]


def test_a_pruned_factor_that_is_mostly_gaps_was_checked():
    pool = np.where(D > 1, np.where(A > 0, "indoor", "outdoor"), None)
    columns = {"area": 1.0 * (D > 1), "pool": pool, "c": C, "y": NOISE}
    result = hatspace.prune(columns, "y", keep="area", gaps_as_level=True)
    assert result.dropped == ["pool"]
    assert "not checked" not in result.after.verdict.text
