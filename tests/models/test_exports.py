"""The exported code, run on columns of the types that pandas and R really hold."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from tests.models.tables import assert_same_coefficients, diagnosed, peer, survey

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")


def typed_survey():
    frame = survey(gaps=True)
    days = pd.to_timedelta(frame.pos * 50, unit="D").dt.round("min")
    return frame.assign(
        flag=frame.b > -20,
        other=frame.pos > 3,
        small=(frame.pos * 9).astype("int8"),
        when=pd.Timestamp("2020-01-01") + days,
        lasted=days,
        np=frame.b,
    )


FORMULAS = [
    "y ~ flag:a",
    "y ~ 0 + flag + a",
    "flag ~ a",
    "y ~ poly(small, 2) + log(small) + I(2^-small)",
    "y ~ when + a",
    "y ~ np + log(pos)",
    "y ~ a + b | firm:g + firm",
    "y ~ a + g:h | firm + year",
]


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", [*FORMULAS, "y ~ lasted", "y ~ I(flag + other)"])
def test_statsmodels_gives_the_same_coefficients_from_any_type(formula, weights):
    frame = typed_survey()
    report = diagnosed(formula, frame, weights=weights)
    exec(report.exported("statsmodels").call, scope := {"data": frame})
    for value in report.estimates.coefficients[report.problem.span.determined]:
        assert np.isclose(scope["fit"].params, value, rtol=1e-6, atol=0).any()
    pd.testing.assert_frame_equal(scope["data"], typed_survey())


@pytest.mark.parametrize("formula", ["y ~ a:flag", "y ~ flag:h - 1", "y ~ when + flag"])
def test_a_file_gives_the_same_coefficients_as_pandas_reads_it(formula, tmp_path):
    typed_survey().to_csv(file := tmp_path / "survey.csv", index=False)
    report = diagnosed(formula, file)
    assert_same_coefficients(report, peer(report, pd.read_csv(file)))


@pytest.mark.parametrize(
    ("formula", "is_singular"),
    [("y ~ a | firm + year", False), ("y ~ a | firm:h + year:h", True), ("y ~ a + I(2 * a)", True)],
)
def test_the_code_says_when_statsmodels_gets_dependent_columns(formula, is_singular):
    assert ("exactly dependent" in diagnosed(formula).exported("statsmodels").call) == is_singular


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("formula", [*FORMULAS, "y ~ firm + a | firm + firm:h"])
def test_r_gives_the_same_coefficients(formula, tmp_path):
    typed_survey().to_csv(file := tmp_path / "survey.csv", index=False)
    report = diagnosed(formula, file, weights="w")
    script = f"""data <- read.csv("survey.csv", na.strings = "")
        {report.exported("r").call}
        cat(fit$rank, format(na.omit(coef(fit)), digits = 15))"""
    printed = subprocess.check_output(["Rscript", "-"], input=script, text=True, cwd=tmp_path)
    rank, *theirs = map(float, printed.split())
    assert rank == report.problem.rank
    for value in report.estimates.coefficients[report.problem.span.determined]:
        assert np.isclose(theirs, value, rtol=1e-7, atol=0).any()
