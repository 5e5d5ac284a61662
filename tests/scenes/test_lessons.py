"""Every step is replayed, and its claims are checked on the scene that the student would see."""

import re

import numpy as np
import pytest

from hatspace import InputError
from hatspace.lessons.facts import Facts
from hatspace.lessons.library import all_steps, lessons
from hatspace.lessons.stepping import replayed
from hatspace.lessons.working import show_working
from tests.scenes.helpers import after, drawn, elements, example, study_of, words

STEPS = all_steps()


def at_step(name, at, revealed=False):
    study = after(example(), "go_to_step", name=name, step=at)
    return after(study, "advance", value=1) if revealed else study


def card_of(study):
    """The step's words, and the classes of its parts."""
    card = drawn(study, "lessons")["contents"]["step"]
    return words(card), {each[1].get("class") for each in elements(card)}


def rod_ends(study, colour, style):
    rods = drawn(study, "lessons")["pictures"]["space"]["rods"]
    return [np.array(r["ends"]) for r in rods if (r["colour"], r["style"]) == (colour, style)]


@pytest.mark.parametrize(("name", "at"), STEPS)
def test_a_step_is_true_before_and_after_its_reveal_and_its_gesture(name, at):
    step, study = lessons()[name].steps[at], at_step(name, at)
    if step.has_question:
        assert not {"answer", "strayed"} & card_of(study)[1]
        study = after(study, "advance", value=1)
    moved = study.of(replayed(study, step.gesture))
    for each in (study, moved):
        text, classes = card_of(each)
        assert ("answer" in classes, "strayed" in classes) == (step.has_question, False)
        assert not re.search(r"[@\\$]|[ =]\?", text)
    assert step.expect
    for claim in step.expect:
        assert Facts(moved).holds(claim), (claim, Facts(moved)[claim.split()[0]])


@pytest.mark.parametrize(("name", "at"), STEPS)
def test_no_drag_leaves_a_step_quoting_a_number_that_does_not_exist(name, at):
    study = at_step(name, at, revealed=lessons()[name].steps[at].has_question)
    term, onto = study.pair[-1], study.pair[0]
    moves = [after(study, "drag_y", to=[0.3, 0.2, -0.9])]
    if not study.why_locked(term):
        moves += [after(study, "drag_column", term=term, onto=onto, share=s) for s in (0, 0.5)]
    for moved in moves:
        assert not re.search(r"[ =]\?|\?°", card_of(moved)[0])


def test_words_that_a_drag_has_made_false_give_way():
    study = at_step("collinearity", 3, revealed=True)
    assert "A line" in card_of(study)[0]
    text, classes = card_of(after(study, "drag_column", term=1, to=[0.3, 0.5, 0.2]))
    assert "A line" not in text
    assert "strayed" in classes


def test_a_reveal_keeps_the_students_drag():
    study = after(at_step("collinearity", 1), "set_cell", sample=0, column="y", value="2")
    assert after(study, "advance", value=1).squares == pytest.approx(study.squares)


def test_the_guess_triangle_has_three_sides_and_a_right_angle():
    study = at_step("closest-point", 1)
    sides = [("guess", "dashed"), ("guess", "thin"), ("residual", "bar")]
    (long,), (flat,), (drop,) = (rod_ends(study, *side) for side in sides)
    assert np.array([flat[0], flat[1], drop[1]]) == pytest.approx(
        np.array([long[0], drop[0], long[1]])
    )
    assert np.diff(flat, axis=0)[0] @ np.diff(drop, axis=0)[0] == pytest.approx(0)


def test_the_slanted_drop_is_seen_at_the_angle_that_the_text_gives():
    study = at_step("projector", 2, revealed=True)
    yaw, pitch = np.radians([study.scene.view.camera.yaw, study.scene.view.camera.pitch])
    eye = np.array([np.cos(pitch) * np.sin(yaw), -np.cos(pitch) * np.cos(yaw), np.sin(pitch)])
    normal = np.cross(*drawn(study, "lessons")["pictures"]["space"]["plane"])
    drop = np.diff(rod_ends(study, "residual", "bar")[0], axis=0)[0]
    seen = drop - (drop @ eye) * eye
    angle = np.degrees(np.arcsin(abs(seen @ normal) / np.linalg.norm(seen)))
    assert f"meets it at {angle:.1f}°" in card_of(study)[0]


@pytest.mark.parametrize(
    ("at", "revealed", "least", "most"), [(2, False, 8, 30), (3, True, 1, 1.01)]
)
def test_the_valley_is_drawn_as_narrow_or_as_round_as_the_text_says(at, revealed, least, most):
    study = at_step("descent", at, revealed)
    valley = drawn(study, "lessons")["pictures"]["data"]
    assert valley["square"]
    radii = np.linalg.norm(
        np.array(valley["strokes"]["fit ruling"]) - valley["strokes"]["best"], axis=1
    )
    innermost = radii[:360]
    assert least <= innermost.max() / innermost.min() <= most
    assert ("90°" in words(drawn(study, "lessons")["contents"]["readouts"])) == revealed


def test_principal_components_are_not_asked_about_over_ridge():
    assert at_step("shrinking", 3).scene.method.name == "auto"
    assert at_step("shrinking", 3, revealed=True).scene.method.name == "pcr"


def test_shadows_fall_at_right_angles_to_their_columns():
    study = after(example(), "go_to_step", name="closest-point", step=3)
    space = drawn(study, "lessons")["pictures"]["space"]
    labels = {label["text"]: np.array(label["from"]) for label in space["labels"]}
    tips = {handle["name"]: np.array(handle["at"]) for handle in space["handles"]}
    feet = [np.array(label["at"]) for label in space["labels"] if label["text"] == "shadow"]
    origin = labels["x₁: x"]
    for foot, name, share in zip(feet, ("column-0", "column-1"), (6 / 3, 8 / 6), strict=True):
        assert foot - origin == pytest.approx(share * (tips[name] - origin))
        assert (tips["y"] - foot) @ (foot - origin) == pytest.approx(0)


@pytest.mark.parametrize("way", [1, -1])
def test_a_clicker_walks_through_all_lessons_and_out(way):
    study, seen = at_step(*STEPS[::way][0]), []
    while place := study.scene.lesson:
        seen.append(place)
        study = after(study, "advance", value=way)
    assert [(place.name, place.step) for place in seen if not place.revealed] == STEPS[::way]


@pytest.mark.parametrize(("name", "at"), STEPS)
def test_a_step_outlasts_whatever_the_student_does(name, at):
    study = after(example(), "go_to_step", name=name, step=at)
    study = after(after(study, "set_all_features", value=True), "set_intercept", value=False)
    moved = after(study, "advance", value=1)
    assert card_of(moved)[0] if moved.scene.lesson else (name, at) == STEPS[-1]


def test_the_working_for_a_textbook_problem():
    latex = show_working(study_of({"x": [0, 1, 2], "y": [6, 0, 0]})).latex
    assert r"X^{\mathsf{T}} X = \begin{bmatrix} 3 & 3 \\ 3 & 5 \end{bmatrix}" in latex
    assert r"y = \begin{bmatrix} 5 \\ -3 \end{bmatrix}" in latex
    assert (
        r"P = \frac{1}{6} \begin{bmatrix} 5 & 2 & -1 \\ 2 & 2 & 2 \\ -1 & 2 & 5 \end{bmatrix}"
        in latex
    )
    assert r"e = y - Py = \begin{bmatrix} 1 \\ -2 \\ 1 \end{bmatrix}" in latex


def test_the_working_reads_decimals_as_typed():
    working = show_working(study_of({"a": [0.1, 0.2, 1 / 3], "b": [0.3, 0.6, 1], "y": [1, 2, 2]}))
    assert "rank is 2" in working.remark
    with pytest.raises(InputError, match="up to 12 samples"):
        show_working(example("line"))


def test_the_working_says_what_it_is_and_hides_with_the_answer():
    study = after(example(), "set_method", value="ridge")
    assert "plain least squares on the raw columns" in show_working(study).remark
    assert r"\theta" in show_working(study).latex
    assert not re.search(r"theta|P|e =", show_working(study, concealed=True).latex)


def test_no_bmatrix_in_the_working_is_wider_than_latex_allows():
    latex = show_working(study_of({"x": [*range(12)], "y": [k * k for k in range(12)]})).latex
    rows = re.findall(r"begin\{bmatrix\}(.*?)(?:\\\\|\\end)", latex)
    assert max(row.count("&") for row in rows) < 10
    assert r"\begin{array}{cccccccccccc}" in latex
