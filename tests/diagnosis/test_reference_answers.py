"""NIST's certified sets, other software's printed figures, and the hard tables."""

from decimal import Decimal

import numpy as np
import pytest

import hatspace
from geometry.exact import as_fractions, correct_digits
from tests import reference

NIST_DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": 1}
NIST_DEGREES |= {f"Wampler{number}": 5 for number in range(1, 6)}


def model_arguments(kind, case):
    arguments = [reference.path(kind, case["file"]), "--target", case["target"]]
    if "features" in case:
        arguments += ["--features", ",".join(case["features"])]
    return arguments + ["--no-intercept"] * (not case["intercept"])


@reference.needed
@pytest.mark.parametrize("name", NIST_DEGREES)
def test_nist_to_13_digits(name, tmp_path, diagnose_json):
    rows, certified = reference.nist(name)
    names = ["y", *(f"x{at}" for at in range(1, len(rows[0])))]
    file = tmp_path / "set.csv"
    file.write_text("\n".join(",".join(row) for row in [names, *rows]))
    options = ["--degree", f"x1={NIST_DEGREES[name]}"] + ["--no-intercept"] * ("NoInt" in name)
    report = diagnose_json(file, "--target", "y", *options)
    coefficients, errors = as_fractions(certified).T
    assert correct_digits(list(report["coefficients"].values()), coefficients) >= 13
    found = list(report["standard_errors"].values())
    assert found == pytest.approx(errors.astype(float), rel=1e-10, abs=1e-12)


@reference.needed
@pytest.mark.parametrize("name", [name for name in NIST_DEGREES if name != "Filip"])
def test_nist_from_plain_arrays(name):
    """Filip's powers cannot be handed over in float64 without losing six digits."""
    rows, certified = reference.nist(name)
    data = np.array(rows, dtype=float)
    columns = [data[:, 1:] ** power for power in range(1, NIST_DEGREES[name] + 1)]
    X = np.column_stack([np.ones(len(data))] * ("NoInt" not in name) + columns)
    found = hatspace.fit(X, data[:, 0]).coefficients
    assert correct_digits(found, as_fractions(certified)[:, 0]) >= 13


@pytest.mark.parametrize("case", reference.cases("published"))
def test_published_figures_to_their_printed_digits(case, diagnose_json):
    report = diagnose_json(*model_arguments("published", case))
    assert report["rows_used"] == case["rows_used"]
    for key, printed in case["expected"].items():
        found = list(report[key].values()) if isinstance(report[key], dict) else report[key]
        for value, text in zip(np.ravel(found), np.ravel(printed), strict=True):
            assert Decimal(value).quantize(Decimal(text)) == Decimal(text), key


@pytest.mark.parametrize("case", reference.cases("hard"))
def test_hard_tables(case, diagnose_json):
    report = diagnose_json(*model_arguments("hard", case), "--fitted")
    expected, tolerance = case["expected"], case["tolerance"]
    assert (report["rank"], report["rows_used"]) == (expected["rank"], expected["rows_used"])
    assert sorted(found["columns"] for found in report["dependencies"]) == sorted(
        expected["dependencies"]
    )
    largest = np.abs(expected["fitted"]).max()
    assert report["fitted"] == pytest.approx(expected["fitted"], rel=0, abs=tolerance * largest)
    for key in expected.keys() & {"r_squared", "leverage", "coefficients", "vif"}:
        found = report[key]
        if isinstance(found, dict):
            found = {name: value for name, value in found.items() if value is not None}
        assert found == pytest.approx(expected[key], rel=tolerance, abs=0), key
