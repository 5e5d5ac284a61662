"""Formula models in scenes: the controls, the pictures and the saved script."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import hatspace
from hatspace.diagnosis.rendering import document
from hatspace.errors import InputError
from hatspace.models.exporting import Statsmodels
from hatspace.pages.diagnose import page as diagnose_page
from hatspace.pages.diagnose.model_panel import model_panel
from hatspace.pages.diagnose.script import write_script
from hatspace.pages.diagnose.tests_card import tests_card as card_of_tests
from hatspace.pages.solvers.race import race
from hatspace.scenes.data_space import DataView
from hatspace.scenes.study import Study
from tests.models.tables import survey
from tests.scenes.helpers import after, drawn, every_row, study_of, tips, viewed, words

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
MODELS = {
    "y ~ a * b + g": "y ~ a * b + g",
    "log(y) ~ poly(a, 2) * h + C(k) + log(k):b": "np.log(y) ~ (a+I(a**2))*h + C(k) + np.log(k):b",
    "y ~ a + b + sqrt(pos) | firm + year": "y ~ a + b + np.sqrt(pos) + C(firm) + C(year)",
    "y ~ a + b * h | g:year": "y ~ a + b * h + g:C(year)",
}


def study_with(formula, rows=160, weights="", **table):
    study = study_of(survey(rows, **table))
    study = after(after(study, "set_weights", value=weights), "set_formula", value=formula)
    assert study.scene.view.refused_formula is None
    return study


def ticked(study):
    (boxes,) = (part for part in model_panel(study) if getattr(part, "className", "") == "features")
    boxes = (item.children[0] for item in boxes.children)
    return {box.children for box in boxes if getattr(box, "aria-checked")}


def test_the_formula_and_the_boxes_stay_in_step():
    study = study_with("log(y) ~ a * log(pos) + C(k) | firm")
    assert ticked(study) == {"a", "pos", "k", "firm"}
    study = after(study, "toggle_feature", column="b")
    assert study.report.formula == "log(y) ~ a + log(pos) + C(k) + b + a:log(pos) | firm"
    for column in ("pos", "firm"):
        study = after(study, "toggle_feature", column=column)
    assert study.report.formula == "log(y) ~ a + C(k) + b"
    assert after(study, "set_target", value="k").report.formula == "k ~ a + b"


def test_a_refused_formula_is_kept_to_be_mended():
    before = study_with("y ~ a")
    study = after(before, "set_formula", value="y ~ a + log(b)")
    assert study.scene.model == before.scene.model
    panel = model_panel(study)
    assert panel[1].children[1].value == "y ~ a + log(b)"
    assert "log(b) has no value in data rows 1, 2, 3, 4, 5 and 155 more" in words(panel)
    assert after(study, "toggle_feature", column="b").scene.view.refused_formula is None


def test_a_main_effect_outlasts_its_interaction():
    study = study_with("y ~ a * g + b")
    with pytest.raises(InputError, match="a is a main effect of a:g"):
        after(study, "drop", columns=["a"])
    dropped = after(study, "drop", columns=["a:g", "a"])
    assert after(dropped, "put_back", column="a:g").model == study.model


def test_hypotheses_follow_the_model():
    study = after(study_with("y ~ a + b + g"), "add_test", value="a, g")
    expected = smf.ols("y ~ a + b + g", survey()).fit().f_test("a, g[T.south], g[T.west]").fvalue
    assert f"F(3, 155) = {expected:.3g}" in words(card_of_tests(study))
    study = after(study, "toggle_feature", column="a")
    assert "The model has no term 'a'" in words(card_of_tests(study))
    assert after(study, "add_test", value="b").scene.view.hypotheses == ("b",)


@pytest.mark.parametrize("rows", [120, 900])
@pytest.mark.parametrize("weights", ["", "w"])
@pytest.mark.parametrize("formula", MODELS)
def test_the_pictures_are_those_of_the_whole_model(formula, weights, rows):
    study, frame = study_with(formula, rows, weights), survey(rows)
    w = frame.w / frame.w.mean() if weights else 1.0
    fit = smf.wls(MODELS[formula], frame, weights=w).fit()
    assert study.squares == pytest.approx(fit.ssr)
    view = DataView(study)
    stems = view.points[:, -1] - view.heights(view.points[:, :-1], study.fit.working)
    assert stems == pytest.approx(fit.resid.to_numpy()[study.drawn_rows.rows - 1], abs=1e-8)

    last = study.plan.features[-1]
    compared = after(study, "compare_models", value=[last])
    assert compared.nested.f == pytest.approx(study.report.with_tests([last]).tests[0].test.f)
    names = ["a", study.plan.names[-1]]
    region = after(study, "show_region", terms=names)
    record = study.report.to_dict()
    assert record["standard_errors"]["a"] == pytest.approx(fit.bse["a"])
    assert region.region.standard_errors == pytest.approx(
        [record["standard_errors"][n] for n in names]
    )
    for shown in (study, compared, region):
        assert all(map(shown.checks.holds, shown.checks.errors))
        assert drawn(shown)["pictures"]["space"]["handles"]


@pytest.mark.parametrize("rows", [40, 900])
def test_weighted_drags_land_under_the_pointer(rows):
    study = study_with("y ~ a + b + log(pos):g", rows, "w")
    goal = tips(study)["y"] + [0.1, -0.05, 0.1]
    moved = after(study, "drag_y", to=goal.tolist())
    assert tips(moved)["y"] == pytest.approx(goal, abs=1e-6)
    frame = pd.DataFrame(every_row(moved))
    fit = smf.wls(
        "y ~ a + b + np.log(pos):g", frame, weights=frame["w"] / np.mean(frame["w"])
    ).fit()
    assert moved.squares == pytest.approx(fit.ssr)
    view = DataView(study)
    goal = view.to_picture(view.points[3]) + np.array([0, 0, 0.2])
    view = DataView(after(study, "drag_sample", sample=3, to=goal.tolist()))
    assert view.to_picture(view.points[3]) == pytest.approx(goal, abs=3e-3)


@pytest.mark.parametrize("formula", ["log(y) ~ a + b", "y ~ a + b | firm"])
def test_what_is_worked_out_cannot_be_dragged(formula):
    with pytest.raises(InputError, match="stays put"):
        after(study_with(formula), "drag_y", to=[0, 0, 1])


def test_centring_an_interaction_keeps_the_fit():
    study = after(study_with("y ~ poly(a, 2) * b * h", weights="w"), "rescale", value="standardise")
    frame = survey()
    for name in "ab":
        frame[name] -= np.average(frame[name], weights=frame.w)
        frame[name] /= np.average(frame[name] ** 2, weights=frame.w) ** 0.5
    by_hand = after(
        after(study_of(frame), "set_weights", value="w"), "set_formula", value=study.report.formula
    )
    for key in ("coefficients", "standard_errors", "adjusted_vif"):
        assert study.report.to_dict()[key] == pytest.approx(by_hand.report.to_dict()[key])
    ours, theirs = (each.report.with_tests(["b, a:h"]).tests[0].test.f for each in (study, by_hand))
    assert ours == pytest.approx(theirs)
    with pytest.raises(InputError, match="lacks a main effect"):
        _ = after(study_with("y ~ a + a:b"), "rescale", value="centre").problem


def from_script(study: Study, folder):
    write_script(study, archive := io.BytesIO())
    zipfile.ZipFile(archive).extractall(folder)
    return runpy.run_path(str(folder / "model.py"))["fit"].coefficients


@pytest.mark.parametrize(
    "remedy", [None, "use_ridge", "combine", "rescale", "toggle_gaps_as_level"]
)
@pytest.mark.parametrize("weights", ["", "w"])
@pytest.mark.parametrize("formula", MODELS)
def test_the_script_and_the_export_give_the_page_s_coefficients(formula, weights, remedy, tmp_path):
    left, _, absorbed = formula.partition(" |")
    study = study_with(
        f"{left} + pos + `lot area`{absorbed and ' |'}{absorbed}", 400, weights, gaps=True
    )
    if remedy == "rescale" and (absorbed or "log(k):b" in formula):
        remedy = None
    if remedy:
        options = {"combine": {"columns": ["pos", "lot area"]}, "rescale": {"value": "centre"}}
        study = after(study, remedy, **options.get(remedy, {}))
    assert from_script(study, tmp_path) == pytest.approx(study.coefficients, rel=1e-6)
    assert "Take the model" in words(
        diagnose_page.render(viewed(study, "diagnose"))["export.children"]
    )
    if remedy is None:
        assert race(study)[0][0]["digits"] > 9
    if remedy != "use_ridge":
        export = Statsmodels(
            study.plan, study.problem, study.table.columns, study.sources.combinations
        )
        exec(export.call, scope := {"data": survey(400, gaps=True)})
        for value in study.coefficients:
            assert np.isclose(scope["fit"].params, value, rtol=1e-6, atol=0).any()


def test_gaps_as_a_level_bring_in_the_features_that_python_has():
    frame = survey().assign(pool=lambda rows: rows.h.where(rows.a > 4))
    study = after(study_of(frame), "toggle_gaps_as_level")
    assert "pool" in study.plan.features
    assert study.report.formula == hatspace.diagnose(frame, "y", gaps_as_level=True).formula


def test_a_findings_joint_test_is_folded_away():
    frame = survey()[["a", "b", "y"]]
    frame["near"] = frame.a + frame.pop("b") / 50
    (finding,) = study_of(frame).report.findings
    folded = document.finding(finding).find(".//details")
    assert finding.joint.sum.as_equation in "".join(folded.itertext())
