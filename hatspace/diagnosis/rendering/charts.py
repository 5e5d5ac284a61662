"""The report's three pictures."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geometry.clusters import leaf_order
from hatspace.charts import Figure, as_text, axis, empty, figure, named_axis
from hatspace.diagnosis.checklist import INDEX_ALARM
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.record import Record
from hatspace.palette import Palette
from hatspace.wording import distinct_labels, number

MOST_TERMS = 20
_MOST_INDICES = 6
_CARD_PIXELS = 280
"""The narrowest card, less its margins."""
_LETTER_PIXELS = 6.5
_NUMBER_SIZE = 11
_NUMBER_PIXELS = 32
"""The width of −0.99 at that size."""


def pair_of(report: Record, finding: Finding) -> list[int]:
    """The two terms that show a finding best: its regressand, and the one most like it."""
    offset = int(report.problem.has_intercept)
    features = [term for term in finding.terms if term >= offset]
    regressand = features[-1] if finding.regressand is None else finding.regressand
    likeness = np.abs(report.conditioning.correlations[regressand - offset])
    terms = report.plan.terms
    # Two levels of one factor would show nothing of its overlap with another feature.
    others = sorted(
        set(features) - {regressand},
        key=lambda term: (terms[term].column == terms[regressand].column, -likeness[term - offset]),
    )
    return sorted([regressand, *(others or set(finding.terms) - {regressand})][:2])


def correlation_map(report: Record, palette: Palette) -> Figure:
    """The most correlated terms, ordered so that like ones are neighbours."""
    offset = int(report.problem.has_intercept)
    correlations = report.conditioning.correlations
    if len(correlations) < 2:
        return empty(palette, "This takes two or more features.")
    closest = np.abs(correlations - np.diag(np.diag(correlations))).max(axis=0)
    shown = np.sort(np.argsort(-closest - _blame(report)[offset:], kind="stable")[:MOST_TERMS])
    gaps = 1 - np.abs(correlations[np.ix_(shown, shown)])
    shown = shown[leaf_order(gaps.clip(0))]
    names = [report.plan.names[term + offset] for term in shown]
    labels = _labels(names)
    heat = {
        "type": "heatmap",
        "z": correlations[np.ix_(shown, shown)].round(4).tolist(),
        "text": [[f"{row} and {column}" for column in labels] for row in labels],
        "hovertemplate": "%{text}: %{z}<extra></extra>",
        **_cell_numbers(labels, len(shown)),
        "colorscale": [[0, palette["residual"]], [0.5, palette["page"]], [1, palette["fit"]]],
        "showscale": False,
        "zmin": -1,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
    }
    small = {"tickfont": {"size": 12 if len(shown) < 14 else 10}}
    return figure(
        palette,
        [heat],
        xaxis=named_axis(palette, labels, tickangle=-90, **small),
        yaxis=named_axis(palette, labels, autorange="reversed", **small),
        meta={"terms": names},
    )


def singular_values(report: Record, palette: Palette) -> Figure:
    """Of the columns at unit length, with a line where the condition index is 30."""
    values = report.conditioning.singular_values
    if not values[0]:
        return empty(palette, "Every column is zero.")
    alarm = values[0] / INDEX_ALARM
    floor = min(values[values > 0].min(), alarm) / 10

    def dots(chosen: np.ndarray, colour: str, symbol: str, hover: str) -> Figure:
        return {
            "x": (np.flatnonzero(chosen) + 1).tolist(),
            "y": np.maximum(values[chosen], floor).tolist(),
            "mode": "markers",
            "marker": {
                "color": palette[colour],
                "symbol": symbol,
                "size": 10 if len(values) < 50 else 5,
            },
            "hovertemplate": f"{hover}<extra></extra>",
        }

    traces = [
        dots(values >= alarm, "fit", "circle", "%{y:.3g}"),
        dots((values < alarm) & (values > 0), "residual", "diamond", "%{y:.3g}"),
        dots(values == 0, "bad", "x", "zero: an exact dependency"),
    ]
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": alarm, "y1": alarm}
    rule["line"] = {"color": palette["axis"], "dash": "dot", "width": 1.5}
    return figure(
        palette,
        traces,
        xaxis=axis(palette, "direction", showgrid=False, dtick=-(-len(values) // 10)),
        yaxis=axis(palette, type="log", dtick=max(1, int(np.log10(values[0] / floor) // 5))),
        shapes=[rule],
    )


def variance_proportions(report: Record, palette: Palette) -> Figure:
    """Belsley's table: each term's share of variance at the largest condition indices."""
    conditioning = report.conditioning
    shares = conditioning.proportions[::-1][:_MOST_INDICES]
    shown = np.sort(np.argsort(-shares.max(axis=0) - _blame(report), kind="stable")[:MOST_TERMS])
    labels = _labels([report.plan.names[term] for term in shown])
    indices = [number(index, 3) for index in conditioning.indices[::-1][:_MOST_INDICES]]
    heat = {
        "type": "heatmap",
        "z": shares[:, shown].T.round(3).tolist(),
        "hovertemplate": "%{y}: %{z:.0%} of its variance<extra></extra>",
        **_cell_numbers(labels, len(indices)),
        "colorscale": [[0, palette["page"]], [1, palette["residual"]]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "showscale": False,
    }
    size = {"size": 12 if len(shown) < 14 else 10}
    return figure(
        palette,
        [heat],
        xaxis=named_axis(palette, indices) | {"title": {"text": "condition index"}},
        yaxis=named_axis(palette, labels, autorange="reversed", tickfont=size),
    )


def _labels(names: list[str]) -> list[str]:
    return [as_text(label, len(label)) for label in distinct_labels(names, 16)]


def _cell_numbers(labels: list[str], across: int) -> Figure:
    """At a fixed size, since plotly would shrink them to fit. None where they would not."""
    room = _CARD_PIXELS - _LETTER_PIXELS * max(map(len, labels))
    if across * _NUMBER_PIXELS > room or len(labels) > 12:
        return {}
    return {"texttemplate": "%{z:.2f}", "textfont": {"size": _NUMBER_SIZE}}


def _blame(report: Record) -> np.ndarray:
    """By term: above 1 for those in a finding, and highest for the worst."""
    blame = np.zeros(len(report.plan.terms))
    for rank, finding in enumerate(reversed(report.findings)):
        blame[list(finding.terms)] = 2 + rank
    return blame


class Chart(NamedTuple):
    title: str
    caption: str
    draw: Callable[[Record, Palette], Figure]


CHARTS = {
    "correlations": Chart(
        "Correlations",
        "Blue is +1 and orange −1, and alike columns sit together. "
        f"Of many, the {MOST_TERMS} most involved are shown.",
        correlation_map,
    ),
    "singular": Chart(
        "Singular values",
        f"Of the columns at unit length. Below the line is {INDEX_ALARM:g} times thinner than the "
        "widest direction, and a cross is zero.",
        singular_values,
    ),
    "proportions": Chart(
        "Variance proportions",
        "Terms that are orange above the same high index are tied together.",
        variance_proportions,
    ),
}
