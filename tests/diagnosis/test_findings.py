import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import hatspace


def diagnose(columns, seed=0, **options):
    rows = len(next(iter(columns.values())))
    y = np.random.default_rng(seed + 1).normal(size=rows)
    return hatspace.diagnose({**columns, "y": y}, "y", **options)


def normal(count, rows=80, seed=0):
    return np.random.default_rng(seed).normal(size=(count, rows))


@given(st.integers(0, 10**6), st.lists(st.integers(2, 5), min_size=1, max_size=5), st.booleans())
def test_planted_dependencies_among_40_columns_come_back_exactly(seed, sizes, exact):
    random = np.random.default_rng(seed)
    X, free, planted = random.normal(size=(400, 40)), list(random.permutation(40)), set()
    for size in sizes:
        lead, *others = group = [free.pop() for _ in range(size)]
        weights = random.uniform(0.5, 2, size - 1) * random.choice([-1, 1], size - 1)
        X[:, lead] = X[:, others] @ weights + (0 if exact else 0.02 * X[:, lead])
        planted.add(frozenset(f"c{column}" for column in group))
    X = (X + random.normal(size=40) * 20) * 10.0 ** random.integers(-6, 7, 40)
    found = diagnose({f"c{at}": column for at, column in enumerate(X.T)}, seed).to_dict()
    assert {frozenset(each["columns"]) - {"intercept"} for each in found["dependencies"]} == planted
    assert {each["exact"] for each in found["dependencies"]} == {exact}


@given(st.integers(0, 10**6), st.integers(60, 500), st.integers(1, 20))
def test_clean_tables_raise_no_alarm(seed, rows, count):
    columns = normal(count, rows, seed) * 10.0 ** np.arange(count)[:, None] + 1e3
    report = diagnose({f"c{at}": column for at, column in enumerate(columns)}, seed)
    assert (report.verdict.headline, report.findings) == ("Nothing to fix.", [])


def test_each_kind_is_named_in_the_users_units():
    parts, labour, celsius, metres, copy = (normal(5) * 20 + 100).round(2)
    north = np.arange(80) % 2
    report = diagnose(
        {
            "parts": parts,
            "labour": labour,
            "invoice": (parts + labour).round(2),
            "celsius": celsius,
            "kelvin": (celsius + 273.15).round(2),
            "m2": metres,
            "ft2": (metres * 10.7639).round(),
            "one": copy,
            "two": copy,
            "flat": np.full(80, 7),
            "nil": np.zeros(80),
            "north": north,
            "south": 1 - north,
        }
    )
    assert {finding.equation: finding.kind for finding in report.findings if finding.exact} == {
        "invoice = parts + labour": "exact",
        "kelvin = celsius + 273.15": "exact",
        "two = one": "duplicate",
        "flat = 7": "constant",
        "nil = 0": "zero",
        "north + south = 1": "dummy trap",
    }
    assert report.findings[-1].kind == "rounding"
    assert report.findings[-1].equation.startswith("ft2 ≈ 10.76")
    assert report.to_dict()["coefficients"]["parts"] is None
    assert "not predictions for rows like these" in report.verdict.detail


def test_more_columns_than_rows():
    report = diagnose(dict(zip("abcdef", normal(6, 4), strict=True)))
    assert [finding.kind for finding in report.findings] == ["wide"]


def test_powers_and_offsets_are_not_called_overlap():
    report = diagnose({"year": 2000 + 20 * np.random.default_rng(0).random(80)}, degree={"year": 2})
    assert min(report.vif.values()) > 1000
    assert not report.findings
    assert "powers of one column" in report.false_alarms[0]


def test_figures_agree_with_statsmodels():
    a, b, c, y = normal(4)
    group = np.array(["p", "q", "r", "s"])[np.arange(80) % 4]
    found = hatspace.diagnose({"a": a, "b": a + b, "g": group, "y": y + c}, "y").to_dict(True)
    X = np.column_stack([np.ones(80), a, a + b, *(group == level for level in "qrs")])
    peer = sm.OLS(y + c, X).fit()
    assert np.array(list(found["intervals"].values())) == pytest.approx(peer.conf_int())
    assert found["leverage"] == pytest.approx(peer.get_influence().hat_matrix_diag)
    distances = peer.get_influence().cooks_distance[0]
    assert max(row["cooks_distance"] for row in found["notable_rows"]) == pytest.approx(
        distances.max()
    )
    R, det = np.corrcoef(X[:, 1:].T), np.linalg.det
    assert found["vif"]["g"] == pytest.approx(det(R[:2, :2]) * det(R[2:, 2:]) / det(R))


def test_rows_that_decide_or_hide():
    a, b = normal(2)
    b = a + b / 100
    b[9] += 5
    rows = {row.row: row for row in diagnose({"a": a, "b": b, "only": np.arange(80) == 3}).rows}
    assert (rows[4].leverage, np.isnan(rows[4].cooks_distance)) == (1, True)
    assert "hides overlap" in rows[10].remark


def test_notes_say_what_was_left_out():
    (a,) = normal(1)
    a[5] = np.nan
    notes = " ".join(diagnose({"a": a, "id": [f"case {at}" for at in range(80)]}).notes)
    assert "1 incomplete row" in notes
    assert "'id'" in notes


def test_names_stay_text_in_the_terminal_and_in_html():
    name = "<img src=x onerror=alert(1)></script>[bold]\x1b[31m"
    report = diagnose({name: normal(1)[0], "b": 2 * normal(1)[0]})
    assert "[bold]" in repr(report)
    assert "\x1b" not in repr(report)
    for html in (report.to_html(), report._repr_html_()):
        assert "&lt;img src=x" in html
        assert "<img src=x" not in html


def test_diagnosing_does_not_load_dash(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,1\n3,5\n")
    code = "import sys, hatspace; hatspace.diagnose(sys.argv[1], 'y').to_html()"
    code += "; print('dash' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path / "t.csv"], text=True)
        == "False\n"
    )
