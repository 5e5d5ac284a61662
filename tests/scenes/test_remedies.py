import io
import runpy
import zipfile

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from geometry.remedies import shake
from hatspace.diagnosis.report import make_report
from hatspace.models.summary import fold_of
from hatspace.pages.comparison import compare
from hatspace.pages.script import write_script
from hatspace.scenes.validation import FOLDS, held_out_error
from tests.scenes.helpers import after, example, simulated, study_of


def overlapping(rows):
    columns = simulated(rows)
    return columns | {"x1": columns["x1"] / 30 + 7 * columns["x0"]}


def averaged(scores):
    return np.column_stack([scores[:, :2].mean(axis=1), scores[:, 2]])


@pytest.mark.parametrize("rows", [25, 1500])
@pytest.mark.parametrize(
    ("kind", "arguments", "steps"),
    [
        ("clear_remedies", {}, [LinearRegression()]),
        ("use_ridge", {"value": 20}, [Ridge(20)]),
        ("combine", {"columns": ["x0", "x1"]}, [FunctionTransformer(averaged), LinearRegression()]),
    ],
)
def test_cross_validation_learns_nothing_from_held_out_rows(rows, kind, arguments, steps):
    columns = overlapping(rows)
    *features, y = columns.values()
    folds = PredefinedSplit(fold_of(np.arange(rows) + 1, FOLDS))
    guesses = cross_val_predict(
        make_pipeline(StandardScaler(), *steps), np.transpose(features), y, cv=folds
    )
    found = held_out_error(after(study_of(columns), kind, **arguments), frozenset())
    assert found == pytest.approx(np.sqrt(np.mean((y - guesses) ** 2)), rel=1e-9)


@pytest.mark.parametrize(
    ("kind", "arguments", "words"),
    [
        ("rescale", {"value": "standardise"}, "cures no overlap"),
        ("drop", {"columns": ["south"]}, "exactly the same"),
        ("drop", {"columns": ["age"]}, "held-out rows rise"),
        ("use_ridge", {}, "bias"),
        ("use_components", {"value": 3}, "bias"),
    ],
)
def test_each_remedy_owns_up_and_can_be_cleared(kind, arguments, words):
    remedied = after(example("houses"), kind, **arguments)
    assert words in " ".join(compare(remedied).remarks)
    assert compare(after(remedied, "clear_remedies")) is None


@pytest.mark.parametrize("rows", [40, 1500])
@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("set_degree", {"column": "x0", "value": 3}),
        ("combine", {"columns": ["x0", "x1"]}),
        ("rescale", {"value": "standardise"}),
        ("use_ridge", {}),
        ("use_components", {"value": 2}),
        ("drag_y", {"to": [0.1, 0.2, 0.3]}),
    ],
)
def test_the_script_runs_and_agrees(tmp_path, rows, kind, arguments):
    columns = overlapping(rows)
    columns["x2"][3] = np.nan
    columns["'''\"\"\"); raise SystemExit # {x}\\"] = np.array(["it's", "IT'S", "=1+1", 'a"b'])[
        np.arange(rows) % 4
    ]
    study, file = after(study_of(columns), kind, **arguments), io.BytesIO()
    write_script(study, file)
    zipfile.ZipFile(file).extractall(tmp_path)
    made = runpy.run_path(tmp_path / "model.py")
    assert list(made["terms"]) == study.plan.names
    assert made["fit"].coefficients == pytest.approx(study.fit.coefficients, rel=1e-8)


def test_signs_flip_as_often_as_theory_says():
    import statsmodels.api as sm
    from scipy.stats import norm

    study = example("near-collinear")
    peer = sm.OLS(study.problem.y, study.problem.design.terms()).fit()
    assert shake(study.problem, study.fit).flips == pytest.approx(
        norm.sf(abs(peer.tvalues)), abs=0.06
    )


def test_the_page_names_incomplete_rows_whether_drawn_or_stored():
    columns = simulated(1000)
    columns["x0"][[0, 1, 5]] = np.nan
    study = study_of(columns)
    assert {1, 2, 6} & set(study.scene.data.rows) == {1, 6}
    notes = make_report(study.table, study.scene.model).notes
    assert "starting with data rows 1, 2 and 6." in " ".join(notes)
