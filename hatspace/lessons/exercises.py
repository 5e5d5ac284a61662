"""Judging a student's answer, and giving each student numbers of their own."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np

from hatspace.errors import InputError
from hatspace.lessons.facts import SHOWN_AS_ZERO
from hatspace.lessons.working import MOST_ROWS
from hatspace.scenes.scene import Scene
from hatspace.scenes.study import Study
from hatspace.wording import counted
from solvers.arrays import Array

_DECIMAL = r"[+-]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:e[+-]?\d{1,2})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:(%)|/({_DECIMAL}))?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+%?")
_COUNTS_BELOW = 1000
"""A whole number under this, such as a rank or degrees of freedom, is wanted exactly."""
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
    tidy = re.sub(r"[–−]", "-", attempt)
    tidy = re.sub(r"(?<=[-+/])\s+|\s+(?=[/%])", "", tidy).strip()
    readings = [tidy]
    # Where one number is wanted, a comma separates nothing.
    if truth.size == 1 and (_THOUSANDS.fullmatch(tidy) or _DECIMAL_COMMA.fullmatch(tidy)):
        readings = [tidy.replace(",", "")] if _THOUSANDS.fullmatch(tidy) else []
        readings += [tidy.replace(",", ".")] if _DECIMAL_COMMA.fullmatch(tidy) else []
    judgements = [_judge_reading(reading, truth) for reading in readings]
    return max(judgements, key=lambda judgement: judgement.is_right)


def _judge_reading(text: str, truth: Array) -> Judgement:
    entries = re.sub(r"[()\[\],;°]", " ", text).split()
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


def _mark(entry: str, value: float) -> Literal["right", "coarse", "wrong"]:
    top, percent, bottom = _NUMBER.findall(entry)[0]
    typed = Decimal(top).scaleb(-2 if percent else 0)
    divisor = float(bottom or 1)
    miss = abs(float(typed) / divisor - value) if divisor else math.inf
    slack = 1e-9 * abs(value) + SHOWN_AS_ZERO
    if miss <= slack:
        return "right"
    if bottom:
        return "wrong"
    is_count = abs(value) < _COUNTS_BELOW and abs(value - round(value)) <= slack
    _, digits, exponent = typed.as_tuple()
    last_place = int(exponent)
    if "." not in top and not is_count:
        # The zeros of 1200 need not be significant, but two digits always are.
        significant = max(len(typed.normalize().as_tuple().digits), _FAIR_DIGITS)
        last_place += max(len(digits) - significant, 0)
    if miss > 10.0**last_place / 2 + slack:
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
    is_plain = (
        is_plain and plan.columns == [plan.model.target, *features] and not plan.model.variables
    )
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
