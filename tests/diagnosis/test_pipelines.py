"""What scripts and CI need: any input, no target, an exit code, and frames."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import hatspace
from tests.diagnosis.tables import labels, tangled

ROWS = 300
A, B, C, NOISE = np.random.default_rng(0).normal(size=(4, ROWS))
CITY = np.arange(ROWS) % 12
FRAME = pd.DataFrame({"a": A, "b": A + B / 9, "c": C, "g": labels(CITY, "c"), "y": A + NOISE})


@pytest.fixture
def file(tmp_path):
    FRAME.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def test_excluded_columns_leave_the_model(file, diagnose_json):
    assert [*diagnose_json(file, "--target", "y", "--exclude", "B,g")["vif"]] == ["a", "c"]
    assert hatspace.diagnose(FRAME, "y", ["a", "b"], exclude="b").plan.features == ("a",)
    crowded = FRAME.assign(zip=labels(np.arange(ROWS) % 250, "z"))
    assert hatspace.diagnose(crowded, "y", exclude=["b", "zip"]).verdict.cautions == ()


@pytest.mark.parametrize(("name", "words"), [("nope", "no column 'nope'"), ("y", "the target")])
def test_a_wrong_exclusion_is_refused(name, words):
    with pytest.raises(hatspace.InputError, match=words):
        hatspace.diagnose(FRAME, "y", exclude=name)


@pytest.mark.parametrize("seed", range(8))
def test_features_alone_have_the_same_vifs_and_exact_findings(seed):
    columns = tangled(seed)
    whole, alone = hatspace.diagnose(columns, "y"), hatspace.diagnose(columns, exclude="y")
    assert alone.level == whole.level
    assert alone.vif == pytest.approx(whole.vif, nan_ok=True, rel=1e-6)
    assert [f.features for f in alone.findings if f.exact] == [
        f.features for f in whole.findings if f.exact
    ]


def test_with_no_target_nothing_is_said_of_a_fit(file, cli, diagnose_json):
    record = diagnose_json(file, "--fitted")
    assert [*record["vif"]] == ["a", "b", "c", "g", "y"]
    assert {record[key] for key in ("coefficients", "r_squared", "intervals", "fitted")} == {None}
    assert record["dependencies"][0]["drop"] == "b"
    text = cli("diagnose", file)[1] + hatspace.diagnose(file)._repr_html_()
    assert not any(words in text for words in ("Cook", "fit stays", "target", "R² =", "R² stays"))


def test_a_formula_needs_no_target_except_on_the_page():
    alone = hatspace.diagnose(FRAME, formula="~ a * c + b | g")
    assert alone.vif == pytest.approx(hatspace.diagnose(FRAME, formula="y ~ a * c + b | g").vif)
    pruned = hatspace.prune(FRAME, exclude="y")
    assert hatspace.diagnose(FRAME, formula=pruned.formula).vif == pytest.approx(pruned.after.vif)
    with pytest.raises(hatspace.InputError, match="target is missing"):
        hatspace.explore(FRAME, formula="~ a")


def test_a_test_needs_a_target():
    with pytest.raises(hatspace.InputError, match="features alone"):
        hatspace.diagnose(FRAME, tests="a, b")


def test_a_factor_alone_is_not_too_few_rows():
    assert hatspace.diagnose({"g": labels(CITY, "c")}).level == "clean"


def test_features_alone_on_dask():
    import dask.dataframe

    parts = hatspace.diagnose(dask.dataframe.from_pandas(FRAME, npartitions=3))
    assert parts.verdict == hatspace.diagnose(FRAME).verdict


def test_bare_arrays():
    X = FRAME[["a", "b", "c"]].to_numpy()
    expected = np.linalg.lstsq(np.column_stack([np.ones(ROWS), X]), FRAME["y"])[0]
    both = np.column_stack([X, FRAME["y"]])
    for arguments in [(X, FRAME["y"]), (both, -1), (both.tolist(), "x3")]:
        found = hatspace.diagnose(*arguments).to_dict()["coefficients"]
        assert [*found] == ["intercept", "x0", "x1", "x2"]
        assert [*found.values()] == pytest.approx(expected)
    assert hatspace.diagnose(X).findings[0].features == ("x0", "x1")
    apart = hatspace.diagnose(FRAME.drop(columns="y"), FRAME["y"])
    assert apart.to_dict() == hatspace.diagnose(FRAME, "y").to_dict()


@pytest.mark.parametrize(
    "arguments", [(A,), (np.ones((9, 2)), A), (np.ones((9, 2)), 5), ([[1], []],)]
)
def test_arrays_of_the_wrong_shape_are_refused(arguments):
    with pytest.raises(hatspace.InputError):
        hatspace.diagnose(*arguments)


@pytest.mark.parametrize(
    ("level", "code"), [("overlap", 1), ("exact", 0), ("few rows", 0), ("few-rows", 0), ("bad", 2)]
)
def test_fail_on(file, cli, level, code):
    found, output, _ = cli("diagnose", file, "--target", "y", "--json", "--fail-on", level)
    assert (found, bool(output)) == (code, code < 2)


def test_frames():
    report = hatspace.diagnose(FRAME.assign(d=2 * C), "y")
    record, table = report.to_dict(), report.coefficient_frame("pandas").set_index("term")
    assert table.loc["a", "coefficient"] == record["coefficients"]["a"]
    assert table.loc["a", ["low", "high"]].tolist() == record["intervals"]["a"]
    assert np.isnan(table.loc["d", "coefficient"])
    high = report.vif_frame().filter(pl.col("vif") > 10)
    assert high["feature"].to_list() == ["a", "b", "c", "d"]
    assert high["vif"][0] == pytest.approx(record["vif"]["a"])
