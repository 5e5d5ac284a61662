"""A small problem solved in exact fractions, line by line, as LaTeX."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from geometry.exact import Fractions, exact_fit
from hatspace.errors import InputError
from hatspace.models.terms import exact_columns
from hatspace.scenes.study import Study

MOST_ROWS = 12
MOST_TERMS = 6
_BMATRIX_COLUMNS = 10
"""LaTeX's bmatrix takes no more."""


@dataclass(frozen=True)
class Working:
    lines: list[list[str]]
    """The equations of each line. On a narrow screen they wrap."""
    remark: str

    @property
    def latex(self) -> str:
        body = " \\\\\n".join(r" \qquad ".join(line) for line in self.lines)
        return "\\begin{gather*}\n" + body + "\n\\end{gather*}"


def show_working(study: Study, concealed: bool = False) -> Working:
    """Ordinary least squares on the columns as typed, whatever method the page is using."""
    plan = study.plan
    rows = study.drawn_rows
    if study.problem.design.samples > MOST_ROWS or len(plan.terms) > MOST_TERMS:
        raise InputError(
            f"Exact working is for up to {MOST_ROWS} samples and {MOST_TERMS} terms. "
            "Type a small problem under Data."
        )
    if plan.model.weights or plan.model.absorbed:
        raise InputError("Exact working is for a model with no weights and no absorbed factors.")
    X = exact_columns(rows, plan.terms, _as_typed)
    exact = exact_fit(X, _as_typed(plan.response(rows)))
    residual = exact.y - exact.fitted
    gram = r"X^{\mathsf{T}} X"
    xty = r"X^{\mathsf{T}} y"
    lines = [
        [f"X = {_matrix(X)}", f"y = {_matrix(exact.y)}"],
        [f"{gram} = {_matrix(exact.gram)}", f"{xty} = {_matrix(exact.xty)}"],
    ]
    remark = (
        "This is plain least squares on the raw columns, with no weights, penalty or rescaling. "
        f"The columns of X are {', '.join(plan.names)}."
    )
    if study.scene.data.edited:
        remark += " The data are edited."
    if concealed:
        return Working(lines, f"{remark} The rest is hidden with the answer.")
    if exact.rank == len(plan.terms):
        inverse = f"({gram})^{{-1}}"
        theta = _matrix(exact.coefficients, factored=False)
        lines.append(
            [f"{inverse} = {_matrix(exact.inverse)}", rf"\theta = {inverse} {xty} = {theta}"]
        )
    else:
        remark += f" Its rank is {exact.rank}, so θ is not determined, but P and Py are."
    lines += [
        [f"P = {_matrix(exact.projector)}"],
        [f"Py = {_matrix(exact.fitted)}", f"e = y - Py = {_matrix(residual)}"],
        [rf"\| e \|^2 = {_fraction(residual @ residual)}"],
    ]
    return Working(lines, remark)


def _as_typed(values: np.ndarray) -> Fractions:
    """0.1 is a tenth, and the float nearest to a third is a third."""

    def typed(value: float) -> Fraction:
        simple = Fraction(value).limit_denominator(1000)
        return simple if float(simple) == value else Fraction(repr(value))

    return np.asarray(np.frompyfunc(typed, 1, 1)(values.astype(object)))


def _fraction(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    sign = "-" if value < 0 else ""
    return sign + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _matrix(values: Fractions, factored: bool = True) -> str:
    """With a short common denominator taken outside, as one would by hand."""
    common = int(np.lcm.reduce([cell.denominator for cell in values.flat], dtype=object))
    common = common if factored and common < 1000 else 1
    rows = (" & ".join(map(_fraction, row)) for row in values.reshape(len(values), -1) * common)
    body = r" \\ ".join(rows)
    width = values.size // len(values)
    if width <= _BMATRIX_COLUMNS:
        matrix = rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    else:
        matrix = rf"\left[ \begin{{array}}{{{'c' * width}}} {body} \end{{array}} \right]"
    return rf"\frac{{1}}{{{common}}} {matrix}" if common > 1 else matrix
