"""The live numbers that a lesson's text can quote and its claims can test, by name."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from geometry.conditioning import scaled_condition
from geometry.frame import angle_between
from hatspace.scenes.methods import method_options
from hatspace.scenes.study import Study
from solvers.arrays import Array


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


def _size(values: Array) -> float:
    return float(np.linalg.norm(values))


FACTS: dict[str, Callable[[Study], Any]] = {
    "m": lambda s: s.problem.design.samples,
    "rank": lambda s: s.problem.span.rank,
    "X": _X,
    "y": lambda s: s.problem.y,
    "Py": lambda s: s.fit.fitted,
    "PPy": lambda s: s.fit.project(s.fit.fitted),
    "e": lambda s: s.fit.residual,
    "P": _P,
    "gram": lambda s: _X(s).T @ _X(s),
    "shadows": lambda s: _X(s).T @ s.problem.y,
    "gramTheta": lambda s: _X(s).T @ _X(s) @ s.fit.coefficients,
    "leans": lambda s: _X(s).T @ s.fit.residual,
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
    "fitAngle": lambda s: angle_between(_varying(s, s.problem.y), _varying(s, s.fit.fitted)),
    "cosSquared": lambda s: np.cos(np.radians(FACTS["fitAngle"](s) or 0)) ** 2,
    "dropAngle": _drop_angle,
    "columnAngle": lambda s: s.column_angle,
    "condition": lambda s: scaled_condition(s.problem),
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
}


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
        return np.asarray(FACTS[name](self.study), dtype=np.float64)

    def holds(self, claim: str) -> bool:
        """A claim compares a fact with another, or with numbers: `theta == [10/7, 6/7]`."""
        left, relation, right = claim.split(" ", 2)
        if right in FACTS:
            other = self[right]
        else:
            other = np.array([float(Fraction(part)) for part in right.strip("[]").split(",")])
        if other.size > 1 and other.shape != self[left].shape:
            return False
        return bool(np.all(_RELATIONS[relation](self[left], other)))
