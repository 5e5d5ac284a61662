"""Tables on which a verdict, an equation or a drop is easily wrong."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

import hatspace
from hatspace.diagnosis.rendering.charts import CHARTS
from hatspace.diagnosis.rendering.listings import listings
from hatspace.diagnosis.rendering.terminal import print_report
from hatspace.palette import LIGHT
from tests import reference
from tests.diagnosis.tables import check_equation, design, labels

ROWS = 300
RANDOM = np.random.default_rng(1)
A, B, C, NOISE = RANDOM.normal(size=(4, ROWS))
COUNT, OTHER = RANDOM.integers(8, 99, (2, ROWS)).astype(float)
FLAG = 1.0 * (RANDOM.random(ROWS) < 0.5)
CITY = RANDOM.permutation(ROWS) % 12


def diagnose(columns, **options):
    rows = len(next(iter(columns.values())))
    y = np.random.default_rng(2).normal(size=rows)
    return hatspace.diagnose({"y": y} | columns, "y", **options)


def only_finding(columns, **options):
    (found,) = diagnose(columns, **options).findings
    return found


def changed(values, row, by):
    return values + by * np.isin(np.arange(len(values)) + 1, row)


def real(name, target, rows=None):
    return hatspace.diagnose(pd.read_csv(reference.path("real", f"{name}.csv"))[:rows], target)


def is_on_the_verdict(parameter):
    (case,) = parameter.values
    return not case or "level" in case["expected"] or case["file"] == "one_level_left.csv"


@pytest.mark.parametrize("case", [*filter(is_on_the_verdict, reference.cases("reports"))])
def test_reported_verdicts(case, diagnose_json):
    expected = case["expected"]
    report = diagnose_json(reference.path("reports", case["file"]), *case["args"])
    assert report["level"] == expected.get("level", report["level"])
    assert all(name in report["verdict"] for name in expected.get("verdict_names", ()))
    assert all(name in " ".join(report["notes"]) for name in expected.get("notes_name", ()))
    if "together" in expected:
        (found,) = (
            d for d in report["dependencies"] if {*expected["together"]} <= {*d["features"]}
        )
        assert found["drop"] == expected.get("drop", found["drop"])


@reference.needed
def test_real_tables():
    assert "up to 22 times" in real("hitters", "Salary").verdict.headline
    regions = " + ".join(f"reg66{at}" for at in range(1, 10))
    assert f"{regions} = 1" in [found.equation for found in real("card", "lwage").findings]
    assert [(f.kind, f.row, f.drops) for f in real("cps78_85", "lwage").findings] == [
        ("exact", None, ("year",)),
        ("broken rule", 900, ("age",)),
    ]
    assert [found.kind for found in real("tecator", "fat").findings] == ["spectrum"]
    assert [found.kind for found in real("tecator", "fat", 60).findings] == ["wide"]
    ames = real("ames", "SalePrice")
    assert "1,774 of 2,930 rows" in ames.verdict.cautions[0]
    assert ("Exterior 1st", "Exterior 2nd") in [found.features for found in ames.findings]


def test_a_power_must_hold_in_every_row_and_not_only_in_a_sample():
    wave = np.repeat(np.arange(20.0, 30), 900)
    assert diagnose({"wave": wave, "visits": wave**2}).verdict.level == "clean"
    for row in (5001, 5002, 5003):
        visits = changed(wave**2, row, 300)
        assert diagnose({"wave": wave, "visits": visits}).verdict.level == "overlap"


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"a": COUNT + 99, "f": FLAG, "af": (COUNT + 99) * FLAG}, "af is a product of a and f"),
        (
            {"a": COUNT + 99, "f": labels(FLAG, "s"), "af": (COUNT + 99) * FLAG},
            "product of a and f",
        ),
        ({"x": (A + 15).round(2), "sq": ((A + 15) ** 2).round(2)}, "sq is a power of x"),
        ({"x": COUNT + 99, "cube": (COUNT + 99) ** 3}, "cube is a power of x"),
        ({"t": 1.7e9 + 900 * COUNT, "t2": (1.7e9 + 900 * COUNT) ** 2}, "t2 is a power of t"),
    ],
)
def test_products_are_harmless(columns, words):
    report = diagnose(columns)
    assert max(report.vif.values()) > 10
    assert (report.verdict.level, report.findings) == ("clean", [])
    assert words in report.false_alarms[0]


def test_dask_gives_the_same_findings():
    import dask.dataframe

    columns = {"a": COUNT, "square": COUNT**2, "b": OTHER, "t": changed(COUNT + OTHER, 250, 2)}
    frame = pd.DataFrame(columns | {"gappy": np.where(np.arange(ROWS) < 90, np.nan, A), "y": B})
    whole = hatspace.diagnose(frame, "y")
    parts = hatspace.diagnose(dask.dataframe.from_pandas(frame, npartitions=4), "y")
    assert [found.row for found in parts.findings] == [250]
    assert (parts.verdict, parts.false_alarms) == (whole.verdict, whole.false_alarms)


def test_a_logarithm_is_no_power():
    assert diagnose({"x": COUNT + 99, "log": np.log(COUNT + 99)}).verdict.level == "overlap"


@pytest.mark.parametrize("twin", [2 * COUNT, COUNT + A])
def test_a_main_effect_stays_under_its_product(twin):
    columns = {"schooling": COUNT, "f": FLAG, "both": COUNT * FLAG, "a": twin}
    assert only_finding(columns | {"y": twin + NOISE / 9}).drops in [("a",), ()]
    assert only_finding(columns).drops == ("a",)


def test_nesting_is_called_nesting_and_the_coarser_feature_goes():
    columns = {"city": labels(CITY, "c"), "country": labels(CITY // 4, "k"), "size": A[CITY]}
    findings = diagnose(columns).findings
    assert {(f.kind, f.equation, f.drops) for f in findings} == {
        ("nested", None, ("country",)),
        ("nested", None, ("size",)),
    }
    assert "city is nested in country" in " ".join(f.explanation for f in findings)


def test_a_flag_for_the_base_level_is_named_for_it():
    found = only_finding({"plan": labels(CITY % 3, "p"), "is_first": 1.0 * (CITY % 3 == 0)})
    assert (found.explanation, found.drops) == (
        "is_first is 1 just where plan is p0.",
        ("is_first",),
    )


def test_factors_that_share_a_level_are_not_dropped():
    second = labels(np.where(CITY == 0, 9, COUNT % 3).astype(int), "m")
    found = only_finding({"a": labels(CITY, "c"), "b": second})
    assert (found.kind, found.drops) == ("shared levels", ())
    assert found.explanation == "a is c0 just where b is m9, in 25 rows."


def test_the_cross_table_counts_the_rows():
    home = CITY % 3
    work = np.where(np.arange(ROWS) < 6, (home + 1) % 3, home)
    found = only_finding({"home": labels(home, "h"), "work": labels(work, "w")})
    table = found.cross_table
    counts = pd.crosstab(labels(home, "h"), labels(work, "w"))
    counts = counts if table.labels[0][0] == "h" else counts.T
    assert table.counts == counts.loc[table.labels, table.headings[1:]].to_numpy().tolist()
    assert "in 98.0% of the rows" in found.explanation


def test_a_factors_figures_agree_with_canonical_correlations():
    columns = {"g": labels(CITY, "c"), "a": CITY + A / 2, "b": B}
    report = diagnose(columns)
    own, rest = (np.linalg.qr(design(columns, names))[0][:, 1:] for names in (["g"], ["a", "b"]))
    inflations = 1 / (1 - np.linalg.svd(own.T @ rest, compute_uv=False) ** 2)
    adjusted = report.to_dict()["adjusted_vif"]
    assert adjusted["g"] == pytest.approx(inflations.prod() ** (1 / 22))
    assert adjusted["a"] == pytest.approx(report.vif["a"] ** 0.5)
    assert f"up to {inflations[0] ** 0.5:.2g} times" in report.verdict.headline
    shown = [row[-1] for row in listings(report)["coefficients"].rows if row[0].startswith("g")]
    assert shown == [f"adjusted {adjusted['g']:.3g}", *[""] * 11]


@pytest.mark.parametrize(
    ("columns", "features", "equation"),
    [
        ({"y": A + B}, ("a", "b"), "y = a + b"),
        ({"y": A + B + C, "ab": A + B}, ("c", "ab"), "y = c + ab"),
        ({"y": (36 * A + 30 * B).round(1)}, ("a", "b"), "y ≈ 36 * a + 30 * b"),
        ({"y": (36 * A + 30 * B).round(1) * 0.5}, ("a", "b"), "y ≈ 18 * a + 15 * b"),
        ({"y": [float(f"{v:.4g}") for v in 90 * A + 30 * B]}, ("a", "b"), "y ≈ 90 * a + 30 * b"),
        ({"y": changed(A + B, 18, 3)}, ("a", "b"), "y ≈ a + b"),
        ({"y": CITY**2, "g": labels(CITY, "c")}, ("g",), None),
        ({"y": np.log(COUNT).round(4), "wage": COUNT}, ("wage",), None),
        ({"y": np.exp(A)}, ("a",), None),
        ({"y": COUNT / OTHER**2 * 703, "w": COUNT, "h": OTHER}, ("w", "h"), None),
    ],
)
def test_a_leak_names_the_fewest_features(columns, features, equation):
    report = diagnose({"a": A, "b": B, "c": C} | columns)
    found = report.findings[0]
    assert (report.verdict.level, found.features, found.drops) == ("leak", features, features)
    assert found.equation == equation


@pytest.mark.parametrize(
    "y",
    [2 * COUNT + NOISE / 2, 1.0 * (COUNT > 50), (COUNT / 20).round(), np.log(COUNT) + NOISE / 50],
)
def test_a_close_fit_is_no_leak(y):
    assert diagnose({"x": COUNT, "a": A, "y": y}).verdict.level == "clean"


@pytest.mark.parametrize("new_targets", [False, True])
def test_rows_that_repeat_count_once(new_targets):
    X = np.tile(np.random.default_rng(3).normal(size=(41, 20)), 3)
    columns = {f"x{at}": x for at, x in enumerate(X[1:])} | ({} if new_targets else {"y": X[0]})
    report = diagnose(columns | {"copy": X[1]})
    assert report.verdict.headline == "Too few rows: 20 distinct (of 60) for 42 terms."
    assert [found.kind for found in report.findings] == ["wide", "duplicate"]


def test_high_vifs_that_luck_explains_are_no_all_clear():
    X = np.random.default_rng(3).normal(size=(26, 30))
    report = diagnose({f"x{at}": x for at, x in enumerate(X)})
    assert (report.verdict.level, report.findings) == ("few rows", [])


def test_the_verdict_says_what_it_did_not_see():
    gappy = {"most": np.where(CITY < 5, np.nan, B), "some": np.where(CITY == 11, np.nan, C)}
    verdict = diagnose({"a": A, "zip": labels(np.arange(ROWS) % 250, "z")} | gappy).verdict
    assert "Nothing to fix" not in verdict.headline
    assert verdict.cautions == (
        "Gaps took out 150 of 300 rows, leaving 150. Leaving out most would bring back 125.",
        "Left out, and so not checked: zip. The notes say why.",
    )


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_spectrum_is_one_finding(noise):
    random = np.random.default_rng(4)
    X = random.normal(size=(60, 5)) @ random.normal(size=(5, ROWS))
    X += noise * random.normal(size=X.shape)
    found = only_finding({f"x{at}": x for at, x in enumerate(X)})
    assert (found.kind, len(found.features), found.exact) == ("spectrum", 60, not noise)
    assert "About 5 directions" in found.explanation


@pytest.mark.parametrize(("rows", "by"), [(300, 1), (300, 5000), (9000, -2)])
def test_the_one_row_that_breaks_a_rule_is_named(rows, by):
    a, b = np.random.default_rng(5).integers(0, 99, (2, rows))
    found = only_finding({"a": a, "b": b, "total": changed(a + b, rows - 7, by)})
    assert (found.kind, found.row) == ("broken rule", rows - 7)
    assert f"total is {abs(by)} too {'high' if by > 0 else 'low'}" in found.explanation


def test_a_few_wrong_rows_are_not_put_down_to_rounding():
    total = changed(COUNT + OTHER, [4, 9, 44], 1)
    assert only_finding({"a": COUNT, "b": OTHER, "total": total}).kind == "near"


def test_equations_are_plain():
    start = 1.7e9 + 30_000 * COUNT
    for end, written in [
        (start + 1700000012, "end = start + 1700000012"),
        (start + 1300 + 400 * (A - A.mean()), "end ≈ start + 1300"),
    ]:
        assert only_finding({"start": start, "end": end}).equation == written
        check_equation(written, {"start": start, "end": end})


def test_dates_are_explained_in_readable_units():
    start = np.datetime64("2023-01-01T00:00:00") + (9000 * COUNT).astype("timedelta64[s]")
    found = only_finding({"start": start, "end": start + np.timedelta64(90, "m")})
    assert found.equation == "end = start + 0.0625"
    assert "0.0625 is 90 minutes" in found.explanation


def test_duplicate_means_equal():
    stamps = 1.7e15 + COUNT
    columns = {"c": 2 * A, "one": A, "two": A, "sum": A + B, "b": B, "t": stamps, "u": stamps + 1}
    duplicates = [f.equation for f in diagnose(columns).findings if f.kind == "duplicate"]
    assert duplicates == ["two = one"]


def test_no_drop_is_offered_where_the_difference_is_the_signal():
    found = only_finding({"a": A, "b": A + B / 20, "y": B + C / 5})
    assert not found.drops
    assert "R² falls from 0.9" in found.advice


def test_dropping_a_copy_with_gaps_says_that_rows_return():
    found = only_finding({"whole": A, "part": np.where(CITY == 0, np.nan, A)})
    assert found.advice.startswith("Drop part: on these rows the fit stays the same, and 25 more")


def test_a_copy_of_a_timestamp_with_powers():
    stamps = 1.7e9 + 900 * COUNT
    found = only_finding({"t": stamps, "u": stamps + 1000}, degree={"t": 3})
    assert (found.equation, found.drops) == ("u = t + 1000", ("u",))


def test_rounding_dust_shows_as_zero():
    x = np.array([-0.3, -0.1, 0.1, 0.3])
    for columns in ({"x": x, "y": x**2}, {"x": A, "z": B, "y": 0.1 * A}):
        table = listings(diagnose(columns))["coefficients"]
        assert not re.search(r"e−\d\d", f"{table.rows} {table.caption}")
        assert table.rows[-1][1] == "0"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp437", "ascii"])
def test_the_terminal_form_survives_any_code_page(encoding, tmp_path):
    file = tmp_path / "houses.csv"
    pd.DataFrame({"a": A, "b": A + B / 9, "面积": C, "y": NOISE - 5 * C}).to_csv(file, index=False)
    stream = io.TextIOWrapper(io.BytesIO(), encoding, errors="replace")
    print_report(hatspace.diagnose(file, "y"), Console(file=stream, width=120))
    stream.seek(0)
    text = stream.read()
    assert "?" not in text
    assert "houses.csv" in text
    assert re.search(r" [-−][45]\.\d+ ", text)
    assert not re.search(r" $", text, re.MULTILINE)


def test_charts_keep_long_names_apart_and_their_numbers_readable():
    def heat_map(count):
        X = np.random.default_rng(6).normal(size=(count, ROWS))
        report = diagnose({f"household income in {2010 + at}": x for at, x in enumerate(X)})
        return CHARTS["correlations"].draw(report, LIGHT)

    assert len(set(heat_map(8)["layout"]["xaxis"]["ticktext"])) == 8
    assert "texttemplate" not in heat_map(8)["data"][0]
    assert heat_map(3)["data"][0]["textfont"]["size"] >= 10
