"""hatspace.diagnose and the Diagnose page's work, against statsmodels."""

import io
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

import hatspace
from benchmarks.timing import race, report, seconds, simulated_table
from hatspace.models.model import Model
from hatspace.pages.diagnose import page as diagnose_page
from hatspace.pages.explore import page as explore_page
from hatspace.pages.solvers.race import render_race
from hatspace.pages.views import View
from hatspace.palette import LIGHT
from hatspace.scenes.actions import apply
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.reader import read_table
from hatspace.web.own_files import WRITERS


def render(study):
    return explore_page.render(View(study, LIGHT))


def render_diagnosis(study):
    return diagnose_page.render(View(study, LIGHT))


def peer_fit(frame):
    return sm.OLS(frame["y"], sm.add_constant(frame.drop(columns="y"))).fit()


def peer_diagnosis(frame):
    X = peer_fit(frame).model.exog
    return [variance_inflation_factor(X, column) for column in range(1, X.shape[1])]


def whole_report(rows, columns, target):
    frame = pd.DataFrame(simulated_table(rows, columns))
    times = race({"ours": lambda: hatspace.diagnose(frame, "y"), "fit": lambda: peer_fit(frame)}, 7)
    label = f"`diagnose`, {rows:,} × {columns}"
    report(label, times["ours"], seconds(lambda: peer_diagnosis(frame)), "fit and VIFs", target)
    report(label, times["ours"], times["fit"], "fit alone", 1 if rows >= 10**6 else None)


def against_numpy(rows, columns, target):
    """The least that finds overlap: coefficients and VIFs, from the same frame."""
    frame = pd.DataFrame(simulated_table(rows, columns))

    def by_hand():
        features = frame.drop(columns="y").to_numpy()
        np.linalg.lstsq(np.column_stack([np.ones(rows), features]), frame["y"].to_numpy())
        return np.diag(np.linalg.inv(np.corrcoef(features, rowvar=False)))

    times = race({"ours": lambda: hatspace.diagnose(frame, "y"), "numpy": by_hand}, 7)
    report(f"`diagnose`, {rows:,} × {columns}", *times.values(), "numpy", target)


def on_the_page(rows, columns):
    """Server time for each step, against the first fit and against one refit in statsmodels."""
    data, store, opened = simulated_table(rows, columns), Store(), []

    def first_fit():
        study = Study(scene_of("table", read_table(data), Model("y"), store, pinned=True), store)
        render(study)
        opened.append(study)

    def after(**action):
        return opened[0].of(apply(opened[0], action))

    def change_features():
        render(study := after(type="set_feature", column="x3", value=False))
        render_diagnosis(study)

    first = race({"first": first_fit}, 3)["first"]
    changes = {
        "Change features": change_features,
        "Change the pair": lambda: render(after(type="set_pair", terms=["x4", "x5"])),
    }
    for label, taken in race(changes).items():
        report(f"{label}, {rows:,} × {columns}", taken, first, "first fit", 10)

    refit = race({"refit": partial(peer_fit, pd.DataFrame(data))})["refit"]
    remedies = {
        "First remedy (drop), with its pass for the folds": {"type": "drop", "columns": ["x0"]},
        "Combine": {"type": "combine", "columns": ["x0", "x1"]},
        "Standardise": {"type": "rescale", "value": "standardise"},
        "Ridge and its λ path": {"type": "use_ridge"},
        "Principal components": {"type": "use_components"},
    }
    for label, action in remedies.items():
        report(label, seconds(partial(render_diagnosis, after(**action))), refit, "one refit")
    for kind, write in WRITERS.items():
        report(f"Save {kind}", seconds(partial(write, opened[0], io.BytesIO())), refit, "one refit")
    report(
        "The solver race", seconds(partial(render_race, View(opened[0], LIGHT))), refit, "one refit"
    )


if __name__ == "__main__":
    whole_report(200, 6, None)
    whole_report(50_000, 20, 30)
    whole_report(1_000_000, 20, 50)
    for case in ((300, 7, 0.5), (4_000, 300, 1), (150_000, 18, 2), (900_000, 23, 3)):
        against_numpy(*case)
    on_the_page(1_000_000, 20)
