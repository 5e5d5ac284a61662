"""Every step is replayed, and its claims are checked on the scene that the student would see."""

import json
import operator
import re
from fractions import Fraction

import numpy as np
import pytest

from hatspace import InputError
from hatspace.lessons.facts import FACTS, Facts
from hatspace.lessons.library import lessons, replayed
from hatspace.lessons.working import show_working
from tests.scenes.helpers import after, drawn, example, study_of

STEPS = [(name, at) for name, lesson in lessons().items() for at in range(len(lesson.steps))]
RELATIONS = {
    "==": lambda a, b: np.allclose(a, b, atol=1e-8, rtol=1e-8),
    "!=": lambda a, b: not np.allclose(a, b, atol=0.1),
    "<": operator.lt,
    ">": operator.gt,
}


def value_of(text, facts):
    if text in FACTS:
        return facts[text]
    return json.loads(re.sub(r"\d+/\d+", lambda part: str(float(Fraction(part[0]))), text))


@pytest.mark.parametrize(("name", "at"), STEPS)
def test_claims(name, at):
    step, study = lessons()[name].steps[at], after(example(), "go_to_step", name=name, step=at)
    if step.ask:
        assert 'class="answer"' not in drawn(study, "lessons")["panels"]["lesson-card"]
        study = after(study, "advance", value=1)
    card = drawn(study, "lessons")["panels"]["lesson-card"]
    assert ('class="answer"' in card) == bool(step.ask)
    assert not re.search(r"[@\\$]|(mn|b)>\?<", card)
    facts = Facts(study.of(replayed(study, step.gesture)))
    assert step.claims
    for claim in step.claims:
        left, relation, right = claim.split(" ", 2)
        assert RELATIONS[relation](facts[left], value_of(right, facts)), (claim, facts[left])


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


def test_a_clicker_walks_through_all_nine():
    study, seen = after(example(), "go_to_step", name=STEPS[0][0]), []
    while (place := study.scene.lesson) not in seen:
        seen.append(place)
        study = after(study, "advance", value=1)
    assert len(lessons()) == 9
    assert [(place.name, place.step) for place in seen if not place.revealed] == STEPS


@pytest.mark.parametrize(("name", "at"), STEPS)
def test_a_step_outlasts_whatever_the_student_does(name, at):
    study = after(example(), "go_to_step", name=name, step=at)
    study = after(after(study, "set_all_features", value=True), "set_intercept", value=False)
    assert "<p>" in drawn(after(study, "advance", value=1), "lessons")["panels"]["lesson-card"]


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
