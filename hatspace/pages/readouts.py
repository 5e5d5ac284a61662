"""The numbers beside the scenes, and the sentence for whatever is unusual about them."""

import math
from typing import Any

import numpy as np

from geometry.conditioning import scaled_condition
from hatspace.diagnosis.listings import UNDETERMINED
from hatspace.scenes.methods import ITERATIVE, method_options
from hatspace.scenes.study import Study
from hatspace.wording import counted, number, shortened
from solvers.rank import CUT_OFF

_COEFFICIENTS_SHOWN = 4
_FEATURES_TYPED = 4
_CONCEALED = "?"


def readouts(study: Study, concealed: bool) -> dict[str, Any]:
    fit, names, problem = study.fit, study.plan.names, study.problem
    shown = range(len(names)) if len(names) <= _COEFFICIENTS_SHOWN else study.pair

    def answer(text: str) -> str:
        return _CONCEALED if concealed else text

    def coefficient(term: int) -> str:
        return answer(number(fit.coefficients[term]) if fit.determined[term] else UNDETERMINED)

    r_squared = problem.r_squared(study.squares)
    explained = "undefined: y does not vary" if r_squared is None else number(r_squared)
    if r_squared is not None and study.checks.holds("orthogonal"):
        explained += f" = cos² {number(fit_angle(r_squared), 3)}°"
    figures = [("R²", answer(explained))]
    if (angle := study.column_angle) is not None:
        parallel = len(study.frame.plane) < 2
        figures.append(
            ("Angle between columns", f"{number(round(angle) if parallel else angle, 3)}°")
        )
    figures.append(("Condition number", number(scaled_condition(problem), 3)))
    guess = study.guess_squares
    return {
        "coefficients": [(term, shortened(names[term], 14), coefficient(term)) for term in shown],
        "squares": study.squares,
        "rss": answer(number(_without_rounding(study, study.squares), 5)),
        "guess_squares": guess,
        "guess": guess is not None and number(guess, 5),
        "figures": figures,
    }


def fit_angle(r_squared: float) -> float:
    return math.degrees(math.acos(math.sqrt(min(max(r_squared, 0.0), 1.0))))


def notice(study: Study) -> str:
    problem, frame, fit = study.problem, study.frame, study.fit
    rank, count, rows = problem.span.rank, problem.design.count, problem.design.samples
    if study.failure:
        return f"{study.failure} The rank-safe default is drawn in its place."
    if not fit.converged:
        return fit.note + _miss_along_held(study)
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


def sliders(study: Study) -> list[dict[str, Any]]:
    """Only those that the chosen method has."""
    method, problem = study.scene.method, study.problem

    def option(label: str, name: str, value: float, *span: float) -> dict[str, Any]:
        action = {"type": "set_option", "name": name}
        return {"label": label, "action": action, "value": value, "span": span}

    if method.name == "ridge":
        penalty, middle = (
            method_options(problem, method)["penalty"],
            math.log10(problem.design.samples),
        )
        span = (round(middle) - 5, round(middle) + 2, 0.05)
        value, action = math.log10(penalty or 1e-12), {"type": "set_penalty_power"}
        return [
            {"label": f"λ = {number(penalty, 2)}", "action": action, "value": value, "span": span}
        ]
    if method.name == "pcr":
        most = problem.span.rank - problem.has_intercept
        kept = min(max(most - 1, 1) if method.components is None else method.components, most)
        return [option(f"Keep {kept} of {most}", "components", kept, 0, most, 1)]
    if method.name in ITERATIVE:
        steps = option(f"Steps {method.steps}", "steps", method.steps, 0, 200, 1)
        rate = option(f"Rate {method.rate:g}", "rate", method.rate, 0.05, 2.3, 0.05)
        return [steps] if method.name == "cd" else [steps, rate]
    angle = study.column_angle
    if angle is None or all(map(study.why_locked, study.frame.drawn[:2])):
        return []
    value = math.log10(max(angle, 1e-9))
    return [
        {
            "label": "Close the angle",
            "action": {"type": "set_gap"},
            "value": value,
            "span": (-7, 2, "any"),
        }
    ]


def sample_table(study: Study, concealed: bool) -> dict[str, Any]:
    data, plan = study.scene.data, study.plan
    features = plan.features
    if len(features) > _FEATURES_TYPED:
        features = tuple(dict.fromkeys(filter(None, (plan.terms[at].column for at in study.pair))))

    def typed(name: str, colour: str) -> dict[str, Any]:
        action = {"type": "set_cell", "column": name}
        return {"title": name, "colour": colour, "action": action, "values": data.columns[name]}

    def computed(title: str, colour: str, values: Any) -> dict[str, Any]:
        cells = np.full(len(data.rows), np.nan)
        if not concealed:
            drawn = values[: len(study.samples)]
            cells[study.samples] = np.where(
                abs(drawn) > CUT_OFF * abs(study.problem.y).max(), drawn, 0
            )
        return {"title": title, "colour": colour, "values": cells.tolist()}

    columns = [typed(name, "column") for name in features if name in data.columns]
    columns.append(typed(plan.model.target, "y"))
    if study.scene.method.name == "weighted":
        weights = data.weights or [1.0] * len(data.rows)
        action = {"type": "set_weight"}
        columns.append({"title": "weight", "colour": "muted", "action": action, "values": weights})
    if len(columns) < 3:
        columns.append(computed("Py", "fit", study.fit.fitted))
    return {"rows": data.rows, "columns": [*columns, computed("e", "residual", study.fit.residual)]}


def _without_rounding(study: Study, squares: float) -> float:
    y = study.problem.y
    return squares if squares > 1e-30 * (y @ y) else 0.0


def _miss_along_held(study: Study) -> str:
    miss = float(np.linalg.norm(study.fit.residual @ study.frame.held))
    if miss <= 1e-6 * math.sqrt(study.squares) or study.checks.holds("orthogonal"):
        return ""
    return f" The fit also misses by {number(miss, 3)} along the held terms, out of this picture."
