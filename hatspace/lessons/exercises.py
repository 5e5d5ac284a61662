"""Judging a student's answer, and giving each student numbers of their own."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from hatspace.errors import InputError
from hatspace.lessons.working import MOST_ROWS
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study
from hatspace.wording import MINUS, counted
from solvers.arrays import Array

_NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?)", re.IGNORECASE)
_FAIR_DIGITS = 2
_TRIES = 200


@dataclass(frozen=True)
class Judgement:
    is_right: bool
    remark: str


def judge(attempt: str, truth: Array) -> Judgement:
    """Right if each entry is exact, or is rounded correctly to two significant digits or more.

    >>> [judge(text, np.array(10 / 7)).is_right for text in ("10/7", "1.43", "1.4", "1.42", "1")]
    [True, True, True, False, False]
    """
    if np.isnan(truth).any():
        return Judgement(False, "This scene has no such number. Reset brings back the step.")
    tidy = re.sub(r"\s*/\s*", "/", attempt.replace(MINUS, "-"))
    entries = re.sub(r"[()\[\],;°]", " ", tidy).split()
    if not entries or not all(map(_NUMBER.fullmatch, entries)):
        return Judgement(False, "Type numbers such as 2, -0.86 or 6/7, with commas between them.")
    if len(entries) != truth.size:
        return Judgement(
            False, f"The answer has {counted(truth.size, 'number')}, not {len(entries)}."
        )
    marks = [
        _mark(entry, value) for entry, value in zip(entries, truth.ravel().tolist(), strict=True)
    ]
    if wrong := [str(at) for at, mark in enumerate(marks, 1) if mark == "wrong"]:
        where = f" Look again at entry {wrong[0]}." if len(wrong) < len(marks) else ""
        return Judgement(False, f"Not yet.{where}")
    if "coarse" in marks:
        return Judgement(False, "That is rounded too far to tell. Give a fraction or more digits.")
    return Judgement(True, "Right.")


def _mark(entry: str, value: float) -> str:
    miss = abs(float(Fraction(entry)) - value)
    slack = 1e-9 * abs(value) + 1e-12
    if miss <= slack:
        return "right"
    if "/" in entry:
        return "wrong"
    _, digits, exponent = Decimal(entry).as_tuple()
    if miss > 10.0 ** int(exponent) / 2 + slack:
        return "wrong"
    return "right" if len(digits) >= _FAIR_DIGITS else "coarse"


def with_own_numbers(study: Study, seed: list[int]) -> Scene:
    """Small integers in X and y, such that θ, Py and e are integers too.

    e is drawn first and the columns are drawn square to it, so y = Xθ + e has that θ.
    """
    plan = study.plan
    data = study.scene.data
    rows = len(data.rows)
    count = len(plan.terms)
    features = [name for name in plan.features if name in data.columns]
    is_plain = plan.names == (["intercept", *features] if plan.model.intercept else features)
    if not is_plain or plan.target.level or not count < rows <= MOST_ROWS:
        raise InputError(
            f"Own numbers take plain numeric features, more rows than terms, and {MOST_ROWS} rows "
            "at most."
        )
    random = np.random.RandomState(seed)  # Its streams never change, so a link keeps its numbers.
    ones = np.ones((rows, int(plan.model.intercept)), dtype=int)
    for _ in range(_TRIES):
        residuals = random.randint(-2, 3, (50, rows))
        residuals = residuals[residuals.any(axis=1) & ~(residuals @ ones).any(axis=1)]
        columns = random.randint(-2, 5, (400, rows))
        if not len(residuals):
            continue
        columns = columns[columns @ residuals[0] == 0][: len(features)]
        X = np.column_stack([ones, columns.T])
        if np.linalg.matrix_rank(X) == count:
            y = X @ random.choice([-2, -1, 1, 2, 3], count) + residuals[0]
            names = [*features, plan.model.target]
            filled = dict(zip(names, np.vstack([columns, y]).astype(float).tolist(), strict=True))
            own = replace(data, name="Your own numbers", columns=filled, edited=False)
            return replace(study.scene, data=own).with_view(framing=None)
    raise InputError("No tidy numbers were found for this scene. Give it more rows.")
