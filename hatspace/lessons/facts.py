"""The live numbers that a lesson's text can quote and its claims can test, by name."""

import difflib
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from geometry.frame import angle_between
from hatspace.errors import InputError
from hatspace.scenes.ellipse import refits_inside
from hatspace.scenes.methods import method_options
from hatspace.scenes.overlays import gram_schmidt
from hatspace.scenes.study import Study
from solvers.arrays import EPSILON, Array

SHOWN_AS_ZERO = 1e-10
"""Anything smaller is taken for what rounding left of an exact zero."""


def _X(study: Study) -> Array:
    return study.problem.design.terms()


def _P(study: Study) -> Array:
    return study.fit.project(np.eye(len(study.problem.y)))


def _theta(study: Study) -> Array:
    return study.coefficients


def _drop_angle(study: Study) -> float | None:
    """Between the residual and the column space."""
    square = study.problem.best.residual
    if study.squares <= 1e-24 * (study.problem.y @ study.problem.y):
        return None
    return float(np.degrees(np.arctan2(_size(square), _size(study.fit.residual - square))))


def _varying(study: Study, vector: Array) -> Array:
    return study.problem.varying(vector[:, None])[:, 0]


def _guess_miss(study: Study) -> Array:
    return study.problem.y - (study.problem.best.fitted if study.guess is None else study.guess)


def _angle_of_first_feature(study: Study) -> float:
    features = study.problem.varying_terms[:, int(study.problem.has_intercept) :]
    angle = (
        angle_between(_varying(study, study.problem.y), features[:, 0]) if features.size else None
    )
    return np.nan if angle is None else angle


def _without_rounding(values: Array, scale: float) -> Array:
    return np.where(np.abs(values) > 10 * EPSILON * scale, values, 0.0)


def _size(values: Array) -> float:
    return float(np.linalg.norm(values))


FACTS: dict[str, Callable[[Study], Any]] = {
    "m": lambda s: s.problem.design.samples,
    "rank": lambda s: s.problem.span.rank,
    "X": _X,
    "y": lambda s: s.problem.y,
    "Py": lambda s: s.fit.fitted,
    "PPy": lambda s: s.fit.project(s.fit.fitted),
    "e": lambda s: _without_rounding(s.fit.residual, _size(s.problem.y)),
    "P": _P,
    "gram": lambda s: _X(s).T @ _X(s),
    "Xty": lambda s: _X(s).T @ s.problem.y,
    "gramTheta": lambda s: _X(s).T @ _X(s) @ s.fit.coefficients,
    "Xte": lambda s: _without_rounding(_X(s).T @ s.fit.residual, _size(_X(s)) * _size(s.problem.y)),
    "theta": _theta,
    "thetaA": lambda s: _theta(s)[s.pair[0]],
    "thetaB": lambda s: _theta(s)[s.pair[-1]],
    "thetaSum": lambda s: _theta(s)[s.pair].sum(),
    "thetaSize": lambda s: _size(_theta(s)[s.pair]),
    "determined": lambda s: int(s.fit.determined.sum()),
    "rss": lambda s: s.squares,
    "leastRss": lambda s: s.problem.least_squares,
    "drawnRss": lambda s: _size(s.frame.coordinates(s.fit.residual)) ** 2,
    "guessRss": lambda s: _size(_guess_miss(s)) ** 2,
    "guessGap": lambda s: _size(_guess_miss(s) - s.problem.best.residual) ** 2,
    "guessExcess": lambda s: _size(_guess_miss(s)) ** 2 - s.problem.least_squares,
    "residualSum": lambda s: s.problem.ones @ s.fit.residual,
    "mean": lambda s: s.problem.y.mean(),
    "rSquared": lambda s: s.r_squared,
    "rSquaredAlone": lambda s: np.cos(np.radians(_angle_of_first_feature(s))) ** 2,
    "fitAngle": lambda s: angle_between(_varying(s, s.problem.y), _varying(s, s.fit.fitted)),
    "cosSquared": lambda s: np.cos(np.radians(FACTS["fitAngle"](s) or 0)) ** 2,
    "dropAngle": _drop_angle,
    "columnAngle": lambda s: s.column_angle,
    "condition": lambda s: s.condition,
    "twiceGap": lambda s: _size(s.fit.project(s.fit.fitted) - s.fit.fitted),
    "asymmetry": lambda s: _size(_P(s) - _P(s).T),
    "trace": lambda s: np.trace(_P(s)),
    "firstLeverage": lambda s: _P(s)[0, 0],
    "lastLeverage": lambda s: _P(s)[-1, -1],
    "lastFitted": lambda s: s.fit.fitted[-1],
    "lastResidual": lambda s: s.fit.residual[-1],
    "distanceLeft": lambda s: _size(s.fit.fitted - s.problem.best.fitted),
    "steps": lambda s: 1 if s.fit.path is None else len(s.fit.path) - 1,
    "rate": lambda s: s.scene.method.rate,
    "diverged": lambda s: int(s.fit.status == "diverged"),
    "penalty": lambda s: method_options(s.problem, s.scene.method).get("penalty", 0),
    "residualDf": lambda s: s.problem.residual_df,
    "noise": lambda s: s.problem.noise,
    "noiseSquared": lambda s: s.problem.noise and s.problem.noise**2,
    "extraSquares": lambda s: s.nested and s.nested.extra_squares,
    "testedDf": lambda s: s.nested and s.nested.df,
    "F": lambda s: s.region.f if s.region else s.nested and s.nested.f,
    "p": lambda s: s.region.p_values[2] if s.region else s.nested and s.nested.p,
    "t": lambda s: s.nested and s.nested.t,
    "phi": lambda s: s.nested and s.nested.angle,
    "radius": lambda s: s.region and s.region.radius,
    "pA": lambda s: s.region and s.region.p_values[0],
    "pB": lambda s: s.region and s.region.p_values[1],
    "marginA": lambda s: s.region and s.region.margins[0],
    "refits": lambda s: s.scene.view.refits,
    "inside": lambda s: s.region and refits_inside(s, s.region),
    "percentExpected": lambda s: s.region and 100 * s.region.expected_inside,
    "lengthA": lambda s: _size(_X(s)[:, 0]),
    "qA": lambda s: gram_schmidt(_X(s))[0][:, 0],
    "Q": lambda s: gram_schmidt(_X(s))[0],
    "R": lambda s: gram_schmidt(_X(s))[1],
    "overlap": lambda s: gram_schmidt(_X(s))[1][0, -1],
    "Qty": lambda s: gram_schmidt(_X(s))[0].T @ s.problem.y,
    "nullity": lambda s: s.problem.design.count - s.problem.span.rank,
    "shortest": lambda s: np.linalg.pinv(_X(s), 1e-12) @ s.problem.y,
}
MEANINGS = {
    "theta": "the coefficients",
    "thetaA": "the first drawn coefficient",
    "thetaB": "the second drawn coefficient",
    "Py": "the fitted values",
    "e": "the residuals",
    "rss": "the squared error",
    "rSquared": "R²",
    "mean": "the mean of y",
    "y": "the values of y",
    "X": "the matrix X",
    "gram": "XᵀX",
    "Xty": "Xᵀy",
    "P": "the hat matrix",
    "rank": "the rank",
    "m": "the number of samples",
    "residualDf": "the residual degrees of freedom",
    "noise": "the estimated noise, s",
    "columnAngle": "the angle between the columns",
    "condition": "the condition number",
    "guessRss": "the guess’s squared error",
    "t": "t, when comparing models",
    "F": "F, when comparing models",
    "p": "p, when comparing models",
}
"""Those that the editor offers."""


_ENTRY = r"-?\d+(?:\.\d+)?(?:e-?\d+)?(?:/[1-9]\d*)?"
_CLAIM = re.compile(
    rf"\s*(\w+)\s*(==|!=|<|>)\s*([A-Za-z]\w*|{_ENTRY}|\[{_ENTRY}(?:,\s*{_ENTRY})*\])\s*"
)
_RELATIONS: dict[str, Callable[[Array, Array], Any]] = {
    "==": lambda a, b: np.isclose(a, b, atol=1e-8, rtol=1e-8),
    "!=": lambda a, b: np.abs(a - b).max() > 0.005,
    "<": operator.lt,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Facts:
    study: Study

    def __getitem__(self, name: str) -> Array:
        """NaN where the scene gives no such number."""
        if name not in FACTS:
            near = difflib.get_close_matches(name, FACTS, 1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            raise InputError(f"There is no live number {name[:40]!r}.{hint}")
        return np.asarray(FACTS[name](self.study), dtype=np.float64)

    @staticmethod
    def parts_of(claim: str) -> tuple[str, str, str]:
        """The fact on the left, the relation, and the right side as it was written."""
        if not (found := _CLAIM.fullmatch(claim)):
            raise InputError(
                f"The claim {claim!r} is not of the form 'rank == 2', with ==, !=, < or >."
            )
        return found[1], found[2], found[3]

    def holds(self, claim: str) -> bool:
        """A claim compares a fact with another, or with numbers: `theta == [10/7, 6/7]`."""
        left, relation, right = self.parts_of(claim)
        if right[0].isalpha():
            other = self[right]
        else:
            entries = (part.split("/") for part in re.findall(_ENTRY, right))
            other = np.array([float(top) / float(*below or "1") for top, *below in entries])
        if other.size > 1 and other.shape != self[left].shape:
            return False
        return bool(np.all(_RELATIONS[relation](self[left], other)))
