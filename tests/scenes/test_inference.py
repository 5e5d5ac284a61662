"""The triangle, the circle and the ellipse as they are drawn, against statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from hatspace import compact_json
from hatspace.pages.explore.frames import answer_drag
from tests.scenes.helpers import (
    after,
    drawn,
    elements,
    every_row,
    example,
    simulated,
    study_of,
    tips,
    words,
)


def with_factor(rows):
    table = simulated(rows, seed=3)
    kinds = np.array(list("pqrst"))[np.arange(rows) % 5]
    return {**table, "kind": kinds, "y": table["y"] + 0.8 * (kinds == "q")}


COMPARISONS = {
    "three samples": (example, ["x"]),
    "one term": (lambda: study_of(simulated(30)), ["x1"]),
    "a negative t": (lambda: study_of(simulated(30) | {"y": -simulated(30)["y"]}), ["x1"]),
    "two terms": (lambda: study_of(simulated(30)), ["x0", "x2"]),
    "all terms": (lambda: study_of(simulated(30)), ["x0", "x1", "x2"]),
    "a factor": (lambda: study_of(with_factor(40)), ["kind"]),
    "no intercept": (lambda: study_of(simulated(30, 4), intercept=False), ["x0", "x1", "x2"]),
    "one-way": (lambda: example("plots"), ["feed"]),
    "stored, one term": (lambda: study_of(simulated(3000)), ["x1"]),
    "stored, a factor": (lambda: study_of(with_factor(3000)), ["kind"]),
}


def peer(study, without=()):
    features = [name for name in study.plan.features if name not in without]
    right = " + ".join(["1" if study.model.intercept else "0", *features])
    return smf.ols(f"{study.model.target} ~ {right}", pd.DataFrame(every_row(study))).fit()


def assert_triangle_is_true(study, tested):
    full, small, frame = peer(study), peer(study, tested), drawn(study)
    f, p, df = full.compare_f_test(small)
    space = frame["pictures"]["space"]
    bars = {rod["colour"]: np.array(rod["ends"]) for rod in space["rods"] if rod["style"] == "bar"}
    leg, drop = (np.diff(bars[colour], axis=0)[0] for colour in ("fit", "residual"))
    assert bars["residual"][1] == pytest.approx(tips(study)["y"])
    assert leg @ drop == pytest.approx(0, abs=1e-9)
    assert (leg @ leg / df) / (drop @ drop / full.df_resid) == pytest.approx(f)

    sides = [
        label["text"].replace(",", "") for label in space["labels"] if label["style"] == "side"
    ]
    expected = [small.ssr - full.ssr, df, full.ssr, full.df_resid, small.ssr, small.df_resid]
    found = [float(part.split()[0]) for side in sides for part in side.split("\n")]
    assert found == pytest.approx(expected, rel=1e-3)
    figures = {
        e[1].get("data-readout"): e[1].get("data-value")
        for e in elements(frame["contents"]["readouts"])
    }
    assert [float(figures[name]) for name in ("f", "p", "rss")] == pytest.approx([f, p, full.ssr])
    (check,) = (
        e[1] for e in elements(frame["contents"]["checks"]) if e[1].get("data-check") == "nested"
    )
    assert check["data-holds"] == "true"
    if df == 1:
        arc = [
            rod["ends"]
            for rod in space["rods"]
            if (rod["colour"], rod["style"]) == ("muted", "thin")
        ]
        first, last = np.array([arc[0][0], arc[-1][1]]) - bars["fit"][0]
        angle = np.arccos(first @ last / (first @ first))
        assert np.sqrt(full.df_resid) / np.tan(angle) == pytest.approx(full.tvalues[tested[0]])
        assert np.cross(last, leg + drop) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("make", "tested"), COMPARISONS.values(), ids=COMPARISONS)
def test_the_triangle_gives_f_and_t_and_follows_a_drag(make, tested):
    study = after(make(), "compare_models", value=tested)
    assert_triangle_is_true(study, tested)
    # The second goes through the floor and past P₁y.
    for offset in ([-0.2, 0.15, 0.1], [-2.4, -0.5, -2.2]):
        to = tips(study)["y"] + offset
        study = after(study, "drag_y", to=to.tolist())
        assert tips(study)["y"] == pytest.approx(to, abs=2e-3)
        assert_triangle_is_true(study, tested)


def test_the_nesting_check_can_fail():
    study = after(after(example("study"), "compare_models", value=["reading"]), "set_gap", value=-4)
    checks = drawn(after(study, "set_method", value="inverse"))["contents"]["checks"]
    (line,) = (each[1] for each in elements(checks) if each[1].get("data-check") == "nested")
    assert line["data-holds"] == "false"


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"a": [1, 2, 4, 5], "b": [2, 4, 8, 10], "y": [1, 3, 2, 6]}, "add no dimension"),
        ({"b": [1, 2], "y": [1, 3]}, "no test"),
        ({"b": [1, 2, 3, 4], "y": [2, 4, 6, 8]}, "no test"),
    ],
)
def test_where_there_is_no_test_it_says_so(columns, said):
    study = after(study_of(columns), "compare_models", value=["b"])
    assert said in words(drawn(study)["contents"]["readouts"])
    assert "takes two determined" in words(
        drawn(after(study, "set_inference", value="region"))["contents"]["notice"]
    )


def in_units(picture, pen):
    """By the picture's own tick labels."""
    ticks = [label for label in picture["labels"] if label["style"] == "tick"]
    scales = []
    for axis in (0, 1):
        own = [tick for tick in ticks if tick["at"][1 - axis] == -1 and abs(tick["at"][axis]) != 1]
        values = [float(tick["text"].replace("−", "-").replace(",", "")) for tick in own]
        scales.append(np.polyfit([tick["at"][axis] for tick in own], values, 1))
    slopes, offsets = np.array(scales).T
    return np.array(picture["strokes"][pen]) * slopes + offsets


@pytest.mark.parametrize("rows", [25, 3000])
@pytest.mark.parametrize("gap", [None, 1])
def test_the_ellipse_is_the_joint_region_and_the_bars_are_the_intervals(rows, gap):
    study = after(study_of(simulated(rows)), "show_region", terms=["x0", "x2"])
    study = after(study, "set_gap", value=gap) if gap else study
    fit, pictures = peer(study), drawn(study)["pictures"]
    for a, b in in_units(pictures["data"], "region")[::16]:
        assert fit.f_test((np.eye(4)[[1, 3]], [a, b])).pvalue == pytest.approx(0.05, abs=1e-4)
    bars = in_units(pictures["data"], "interval")
    intervals = fit.conf_int().loc[["x0", "x2"]].to_numpy()
    assert np.array([bars[:2, 0], bars[2:, 1]]) == pytest.approx(intervals, rel=1e-3, abs=1e-6)

    fitted, circle = (
        np.array(pictures["space"]["fitted"]),
        np.array(pictures["space"]["strokes"]["region"]),
    )
    drop = tips(study)["y"] - fitted
    radii = np.linalg.norm(circle - fitted, axis=1) / np.linalg.norm(drop) * fit.ssr**0.5
    assert radii == pytest.approx(
        np.sqrt(2 * stats.f.ppf(0.95, 2, fit.df_resid) * fit.scale), rel=1e-3
    )
    assert (circle - fitted) @ drop == pytest.approx(0, abs=1e-4)


def test_closing_the_angle_keeps_the_circle_and_reaches_neither_t_but_f():
    wide = after(example("study"), "set_inference", value="region")
    narrow = after(wide, "set_gap", value=1)
    assert narrow.column_angle == pytest.approx(10)
    circles = [
        np.array(drawn(each)["pictures"]["space"]["strokes"]["region"]) for each in (wide, narrow)
    ]
    assert circles[1][:-2:2].mean(axis=0) == pytest.approx(circles[0][:-2:2].mean(axis=0), abs=0.02)
    assert narrow.region.radius == pytest.approx(wide.region.radius)
    for study, is_paradox in ((wide, False), (narrow, True)):
        fit = peer(study)
        assert (fit.pvalues.iloc[1:].min() > 0.05 > fit.f_pvalue) == is_paradox
        assert (
            "neither t is significant" in words(drawn(study)["contents"]["notice"])
        ) == is_paradox


def test_the_refits_counted_are_those_drawn_inside():
    study = after(example("near-collinear"), "set_inference", value="region")
    for _ in range(5):
        study = after(study, "shake")
    frame, fit = drawn(study), peer_of_feet(study)
    gaps = {pen: in_units(frame["pictures"]["data"], pen) - fit[0] for pen in ("inside", "outside")}
    distances = {
        pen: np.sum(gap @ np.linalg.inv(fit[1]) * gap, axis=1) for pen, gap in gaps.items()
    }
    assert distances["inside"].max() < 2 * stats.f.ppf(0.95, 2, 21) < distances["outside"].min()
    inside, expected = re.search(
        r"(\d+) of 500 .* Expect (.*?)%", words(frame["contents"]["notice"])
    ).groups()
    assert int(inside) == len(gaps["inside"])
    assert float(expected) == pytest.approx(
        100 * stats.chi2.cdf(2 * stats.f.ppf(0.95, 2, 21), 2), abs=0.05
    )
    assert int(inside) / 5 == pytest.approx(float(expected), abs=2.5)


def peer_of_feet(study):
    left, right, y = study.scene.data.columns.values()
    fit = smf.ols("y ~ a + b", pd.DataFrame({"a": left, "b": right, "y": y})).fit()
    return fit.params.to_numpy()[1:], fit.cov_params().to_numpy()[1:, 1:]


def test_one_way_anova_draws_the_group_means():
    study = after(example("plots"), "set_inference", value="compare")
    picture = drawn(study)["pictures"]["data"]
    table = pd.DataFrame(study.scene.data.columns)
    scale = np.polyfit(np.array(picture["strokes"]["dot"])[:, 1], table["harvest"], 1)
    means = table.groupby("feed")["harvest"].mean()
    assert np.polyval(scale, np.array(picture["strokes"]["fit"])[::2, 1]) == pytest.approx(
        means, abs=1e-3
    )
    assert [label["text"] for label in picture["labels"][:4]] == list(means.index)


def test_a_statisticians_notation_leaves_no_other_symbol_and_no_name_changed():
    def said(study):
        frame = compact_json.loads(
            answer_drag(
                study,
                {"action": {"type": "set_notation", "value": "statistics"}, "page": "lessons"},
            )
        )
        labels = [
            label["text"] for picture in frame["pictures"].values() for label in picture["labels"]
        ]
        return words(
            [frame["contents"][name] for name in ("readouts", "checks", "step")]
        ) + " ".join(labels)

    for name, step in (("projector", 1), ("closest-point", 4), ("t-and-f", 0), ("gram-schmidt", 3)):
        study = after(after(example(), "go_to_step", name=name, step=step), "advance", value=1)
        assert not re.search(r"[θ𝜃𝑃]|P(?!ythagoras)", said(study))
        assert "𝐻" in said(study)
    assert "x₁: Py" in said(study_of({"Py": [1, 2, 4, 6], "y": [1, 3, 2, 5]}))
