"""The shake view and ridge's λ path."""

import numpy as np

from geometry.frame import find_frame
from geometry.problem import Problem
from geometry.remedies import SHAKES, cross_validated_errors, penalty_grid, shake
from hatspace.charts import Figure, as_text, axis, empty, figure, line, note
from hatspace.diagnosis.findings import blamed_terms
from hatspace.diagnosis.rendering.charts import pair_of
from hatspace.diagnosis.report import Report
from hatspace.palette import Palette
from hatspace.scenes.methods import method_options
from hatspace.scenes.study import Study
from hatspace.scenes.validation import splits
from hatspace.wording import listed
from solvers import ridge
from solvers.arrays import Array, column_lengths, nonzero

_NAMED_PATHS = 4


def shake_view(study: Study, report: Report, palette: Palette) -> tuple[str, Figure, Figure]:
    """A sentence on sign flips, the cloud of two coefficients, and Py's cloud at the same scale."""
    problem = study.problem
    fit = study.fit
    names = study.plan.names
    known = np.flatnonzero(problem.span.determined).tolist()
    offered = [study.pair] if study.scene.view.pair else []
    offered += [*(pair_of(report, finding) for finding in report.findings), study.pair, known[-2:]]
    pair = next((pair for pair in offered if len(pair) == 2 and {*pair} <= {*known}), None)
    if pair is None or not problem.noise:
        return (
            "This takes two determined coefficients, and some noise.",
            empty(palette),
            empty(palette),
        )
    shaken = shake(problem, fit)
    frame = find_frame(problem, pair, 0, release=False)
    # A coefficient times its column's length is a distance in sample space, as Py's are.
    lengths = nonzero(column_lengths(problem.varying_terms[:, pair]))
    if problem.has_intercept and pair[0] == 0:
        lengths[0] = np.sqrt(problem.design.samples)
    moves = (
        (shaken.fitted.T - fit.fitted)
        @ frame.axes
        @ frame.plane[:2].T
        @ np.eye(len(frame.plane[:2]), 2)
    )
    middle = fit.coefficients[pair]
    half_width = 1.1 * max(
        np.abs((shaken.coefficients[pair].T - middle) * lengths).max(), np.abs(moves).max()
    )

    def cloud(points: Array, colour: str, titles: list[str], centre: Array, half: Array) -> Figure:
        dots = {"x": points[:, 0].tolist(), "y": points[:, 1].tolist(), "mode": "markers"}
        marker = {"color": palette[colour], "size": 4, "opacity": 0.45}
        x, y = (
            axis(palette, title, range=[at - size, at + size])
            for title, at, size in zip(titles, centre.tolist(), half.tolist(), strict=True)
        )
        return figure(palette, [{**dots, "marker": marker, "hoverinfo": "skip"}], xaxis=x, yaxis=y)

    # A column with no effect flips half the time too, so those that overlap come first.
    blamed = blamed_terms(report.findings)
    flipping = [term for term in known if shaken.flips[term] >= 0.01]
    flipping.sort(key=lambda term: (term not in blamed, -shaken.flips[term]))
    flips = listed(f"{study.labels[names[term]]} {shaken.flips[term]:.0%}" for term in flipping)
    sentence = (
        f"The noise is redrawn {SHAKES} times at its estimated size, and the model refitted. "
    )
    sentence += f"How often each sign flips: {flips}." if flips else "No sign flips in 1% of them."
    titles = [f"coefficient of {as_text(study.labels[names[term]], 40)}" for term in pair]
    across = ["Py’s move in their plane, at the same scale", ""]
    return (
        sentence,
        cloud(shaken.coefficients[pair].T, "column", titles, middle, half_width / lengths),
        cloud(moves, "fit", across, np.zeros(2), np.full(2, half_width)),
    )


def ridge_path(study: Study, palette: Palette) -> tuple[Figure, Figure]:
    """The standardised coefficients against λ, and the cross-validated error."""
    problem = study.problem
    first = int(study.problem.has_intercept)
    grid = penalty_grid(problem)
    folds = splits(study)

    def along_path(training: Problem) -> Array:
        return ridge.path(training.design, training.y, grid)

    spreads = column_lengths(problem.varying_terms) / np.sqrt(problem.design.samples)
    paths = problem.design.coding.to_terms @ along_path(problem) * spreads[:, None]
    travel = np.ptp(paths[first:], axis=1)
    named = (np.argsort(-travel)[:_NAMED_PATHS] + first).tolist()
    colours = dict(zip(named, ("residual", "fit", "column", "guess"), strict=False))
    traces = []
    notes = []
    for term in range(first, len(paths)):
        name = as_text(study.labels[study.plan.names[term]], 40)
        colour = palette[colours.get(term, "axis")]
        traces.append(line(grid, paths[term], colour, 2.5 if term in named else 1, name=name))
        if term in named:
            at = 1 + 3 * named.index(term)
            notes.append(note(np.log10(grid[at]), paths[term, at], name, colour, yanchor="bottom"))

    chosen = method_options(problem, study.scene.method)["penalty"] or grid[0]
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": chosen, "x1": chosen}
    rule["label"] = {"text": "in use", "textposition": "end", "font": {"size": 11}}
    rule["line"] = {"color": palette["text"], "dash": "dot", "width": 1.5}
    shared = {"xaxis": axis(palette, "λ", type="log", dtick=1), "shapes": [rule]}
    path = figure(
        palette,
        traces,
        yaxis=axis(palette, "standardised coefficient"),
        annotations=notes,
        **shared,
    )
    if not folds:
        return path, empty(palette, "There are too few rows to hold any out.")
    errors = cross_validated_errors(folds, along_path)
    curve = line(
        grid, errors, palette["fit"], hovertemplate="λ = %{x:.2g}: %{y:.4g}<extra></extra>"
    )
    shared["xaxis"] = axis(palette, "λ: click to choose", type="log", dtick=1)
    heights = axis(palette, "cross-validated error")
    return path, figure(
        palette, [curve | {"mode": "lines+markers"}], yaxis=heights, hovermode="x", **shared
    )
