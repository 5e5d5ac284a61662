import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatspace import InputError, progress
from hatspace.scenes.actions import apply
from hatspace.scenes.study import Study
from tests.scenes.helpers import (
    after,
    drawn,
    example,
    independent_rss,
    simulated,
    study_of,
    tips,
    words,
)

STUDIES = {
    "three samples": example,
    "two columns": lambda: example("two-columns"),
    "a line": lambda: example("line"),
    "held columns": lambda: study_of(simulated(30)),
    "stored rows": lambda: study_of(simulated(3000)),
}
every_size = pytest.mark.parametrize("make", STUDIES.values(), ids=STUDIES)
spots = st.tuples(*[st.floats(-0.9, 0.9)] * 3)


@every_size
@pytest.mark.parametrize("name", ["y", "column-1"])
def test_a_tip_lands_where_it_is_put_and_no_other_moves(make, name):
    study = make()
    for offset in ([0.2, -0.1, 0.15], [-0.1, 0.3, -1.6]):
        before = tips(study)
        to = before[name] + offset
        kind, term = ("drag_y", {}) if name == "y" else ("drag_column", {"term": 1})
        study = after(study, kind, to=to.tolist(), **term)
        for each, place in {**before, name: to}.items():
            assert tips(study)[each] == pytest.approx(place, abs=2e-3)
        assert study.squares == pytest.approx(independent_rss(study))


@every_size
def test_a_sample_lands_where_it_is_put(make):
    study = make()
    to = [0.31, -0.42, 0.2][: drawn(study)["pictures"]["data"]["dimensions"]]
    study = after(study, "drag_sample", sample=1, to=to)
    strokes = drawn(study)["pictures"]["data"]["strokes"]
    assert (strokes.get("dot") or strokes["small dot"])[1] == pytest.approx(to, abs=2e-3)
    assert study.squares == pytest.approx(independent_rss(study))


@every_size
def test_one_column_on_another_drops_the_rank_and_keeps_py_right(make):
    study = make()
    onto, term = study.pair
    collapsed = after(study, "drag_column", term=term, onto=onto, share=0.8)
    assert collapsed.fit.rank == study.fit.rank - 1
    assert collapsed.squares == pytest.approx(independent_rss(collapsed))
    reply = drawn(collapsed)
    assert "rank dropped" in words(reply["contents"]["notice"])
    assert "not determined" in words(reply["contents"]["readouts"])
    assert not reply["pictures"]["space"]["sheet"]
    assert all(map(collapsed.checks.holds, collapsed.checks.errors))


@given(spots, st.sampled_from(["three-points", "two-features"]))
def test_a_guess_stays_in_the_plane_and_never_beats_py(to, name):
    study = after(example(name), "drag_guess", to=to)
    assert study.fit.project(study.guess) == pytest.approx(study.guess)
    assert study.guess_squares >= study.squares * (1 - 1e-14)


def test_drags_and_changes_of_model_take_no_pass_over_stored_rows():
    columns = simulated(3000)
    columns["x2"][7] = np.nan
    study = study_of({**columns, "kind": np.array(["a", "b", "c"])[np.arange(3000) % 3]})
    drawn(study)
    passed = []
    stored = study.store.get(study.scene.data.rest.id)
    run = stored.run
    object.__setattr__(stored, "run", lambda work: passed.append(work) or run(work))
    with progress.watched_by(lambda *_: None):
        for kind, arguments in [
            ("drag_sample", {"sample": 3, "to": [0.5, 0.5, 0.5]}),
            ("drag_y", {"to": [0.5, 0.2, 0.6]}),
            ("drag_column", {"term": 1, "to": [0.1, -0.5, 0.1]}),
            ("set_pair", {"terms": ["x2", "kind[b]"]}),
            ("set_feature", {"column": "x1", "value": False}),
            ("set_feature", {"column": "x1", "value": True}),
        ]:
            drawn(study := after(study, kind, **arguments))
    assert not passed


def test_tips_that_are_not_data_are_locked():
    for study, term in (
        (example(), 0),
        (after(example("line"), "set_degree", column="x", value=2), 1),
    ):
        with pytest.raises(InputError, match=study.why_locked(term)):
            after(study, "drag_column", term=term, to=[0, 0, 0])


def test_typing_adding_and_removing():
    study = after(after(example(), "add_sample"), "set_cell", sample=3, column="y", value="1/4")
    study = after(study, "remove_sample", row=1)
    assert study.scene.data.columns["y"] == [4, 2, 0.25]
    assert study.squares == pytest.approx(independent_rss(study))
    for text in ("abc", "nan", "1/0", "1e999"):
        with pytest.raises(InputError, match="not a usable number"):
            after(study, "set_cell", sample=0, column="y", value=text)


@every_size
@pytest.mark.parametrize("action", [{"type": "drag_y"}, {"type": "drag_column", "term": 1}])
def test_what_a_frame_borrows_from_the_grab_changes_nothing_in_it(make, action):
    study = make()
    action = {**action, "to": [0.3, -0.2, 0.5]}
    borrowing = Study(apply(study, action), study.store, at_grab=study)
    assert drawn(borrowing) == drawn(study.of(borrowing.scene))
    assert (borrowing.problem.design is study.problem.design) == (action["type"] == "drag_y")
