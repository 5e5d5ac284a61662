"""Gradient descent, laid out for the browser to play step by step."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from geometry.descent import TOLERANCE, Descent, descend
from hatspace.charts import Figure, as_text, axis, figure, line, note
from hatspace.errors import InputError
from hatspace.pages.views import Shown, View
from hatspace.palette import Palette
from hatspace.scenes.picture import listed_points
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_sample_space
from hatspace.scenes.scene import Camera, Method
from hatspace.wording import counted, italic, number


def render_descent(view: View, rate: float | str, clicks: int | None) -> Shown:
    """`clicks` are those on the Standardise box."""
    study = view.study
    palette = view.palette
    if study.scene.method != Method():
        study = study.of(replace(study.scene, method=Method()))
    if len(study.plan.terms) < 2 or not study.problem.span.rank:
        raise InputError("A valley takes two terms. Add a feature or the intercept.")
    rate = float(rate)
    standardise = bool((clicks or 0) % 2)
    pair = study.pair if len(study.pair) == 2 else [0, 1]
    walk = descend(study.problem, pair, rate, standardise)
    placement = place(study)
    picture = draw_sample_space(study, placement, {"path", "axes"})
    picture.handles.clear()

    misses = np.sum((walk.fitted - study.problem.best.fitted) ** 2, axis=1)
    misses = np.maximum(misses, 1e-16 * misses[0] or 1e-300)
    names = [as_text(study.labels[study.plan.names[term]], 40) for term in pair]
    contours = _contours(walk, names, standardise, palette)
    curve = _curve(misses, palette)
    least = study.problem.least_squares
    run = {
        "picture": asdict(picture),
        "camera": asdict(Camera(pitch=35.0)),
        "trail": listed_points(placement.tip(walk.fitted)),
        "name": italic("Xθ"),
        "y": placement.point(placement.y).tolist(),
        "texts": [
            f"Step {step}: the loss is {number(least + miss, 6)}. The least is {number(least, 6)}."
            for step, miss in enumerate(misses.tolist())
        ],
    }
    return {
        "descent-note.children": _outcome(walk, rate, standardise),
        "descent-run.data": run,
        "descent-player.hidden": False,
        "descent-play.disabled": False,
        "descent-step.max": len(misses) - 1,
        "descent-step.value": len(misses) - 1,
        "contours-graph.figure": contours,
        "loss-graph.figure": curve,
    }


def _outcome(walk: Descent, rate: float, standardise: bool) -> str:
    """It suggests only what this card has a control for."""
    steps = counted(len(walk.path) - 1, "step")
    if walk.fit.status == "solved":
        outcome = f"converges in {steps}, to a tolerance of {number(TOLERANCE)}."
    elif rate >= 2:
        outcome = "diverges. Lower the rate." if rate > 2 else "never settles. Lower the rate."
    elif standardise:
        outcome = f"is still short of the answer after {steps}, the most that are played."
    else:
        outcome = f"is still short of the answer after {steps}. Try standardising."
    features = "standardised" if standardise else "raw"
    return (
        f"At rate {rate:g} on the {features} features, descent {outcome} "
        "The normal equation takes one step."
    )


def _walked(x: Any, y: Any, palette: Palette) -> Figure:
    """The player shows a part of it, and finds the whole in `meta`."""
    trace = line(x, y, palette["guess"], hoverinfo="skip", marker={"size": 5})
    return trace | {"mode": "lines+markers", "meta": {"x": trace["x"], "y": trace["y"]}}


def _contours(walk: Descent, names: list[str], standardise: bool, palette: Palette) -> Figure:
    half_width = walk.half_width
    rings = [
        line(ring[:, 0], ring[:, 1], palette["fit-ruling"], 1, hoverinfo="skip")
        for ring in walk.contours()
    ]
    jump = line([0, walk.best[0]], [0, walk.best[1]], palette["fit"], 1.5, "dash", hoverinfo="skip")
    jump |= {"mode": "lines+markers", "marker": {"size": [0, 11]}}
    prefix = "standardised " if standardise else ""
    x, y = (
        axis(
            palette,
            f"{prefix}θ of {name}",
            range=[at - half_width, at + half_width],
            showgrid=False,
            constrain="domain",
        )
        for name, at in zip(names, (0.7 * walk.best).tolist(), strict=True)
    )
    label = note(
        walk.best[0], walk.best[1], "normal equation", palette["fit"], xanchor="center", yshift=-18
    )
    path = np.clip(walk.path, -50 * half_width, 50 * half_width)
    traces = [*rings, jump, _walked(path[:, 0], path[:, 1], palette)]
    return figure(palette, traces, xaxis=x, yaxis=y | {"scaleanchor": "x"}, annotations=[label])


def _curve(misses: np.ndarray, palette: Palette) -> Figure:
    steps = np.arange(len(misses))
    powers = np.log10(misses)
    return figure(
        palette,
        [_walked(steps, misses, palette)],
        xaxis=axis(palette, "step", range=[-0.03 * len(steps), max(len(steps), 4)], zeroline=False),
        yaxis=axis(
            palette,
            "loss above the least",
            type="log",
            range=[powers.min() - 0.5, powers.max() + 0.5],
        ),
    )
