import numpy as np
import pytest

from hatspace.pages.solvers import advice, descent, race
from tests.scenes.helpers import example, viewed, words


def test_the_drawn_walk_is_gradient_descent():
    shown = descent.render_descent(viewed(example()), "0.6", None)
    X, y = np.array([[1, -1], [1, 1], [1, 2]]), np.array([0, 4, 2])
    path = [np.zeros(2)]
    for _ in range(shown["descent-step.max"]):
        path.append(path[-1] + 0.6 / np.linalg.norm(X, 2) ** 2 * X.T @ (y - X @ path[-1]))
    walk = shown["contours-graph.figure"]["data"][-1]
    assert np.column_stack([walk["x"], walk["y"]]) == pytest.approx(np.array(path))
    assert f"converges in {len(path) - 1} steps" in shown["descent-note.children"]


@pytest.mark.parametrize(
    ("rate", "clicks", "said"),
    [
        (2.2, 0, "diverges. Lower the rate"),
        (1, 0, "Try standardising"),
        (1, 1, "most that are played"),
    ],
)
def test_the_outcome_suggests_only_what_the_card_offers(rate, clicks, said):
    view = viewed(example("near-collinear"))
    assert said in descent.render_descent(view, rate, clicks)["descent-note.children"]


def test_the_race_says_that_it_standardises():
    notes = {row["name"]: row["note"] for row in race.race(example())[0]}
    assert notes["gd"].startswith("On standardised features: converged in 1 step")


def test_the_advice_costs_descent_by_the_standardised_condition_number():
    study = example("near-collinear")
    left, right, _ = study.scene.data.columns.values()
    r = np.corrcoef(left, right)[0, 1]
    said = words(advice.render_advice(viewed(study), None, None, None, None)["advice.children"])
    assert f"κ = {np.sqrt((1 + r) / (1 - r)):.3g} is" in said
