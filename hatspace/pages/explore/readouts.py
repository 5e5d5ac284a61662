"""The numbers beside the scenes, and the sentence for whatever is unusual about them."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from hatspace.diagnosis.rendering.listings import UNDETERMINED
from hatspace.elements import tag
from hatspace.pages.explore.tests_panel import region_notice
from hatspace.scenes.study import Study
from hatspace.wording import counted, number, subscript

_COEFFICIENTS_SHOWN = 4
_CONCEALED = "?"


def readouts(study: Study, concealed: bool, asked: str = "") -> Element:
    """With `concealed`, each number that would give the answer away is a question mark.

    `asked` names the live number that a lesson's exercise wants typed.
    """

    def answer(text: str) -> str:
        return _CONCEALED if concealed else text

    def coefficient(term: int) -> Element:
        value = study.coefficients[term]
        name = study.plan.names[term]
        text = UNDETERMINED if np.isnan(value) else number(value)
        label = tag("span", study.labels[name], class_="ink-column")
        return tag("span", label, " ", tag("b", answer(text)), title=f"θ{subscript(term)}: {name}")

    count = len(study.plan.terms)
    shown = range(count) if count <= _COEFFICIENTS_SHOWN else study.pair
    rss = answer(number(_without_rounding(study, study.squares), 5))
    errors = [_measured("rss", rss, study.squares, "ink-residual")]
    if (guess := study.guess_squares) is not None:
        guessed = _measured("guess", number(guess, 5), guess, None)
        errors[:0] = [
            tag("span", "guess ", guessed, class_="ink-guess"),
            tag("span", " fit ", class_="ink-residual fit-word"),
        ]
    figures = {
        "θ": tag("dd", *map(coefficient, shown), class_="coefficients"),
        "Squared error": tag("dd", *errors),
        "R²": tag("dd", answer(_explained(study))),
    }
    if (angle := study.column_angle) is not None:
        parallel = len(study.frame.plane) < 2
        degrees = number(round(angle) if parallel else angle, 3)
        text = answer(degrees) if asked == "columnAngle" else degrees
        figures["Angle between columns"] = tag("dd", f"{text}°")
    condition = number(study.condition, 3)
    figures["Condition number"] = tag(
        "dd", answer(condition) if asked == "condition" else condition
    )
    rows = (tag("div", tag("dt", label), value) for label, value in figures.items())
    return tag("dl", *rows, class_="figures")


def _measured(name: str, text: str, value: float, ink: str | None) -> Element:
    return tag("b", text, class_=ink, data_readout=name, data_value=repr(value))


def _explained(study: Study) -> str:
    if (r_squared := study.r_squared) is None:
        return "undefined: y does not vary"
    if study.checks.holds("orthogonal"):
        return f"{number(r_squared)} = cos² {number(fit_angle(r_squared), 3)}°"
    return number(r_squared)


def fit_angle(r_squared: float) -> float:
    """In degrees, between y and Py: R² = cos² of it."""
    return math.degrees(math.acos(math.sqrt(min(max(r_squared, 0.0), 1.0))))


def notice(study: Study) -> str:
    """The one most pressing thing that is unusual about the fit, or "" if there is none."""
    problem = study.problem
    frame = study.frame
    fit = study.fit
    rank = problem.span.rank
    count = problem.design.count
    rows = problem.design.samples
    if study.failure:
        return f"{study.failure} The rank-safe default is drawn in its place."
    if not fit.converged:
        return fit.note + _miss_along_held(study)
    if study.inference == "region":
        return region_notice(study)
    if study.inference == "compare" and study.nested is None:
        return "Choose a feature to test."
    if rank < count:
        shape = ("only the origin is left", "the plane is now a line")[rank] if rank < 2 else ""
        unknown = counted(int((~problem.span.determined).sum()), "coefficient")
        return (
            f"The rank dropped to {rank} of {count}{shape and ': '}{shape}. "
            f"Py is still unique, but the data do not determine {unknown}."
        )
    if not problem.y.any():
        return "y is zero, so Py and the residual are too."
    if rank == rows:
        return f"With {counted(rows, 'sample')} the columns span everything, so P = I and e = 0."
    if not _without_rounding(study, study.squares):
        return "y lies in the column space, so Py = y and e = 0."
    return _miss_along_held(study).strip() if frame.held.size else ""


def _without_rounding(study: Study, squares: float) -> float:
    y = study.problem.y
    return squares if squares > 1e-30 * (y @ y) else 0.0


def _miss_along_held(study: Study) -> str:
    miss = float(np.linalg.norm(study.fit.residual @ study.frame.held))
    if miss <= 1e-6 * math.sqrt(study.squares) or study.checks.holds("orthogonal"):
        return ""
    return f" The fit also misses by {number(miss, 3)} along the held terms, out of this picture."
