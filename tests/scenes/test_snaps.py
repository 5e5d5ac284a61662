import numpy as np
import pytest

from hatspace.scenes.examples import EXAMPLES
from hatspace.scenes.placement import place
from tests.scenes.helpers import after, every_row, example, independent_rss, simulated, study_of

STUDIES = {name: lambda name=name: example(name) for name in EXAMPLES if name != "plots"} | {
    "stored, one feature": lambda: study_of(simulated(3000, 1)),
    "stored, three features": lambda: study_of(simulated(3000)),
    "stored, no intercept": lambda: study_of(simulated(3000, 2), intercept=False),
}


def design_of(study):
    rows = every_row(study)
    columns = [rows.get(name, np.ones(study.table.rows)) for name in study.plan.names]
    return np.array(columns, dtype=float).T


def test_x_on_the_origin_leaves_the_mean():
    study = after(example(), "drag_column", term=1, onto=0, share=0)
    assert study.scene.data.columns["x"] == [0, 0, 0]
    assert study.fit.fitted == pytest.approx([2, 2, 2])
    assert (study.fit.rank, study.squares) == (1, pytest.approx(8))


@pytest.mark.parametrize("make", STUDIES.values(), ids=STUDIES)
def test_every_share_of_every_example_is_an_exact_multiple(make):
    study = make()
    if "invoice" in study.plan.features:
        # An exact dependency locks the tips.
        study = after(study, "drop", columns=["invoice", "kelvin"])
    onto, term = study.pair
    others = np.delete(design_of(study), term, axis=1)
    others /= np.linalg.norm(others, axis=0)
    y = np.array(every_row(study)[study.plan.model.target])
    rss = np.sum((y - others @ np.linalg.lstsq(others, y, rcond=1e-10)[0]) ** 2)
    rank = np.linalg.matrix_rank(others, 1e-10)
    for share in np.arange(-20, 121) / 100:
        snapped = after(study, "drag_column", term=term, onto=onto, share=share)
        assert (snapped.fit.rank, snapped.squares) == (rank, pytest.approx(rss)), share
    X = design_of(snapped)
    multiple = X[:, term] @ X[:, onto] / (X[:, onto] @ X[:, onto])
    assert X[:, term] == pytest.approx(multiple * X[:, onto], rel=1e-12)


@pytest.mark.parametrize("name", ["line", "stored, one feature"])
def test_a_tip_moved_freely_to_the_origin_leaves_no_dust(name):
    study = STUDIES[name]()
    origin = (-place(study).centre).tolist()
    moved = after(study, "drag_column", term=1, to=origin)
    assert not np.any(every_row(moved)[study.plan.names[1]])
    assert not np.any(every_row(after(study, "drag_y", to=origin))["y"])


def test_a_stored_table_with_a_combined_column_can_be_dragged():
    study = after(study_of(simulated(3000)), "combine", columns=["x0", "x1"])
    assert after(study, "drag_column", term=1, onto=2, share=0.5).fit.rank == 2
    moved = after(after(study, "drag_y", to=[0.2, 0.1, 0.5]), "clear_remedies")
    assert moved.squares == pytest.approx(independent_rss(moved))
