"""Gradient descent, laid out for the browser to play step by step."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import numpy as np
from markupsafe import escape
from pydantic import BaseModel, Field

from geometry.descent import Descent, descend
from hatspace.charts import Figure, as_text, axis, figure, line, note
from hatspace.errors import InputError
from hatspace.pages.dash_page import Outputs
from hatspace.palette import Palette
from hatspace.scenes.picture import listed_points
from hatspace.scenes.placement import place
from hatspace.scenes.sample_space import draw_sample_space
from hatspace.scenes.scene import Camera, Method
from hatspace.scenes.study import Study
from hatspace.wording import number

_RING_SIZES = (0.1, 0.25, 0.45, 0.7, 1.0, 1.35, 1.75)
"""As multiples of the contour through the start."""


class DescentSettings(BaseModel):
    rate: Annotated[float, Field(gt=0, le=10)] = 0.6
    standardise: bool = False


def descent_section(study: Study, palette: Palette, chosen: dict[str, Any]) -> Outputs:
    settings, study = DescentSettings(**chosen), study.of(replace(study.scene, method=Method()))
    if len(study.plan.terms) < 2 or not study.problem.span.rank:
        raise InputError("A valley takes two terms. Add a feature or the intercept.")
    pair = study.pair if len(study.pair) == 2 else [0, 1]
    walk, placement = (
        descend(study.problem, pair, settings.rate, settings.standardise),
        place(study),
    )
    picture = draw_sample_space(study, placement, {"path", "axes"})
    picture.handles.clear()

    misses = np.sum((walk.fitted - study.problem.best.fitted) ** 2, axis=1)
    misses = np.maximum(misses, 1e-16 * misses[0] or 1e-300)
    names = [as_text(study.plan.names[term]) for term in pair]
    contours, curve = _contours(walk, names, settings, palette), _curve(misses, palette)
    least = study.problem.least_squares
    run = {
        "picture": asdict(picture),
        "camera": asdict(Camera(pitch=35.0)),
        "trail": listed_points(placement.tip(walk.fitted)),
        "y": placement.point(placement.y).tolist(),
        "texts": [
            f"Step {step}: the loss is {number(least + miss, 6)}. The least is {number(least, 6)}."
            for step, miss in enumerate(misses.tolist())
        ],
        "paths": {"contours-graph": contours["data"][-1], "loss-graph": curve["data"][-1]},
    }
    outcome = f"At rate {settings.rate:g}: {walk.fit.note} The normal equation takes one step."
    return {
        "descent-note": escape(outcome),
        "descent-run": run,
        "contours-graph": contours,
        "loss-graph": curve,
    }


def _walked(x: Any, y: Any, palette: Palette) -> Figure:
    return line(x, y, palette["guess"], hoverinfo="skip", marker={"size": 5}) | {
        "mode": "lines+markers"
    }


def _contours(
    walk: Descent, names: list[str], settings: DescentSettings, palette: Palette
) -> Figure:
    reach = float(np.linalg.norm(walk.best)) or 1.0
    start = float(walk.curvatures @ (walk.best @ walk.directions) ** 2)
    start = max(start, 1e-3 * reach**2 * walk.curvatures.max()) or 1.0
    rings = [
        line(ring[:, 0], ring[:, 1], palette["fit-ruling"], 1, hoverinfo="skip")
        for ring in (walk.contour(start * size**2, 30 * reach) for size in _RING_SIZES)
    ]
    jump = line([0, walk.best[0]], [0, walk.best[1]], palette["fit"], 1.5, "dash", hoverinfo="skip")
    jump |= {"mode": "lines+markers", "marker": {"size": [0, 11]}}
    prefix = "standardised " * settings.standardise
    x, y = (
        axis(
            palette,
            f"{prefix}θ of {name}",
            range=[at - reach, at + reach],
            showgrid=False,
            constrain="domain",
        )
        for name, at in zip(names, (0.7 * walk.best).tolist(), strict=True)
    )
    label = note(
        walk.best[0], walk.best[1], "normal equation", palette["fit"], xanchor="center", yshift=-18
    )
    path = np.clip(walk.path, -50 * reach, 50 * reach)
    traces = [*rings, jump, _walked(path[:, 0], path[:, 1], palette)]
    return figure(palette, traces, xaxis=x, yaxis=y | {"scaleanchor": "x"}, annotations=[label])


def _curve(misses: np.ndarray, palette: Palette) -> Figure:
    steps, powers = np.arange(len(misses)), np.log10(misses)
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
