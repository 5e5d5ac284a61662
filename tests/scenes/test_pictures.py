"""Any small table, with any method, draws without NaN, and its right angle is a true one."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatspace import InputError, compact_json
from hatspace.pages.diagnose import page as diagnose
from hatspace.pages.explore import page as explore
from hatspace.pages.solvers import advice, descent, race
from hatspace.scenes.examples import EXAMPLES
from hatspace.scenes.methods import TITLES
from solvers import METHODS
from tests.scenes.helpers import after, drawn, elements, example, study_of, viewed, words

cells = st.sampled_from([0, 0, 1, 1, 2, -3, 0.5, 1e6, 1e-6])


@st.composite
def small_studies(draw):
    rows, features = draw(st.integers(1, 6)), draw(st.integers(1, 4))
    columns = {
        name: draw(st.lists(cells, min_size=rows, max_size=rows))
        for name in [*"abcd"[:features], "y"]
    }
    return study_of(columns, intercept=draw(st.booleans()))


def assert_drawable(study):
    reply = drawn(study)
    for picture in reply["pictures"].values():
        places = [*picture["strokes"].values(), picture["sheet"]]
        places += [rod["ends"] for rod in picture["rods"]] + [
            each["at"] for each in picture["labels"] + picture["handles"]
        ]
        assert b"null" not in compact_json.dumps(places)
    assert not re.search(
        r"\bnan\b", words([*explore.render(viewed(study)).values()]), re.IGNORECASE
    )


@settings(max_examples=300)
@given(small_studies(), st.sampled_from(list(TITLES)), st.booleans())
def test_degenerate_tables_draw_and_drag(study, method, guess):
    study = after(after(study, "set_method", value=method), "set_guess", value=guess)
    assert_drawable(study := after(study, "set_twice", value=True))
    to = [0.3, -0.2, 0.4]
    assert_drawable(after(study, "drag_y", to=to))
    assert_drawable(
        after(
            study, "drag_sample", sample=0, to=to[: drawn(study)["pictures"]["data"]["dimensions"]]
        )
    )
    assert_drawable(after(after(study, "look", value="residual"), "look", value="edge"))
    if not study.why_locked(term := study.pair[-1]):
        assert_drawable(after(study, "drag_column", term=term, to=to))


@settings(max_examples=100)
@given(small_studies())
def test_the_default_passes_its_checks_on_degenerate_tables(study):
    assert [name for name in study.checks.errors if not study.checks.holds(name)] == []


@settings(max_examples=60)
@given(small_studies(), st.sampled_from(["use_ridge", "use_components", "clear_remedies"]))
def test_degenerate_tables_fill_the_other_pages(study, remedy):
    study = after(study, remedy)
    view = viewed(study)
    filled = diagnose.render(view) | diagnose.render_rows(view)
    assert not filled["fitted-cards.hidden"]
    filled |= advice.render_advice(view, None, None, None, None)
    try:
        filled |= descent.render_descent(view, 0.6, None)
    except InputError as error:
        assert "two terms" in str(error)
    assert not re.search(r"\bnan\b", words([*filled.values()]))


@settings(max_examples=25)
@given(small_studies())
def test_the_default_keeps_its_digits_in_the_race(study):
    auto = race.race(study)[0][0]
    assert auto["digits"] is None if not study.fit.rank else auto["digits"] >= 9


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_drawn_residual_is_square_to_the_drawn_columns(name):
    rods = drawn(example(name))["pictures"]["space"]["rods"]
    (residual,) = (np.diff(rod["ends"], axis=0)[0] for rod in rods if rod["style"] == "bar")
    arrows = [
        np.diff(rod["ends"], axis=0)[0]
        for rod in rods
        if (rod["colour"], rod["style"]) == ("column", "arrow")
    ]
    assert len(arrows) >= 2
    assert np.array(arrows) @ residual == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("method", "check", "reason"),
    [("ridge", "idempotent", "shrinks"), ("weighted", "symmetric", "oblique")],
)
def test_a_failing_check_loses_its_right_angle_and_says_why(method, check, reason):
    def corner(reply):
        return [
            rod
            for rod in reply["pictures"]["space"]["rods"]
            if (rod["colour"], rod["style"]) == ("residual", "thin")
        ]

    reply = drawn(after(example(), "set_method", value=method))
    assert corner(drawn(example()))
    assert not corner(reply)
    panel = reply["contents"]["checks"]
    (line,) = (each[1] for each in elements(panel) if each[1].get("data-check") == check)
    assert line["data-holds"] == "false"
    assert reason in words(panel)


def test_every_method_is_offered():
    assert TITLES.keys() == METHODS.keys()


def test_long_names_stay_apart_and_rounding_shows_as_zero():
    stem = "household income before tax in "
    columns = {f"{stem}2019": [0.1, 0.2, 0.3, 0.4], f"{stem}2020": [0.3, 0.1, 0.1, 0.3]}
    frame = drawn(study_of({**columns, "y": [0.6, 1.0, 0.4, 0.8]}))
    titles = [column["title"] for column in frame["contents"]["samples"]["columns"][:2]]
    assert [title[-4:] for title in titles] == ["2019", "2020"]
    said = words(frame["contents"]["readouts"])
    assert "2019 0" in said
    assert "e−" not in said
