"""What all plotly charts share. Figures are plain dicts, which are far quicker to make."""

import html
from typing import Any

from hatspace.palette import Palette
from hatspace.wording import shortened

Figure = dict[str, Any]

CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def as_text(name: str, most: int = 22) -> str:
    """Plotly reads some HTML in its labels."""
    return html.escape(shortened(name, most), quote=False)


def axis(palette: Palette, title: str = "", **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 8},
        "gridcolor": palette["grid"],
        "zerolinecolor": palette["axis"],
        "automargin": True,
        "fixedrange": True,
        "exponentformat": "power",
        **settings,
    }


def named_axis(palette: Palette, names: list[str], **settings: Any) -> dict[str, Any]:
    """By position, since plotly would take names such as 2024 for numbers, or merge equal ones."""
    places = [*range(len(names))]
    return axis(
        palette, showgrid=False, zeroline=False, tickvals=places, ticktext=names, **settings
    )


def line(x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **more: Any) -> Figure:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "x": list(map(float, x)),
        "y": list(map(float, y)),
        "mode": "lines",
        "line": style,
        **more,
    }


def note(x: float, y: float, text: str, colour: str, **settings: Any) -> dict[str, Any]:
    """A label on the chart itself, in place of a legend."""
    place = {"x": float(x), "y": float(y), "xanchor": "left", "showarrow": False}
    return {**place, "text": text, "font": {"color": colour}, **settings}


def figure(palette: Palette, traces: list[Figure], **layout: Any) -> Figure:
    return {
        "data": traces,
        "layout": {
            "paper_bgcolor": palette["paper"],
            "plot_bgcolor": palette["paper"],
            "font": {
                "family": "Inter, system-ui, sans-serif",
                "size": 12,
                "color": palette["muted"],
            },
            "margin": {"l": 8, "r": 14, "t": 12, "b": 8},
            "showlegend": False,
            "hovermode": "closest",
            "dragmode": False,
            **layout,
        },
    }


def empty(palette: Palette, why: str = "") -> Figure:
    """A chart with no axes, and `why` written in the middle."""
    hidden = {"visible": False, "range": [-1, 1]}
    text = note(0, 0, why, palette["muted"], xanchor="center")
    return figure(palette, [], xaxis=hidden, yaxis=hidden, annotations=[text])
