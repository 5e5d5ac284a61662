import io
import runpy
import zipfile

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import hatspace
from geometry.remedies import shake
from hatspace.diagnosis.report import make_report
from hatspace.models.summary import fold_of
from hatspace.pages.diagnose.comparison import compare
from hatspace.pages.diagnose.offers import offers
from hatspace.pages.diagnose.saved_report import write_report
from hatspace.pages.diagnose.script import write_script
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


def run_script(study, folder):
    file = io.BytesIO()
    write_script(study, file)
    zipfile.ZipFile(file).extractall(folder)
    return runpy.run_path(folder / "model.py")["fit"]


@pytest.mark.parametrize("rows", [40, 1500])
@pytest.mark.parametrize(
    ("intercept", "kind", "arguments"),
    [
        (True, "clear_remedies", {}),
        (False, "clear_remedies", {}),
        (True, "rescale", {"value": "centre"}),
        (True, "use_ridge", {"value": 0.01}),
        (True, "use_components", {"value": 3}),
    ],
)
def test_the_script_agrees_on_powers_of_timestamps(tmp_path, rows, intercept, kind, arguments):
    day, x, noise = np.random.default_rng(0).random((3, rows))
    columns = {"t": (1.7e9 + 86400 * day).round(), "x": x, "y": np.sin(5 * day) + x + noise / 9}
    study = study_of(columns, intercept=intercept, degrees=(("t", 3),))
    study = after(study, kind, **arguments)
    fit = run_script(study, tmp_path)
    assert fit.determined.all()
    assert fit.coefficients == pytest.approx(study.fit.coefficients, rel=1e-7, abs=0)


@pytest.mark.parametrize("rows", [30, 1500])
@pytest.mark.parametrize("remedy", ["ridge", "components", "drop"])
def test_standard_errors_after_a_remedy(rows, remedy):
    """Each remedy is linear in y, so its covariance is σ² times its matrix by its transpose."""
    columns = overlapping(rows)
    *features, y = columns.values()
    X = np.transpose(features[1:] if remedy == "drop" else features)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    noise = np.sqrt(np.linalg.lstsq(Z, y - y.mean())[1][0] / (rows - X.shape[1] - 1))
    widest = np.linalg.svd(Z, full_matrices=False)[2][:2].T
    kind, arguments, slopes = {
        "ridge": (
            "use_ridge",
            {"value": 20},
            np.linalg.solve(Z.T @ Z + 20 * np.eye(len(Z.T)), Z.T),
        ),
        "components": ("use_components", {"value": 2}, widest @ np.linalg.pinv(Z @ widest)),
        "drop": ("drop", {"columns": ["x0"]}, np.linalg.pinv(Z)),
    }[remedy]
    slopes = slopes / X.std(axis=0)[:, None]
    matrix = np.vstack([1 / rows - X.mean(axis=0) @ slopes, slopes])
    shown = [row[4:6] for row in compare(after(study_of(columns), kind, **arguments)).listing.rows]
    figures = np.array([[float(c.replace("−", "-")) for c in row] for row in shown if row[0]])
    assert figures[:, 0] == pytest.approx(matrix @ y, rel=1e-3)
    assert figures[:, 1] == pytest.approx(noise * np.linalg.norm(matrix, axis=1), rel=5e-3)


def test_the_saved_report_keeps_the_first_finding_and_the_notes_after_a_remedy():
    columns = simulated(1500)
    columns |= {"copy": columns["x0"], "zip": [f"z{at % 1200}" for at in range(1500)]}
    study = study_of(columns)
    assert study.report.verdict.text == hatspace.diagnose(columns, "y").verdict.text
    _, drop = offers(study, study.report, study.report.findings[0])
    file = io.BytesIO()
    write_report(after(study, "drop", columns=drop.action["columns"]), file)
    page = file.getvalue().decode()
    for words in ("copy = x0", "Left out column 'zip'", "not checked: zip", "y in test"):
        assert words in page


def test_a_free_drop_beside_ridge_is_not_said_to_leave_the_fit_alone():
    study = after(after(example("houses"), "drop", columns=["south"]), "use_ridge")
    assert "exactly the same" not in " ".join(compare(study).remarks)


def test_a_spectrum_is_offered_components_that_keep_the_fit():
    random = np.random.default_rng(0)
    hidden = random.normal(size=(3, 200)) * [[30], [3], [1]]
    X = random.normal(size=(20, 3)) @ hidden + random.normal(size=(20, 200)) / 50
    y = hidden[2] + random.normal(size=200) / 5
    study = study_of({f"x{at}": x for at, x in enumerate(X)} | {"y": y})
    _, components = offers(study, study.report, *study.report.findings)
    shrunk = after(study, components.action["type"], value=components.action["value"])
    assert components.action["value"] < 6
    assert shrunk.problem.r_squared(shrunk.squares) > 0.95


def test_a_change_of_features_on_a_stored_table_needs_no_new_pass():
    columns = simulated(40_000, 4)
    columns |= {"square": columns["x0"] ** 2, "twin": columns["x1"].round(1)}
    study = study_of(columns)
    assert [found.kind for found in study.report.findings] == ["rounding"]
    # Any further pass over the stored rows would now fail.
    object.__setattr__(study.sources.rest, "run", None)
    assert after(study, "drop", columns=["x2"]).report.findings


def test_dropping_a_leak_says_that_the_first_figures_were_flattered():
    columns = simulated(60)
    study = study_of(columns | {"rest": columns["y"] - columns["x0"]})
    _, drop = offers(study, study.report, *study.report.findings)
    assert drop.label == "Drop x0 and rest"
    comparison = compare(after(study, "drop", columns=drop.action["columns"]))
    assert comparison.headlines[1][:2] == ("Cross-validated error", "0")
    assert "no longer exact. The figures before were flattered" in " ".join(comparison.remarks)
