"""What the figures and panels show, read back from the page and checked against numpy."""

from itertools import groupby

import numpy as np
import pytest

SHOWN = """
const traces = (stage) => Object.fromEntries(stage.surface.graph._fullData.map(
    ({uid, x, y, z, vertexcolor}) => [uid, {x, y, z, vertexcolor}]));
const heat = document.querySelector('#heat:not(.empty) .js-plotly-plot');
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
return {
    space: traces(hatspace.stages.space),
    data: traces(hatspace.stages.data),
    labels: hatspace.stages.data.picture.labels,
    tips: Object.fromEntries(hatspace.stages.space.picture.handles.map((h) => [h.name, h.at])),
    // The sheet is drawn this far straight back, so that it does not cut through what lies on it.
    behind: ((s) => s.eye.map((v) => -7 * v * s.style.weight / s.pixels))(
        hatspace.stages.space.surface),
    origin: hatspace.stages.space.picture.origin,
    colours: {fit: colour('fit'), y: colour('y')},
    heat: heat?.calcdata[0][0].z,
    headings: [...document.querySelectorAll('#samples thead th')].map((th) => th.textContent),
    table: [...document.querySelectorAll('#samples tbody tr')].map(
        (row) => [...row.querySelectorAll('input, span')].map((c) => c.value ?? c.textContent)),
    theta: [...document.querySelectorAll('.coefficients b')].map((b) => b.textContent),
    figures: Object.fromEntries([...document.querySelectorAll('.figures > div')].map(
        (line) => [line.firstChild.textContent, line.lastChild.textContent])),
}"""


class Truth:
    """numpy's fit of a scene whose rows are all complete and all drawn."""

    def __init__(self, scene):
        columns = scene["data"]["columns"]
        self.target, self.intercept = scene["model"]["target"], scene["model"]["intercept"]
        self.features = [name for name in columns if name != self.target]
        self.columns = {name: np.array(cells, float) for name, cells in columns.items()}
        self.y = self.columns[self.target]
        ones = [np.ones(len(self.y))] if self.intercept else []
        self.X = np.column_stack([*ones, *(self.columns[name] for name in self.features)])
        self.P = self.X @ np.linalg.pinv(self.X, 1e-11)
        self.full_rank = np.linalg.matrix_rank(self.X, rtol=1e-11) == self.X.shape[1]
        self.theta = np.linalg.lstsq(self.X, self.y, rcond=1e-11)[0]
        self.fitted = self.P @ self.y
        self.residual = self.y - self.fitted
        self.rss = self.residual @ self.residual


def as_number(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("°"))


def points(trace):
    """Without the nulls at which plotly lifts its pen."""
    values = np.array([trace[axis] for axis in "xyz" if trace[axis]], float).T
    return values[np.isfinite(values).all(axis=1)]


def assert_page_agrees(page):
    truth, shown = Truth(page.scene), page.run(SHOWN)
    assert page.rss == pytest.approx(truth.rss, abs=1e-9)
    assert all(map(page.holds, ("idempotent", "symmetric", "orthogonal")))
    check_table(shown, truth)
    check_readouts(shown, truth)
    check_data_space(shown, truth)
    check_sample_space(shown, truth)
    if len(truth.y) <= 24:
        assert np.array(shown["heat"]) == pytest.approx(truth.P, abs=1e-3)


def check_table(shown, truth):
    expected = truth.columns | {"Py": truth.fitted, "e": truth.residual}
    cells = np.array([[*map(as_number, row)] for row in shown["table"]])
    for heading, column in zip(shown["headings"][1:], cells.T, strict=True):
        assert column == pytest.approx(expected[heading], rel=1e-3, abs=1e-9), heading


def check_readouts(shown, truth):
    if truth.full_rank:
        theta = [*map(as_number, shown["theta"])]
        assert theta == pytest.approx(truth.theta, rel=1e-3, abs=1e-9)
    else:
        assert "not determined" in shown["theta"]
    centre = truth.y.mean() * truth.intercept
    if (total := np.linalg.norm(truth.y - centre)) > 1e-9:
        explained, angle = map(as_number, shown["figures"]["R²"].split(" = cos² "))
        along = np.linalg.norm(truth.fitted - centre)
        assert explained == pytest.approx((along / total) ** 2, rel=1e-3, abs=1e-9)
        assert angle == pytest.approx(np.degrees(np.arctan2(truth.rss**0.5, along)), abs=0.06)


def check_data_space(shown, truth):
    """In the units that the tick labels give."""
    traces, dimensions = shown["data"], len(truth.features) + 1
    # Each axis's ticks come before its title.
    groups = groupby(shown["labels"], lambda label: label["style"] == "tick")
    ticks = [list(group) for is_tick, group in groups if is_tick]
    scales = [
        np.polyfit([tick["at"][axis] for tick in own], [as_number(t["text"]) for t in own], 1)
        for axis, own in enumerate(ticks)
    ]
    slopes, offsets = np.array(scales).T

    def in_units(uid):
        return points(traces[uid]) * slopes + offsets

    def assert_on_the_fit(found):
        ones = [np.ones(len(found))] if truth.intercept else []
        heights = np.column_stack([*ones, found[:, :-1]]) @ truth.theta
        steepness = 1 + np.abs(truth.theta[-dimensions + 1 :] * slopes[:-1] / slopes[-1]).sum()
        assert found[:, -1] == pytest.approx(heights, abs=1e-4 * slopes[-1] * steepness)

    samples = np.column_stack([truth.columns[name] for name in (*truth.features, truth.target)])
    assert in_units("dot") / slopes == pytest.approx(samples / slopes, abs=1e-4)
    stems = in_units("stem")[:, -1].reshape(-1, 2)
    assert stems @ [1, -1] == pytest.approx(truth.residual, abs=1e-4 * slopes[-1])
    surface = "fit" if dimensions == 2 else "sheet"
    if truth.full_rank and np.abs(points(traces[surface])).max() < 50:
        assert_on_the_fit(in_units(surface))


def check_sample_space(shown, truth):
    """Lengths and angles, from the vertices of the arrows' mesh."""
    origin, rods = np.array(shown["origin"]), shown["space"]["rods"]

    def arrow(colour):
        vertices = points(rods)[np.array(rods["vertexcolor"]) == shown["colours"][colour]] - origin
        return vertices[-8:].mean(axis=0)

    held = truth.intercept and truth.X.shape[1] > 2 and len(truth.y) > 3
    y, fitted = (vector - truth.y.mean() * held for vector in (truth.y, truth.fitted))
    drawn_y, drawn_fit = arrow("y"), arrow("fit")
    assert drawn_y + origin == pytest.approx(shown["tips"]["y"], abs=0.03)
    if min(np.linalg.norm(drawn_y), np.linalg.norm(drawn_fit)) < 0.05:
        return  # Too short for an arrow, so it is a ball.
    scale = np.linalg.norm(y) / np.linalg.norm(drawn_y)
    sides = scale * np.linalg.norm([drawn_fit, drawn_y - drawn_fit], axis=1)
    assert sides == pytest.approx([np.linalg.norm(fitted), truth.rss**0.5], abs=1e-4 * scale)
    corners = points(shown["space"]["sheet"]) - origin - shown["behind"]
    if corners.max() < 50:
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        normal /= np.linalg.norm(normal)
        assert corners @ normal == pytest.approx(0, abs=1e-3)
        for name, tip in shown["tips"].items():
            if name.startswith("column"):
                assert (tip - origin) @ normal == pytest.approx(0, abs=1e-3)
        assert abs((drawn_y - drawn_fit) @ normal) == pytest.approx(sides[1] / scale, abs=1e-3)
