"""The numbers beside the two pictures of inference."""

from xml.etree.ElementTree import Element

import numpy as np

from geometry.inference import CONFIDENCE
from geometry.nested import Nested
from geometry.region import Region
from hatspace.elements import Child, tag
from hatspace.scenes.ellipse import refits_inside
from hatspace.scenes.study import Study
from hatspace.scenes.triangle import sides_of
from hatspace.wording import number

_SIDES = {
    "tested": ("Tested", "ink-fit"),
    "residual": ("Residual", "ink-residual"),
    "total": ("Left by P₁", "ink-guess"),
}
_LEVEL = 1 - CONFIDENCE


def anova_table(study: Study, nested: Nested) -> list[Element]:
    """Pointing at a row lights its side of the triangle."""
    rows = []
    for name, (squares, df) in sides_of(nested).items():
        label, ink = _SIDES[name]
        total = _rss(study, squares) if name == "residual" else number(squares, 5)
        mean = number(squares / df) if df and name != "total" else ""
        rows.append(_row(label, total, f"{df:,}", mean, class_=ink, data_lights=f"side-{name}"))
    table = _table(["", "squares", "dimensions", "per dimension"], rows)
    return [table, tag("p", *_test(nested), class_="outcome")]


def region_table(study: Study, region: Region) -> list[Element]:
    """Each coefficient's t test, and the F test that both are zero."""
    *singles, joint = region.p_values
    rows = [
        _row(study.labels[study.plan.names[term]], number(theta), f"t = {number(t, 3)}", _p(p))
        for term, theta, t, p in zip(
            study.frame.drawn, region.estimates, region.t, singles, strict=True
        )
    ]
    rows.append(_row("Both", "", f"F = {number(region.f, 3)}", _p(joint)))
    figures = tag(
        "p",
        f"Columns {number(study.column_angle, 3)}° apart. Squared error ",
        _rss(study, study.problem.least_squares),
        ".",
        class_="quiet",
    )
    return [_table(["", "θ", "test", "p"], rows), figures]


def region_notice(study: Study) -> str:
    """Why there is no region, or what is worth seeing in it."""
    if (region := study.region) is None:
        return "A confidence region takes two determined coefficients, and some noise to measure."
    said = []
    *singles, joint = region.p_values
    if joint < _LEVEL <= min(singles):
        said.append(
            f"At {_LEVEL:.0%} neither t is significant, yet F is: the pair matters, but the data "
            "cannot say which of them."
        )
    if count := study.scene.view.refits:
        said.append(
            f"{refits_inside(study, region)} of {count} refits fall inside. Expect "
            f"{region.expected_inside:.1%}, as the region also allows for not knowing the noise."
        )
    if region.radius > 2 * np.linalg.norm(study.frame.coordinates(study.problem.y)):
        said.append("With so few samples the circle is wider than the picture.")
    return " ".join(said)


def _test(nested: Nested) -> list[Child]:
    if not nested.df:
        return ["These add no dimension, so there is nothing to test."]
    if nested.f is None or nested.p is None:
        return ["No residual is left to measure the noise by, so there is no test."]
    outcome = tag("b", f"F = {number(nested.f)}", data_readout="f", data_value=repr(nested.f))
    p = tag("b", _p(nested.p), data_readout="p", data_value=repr(nested.p))
    if nested.angle is None:
        return [outcome, ", p ", *_equals(nested.p), p]
    root = f"√{nested.problem.residual_df}"
    t = f"t = {root} · cot {number(nested.angle, 3)}° = {number(nested.t, 3)}, "
    return [t, outcome, ", p ", *_equals(nested.p), p]


def _equals(p: float) -> list[str]:
    return ["= "] if p else []


def _p(p: float) -> str:
    return number(p, 2) if p else "< 1e−300"


def _rss(study: Study, shown: float) -> Element:
    return tag("span", number(shown, 5), data_readout="rss", data_value=repr(study.squares))


def _row(label: str, *cells: Child, **attributes: str) -> Element:
    return tag("tr", tag("th", label), *(tag("td", cell) for cell in cells), **attributes)


def _table(headings: list[str], rows: list[Element]) -> Element:
    head = tag("tr", *(tag("th" if text else "td", text) for text in headings))
    return tag("table", tag("thead", head), tag("tbody", *rows), class_="tests")
