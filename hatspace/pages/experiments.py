"""The collinearity sweep and the drifting stream."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from markupsafe import escape
from pydantic import BaseModel, Field

from geometry.experiments import Cause, drifting_stream, sweep
from hatspace.charts import axis, figure, line
from hatspace.pages.dash_page import Outputs
from hatspace.palette import Palette
from hatspace.scenes.study import Study
from hatspace.wording import number

_SWEPT = {
    "auto": ("Auto", "column", "solid"),
    "qr": ("QR", "fit", "solid"),
    "inverse": ("(XᵀX)⁻¹", "residual", "solid"),
    "pinv": ("pinv(XᵀX)", "guess", "dot"),
}
_LESSONS: dict[Cause, str] = {
    "collinearity": "XᵀX loses two digits for each one that QR loses. With a large residual the "
    "problem itself is that sensitive, and the gap narrows. Auto refines its way back.",
    "units": "Here only the units differ, as between incomes and click rates. That costs QR and "
    "the inverse nothing, but a pseudo-inverse takes the small column for zero and drops it.",
}
_LEGEND = {"showlegend": True, "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}
_kept_sweep = lru_cache(maxsize=64)(sweep)


class SweepSettings(BaseModel):
    cause: Cause = "collinearity"
    noise: Annotated[int, Field(ge=-16, le=0)] = -16
    """As a power of ten."""


class StreamSettings(BaseModel):
    forgetting: Annotated[float, Field(ge=0.5, le=1)] = 0.94


def sweep_section(_: Study, palette: Palette, chosen: dict[str, Any]) -> Outputs:
    settings = SweepSettings(**chosen)
    conditions, digits = _kept_sweep(settings.cause, 10.0**settings.noise)
    traces = [
        line(conditions, digits[name].round(1), palette[colour], 2.5, dash, name=title)
        for name, (title, colour, dash) in _SWEPT.items()
    ]
    x = axis(palette, "condition number of X", type="log", dtick=2)
    y = axis(palette, "correct digits", range=[-0.3, 16.6], dtick=4)
    residual = f"Simulated, with a residual {number(10.0**settings.noise)} times as long as Py."
    return {
        "sweep-note": escape(f"{residual} {_LESSONS[settings.cause]}"),
        "sweep-graph": figure(palette, traces, xaxis=x, yaxis=y, **_LEGEND),
    }


def stream_section(_: Study, palette: Palette, chosen: dict[str, Any]) -> Outputs:
    forgetting = StreamSettings(**chosen).forgetting
    (truth, followed), remembered = drifting_stream(forgetting), drifting_stream(1.0)[1]
    arrivals = np.arange(len(truth)) + 1
    traces = [
        line(arrivals, truth, palette["y"], 2, "dash", name="true slope"),
        line(arrivals, remembered, palette["axis"], name="no forgetting"),
        line(arrivals, followed, palette["fit"], 2.5, name=f"forgetting {forgetting:g}"),
    ]
    misses = [
        number(np.sqrt(np.nanmean((path - truth) ** 2)), 2) for path in (followed, remembered)
    ]
    memory = f"about the last {1 / (1 - forgetting):.0f}" if forgetting < 1 else "all its"
    x, y = (
        axis(palette, "samples so far", range=[0, len(truth)]),
        axis(palette, "slope", range=[-1, 3.2]),
    )
    meta = {"traces": [trace["y"] for trace in traces]}
    return {
        "stream-note": escape(
            f"Simulated. The fit remembers {memory} samples, and misses the true slope by "
            f"{misses[0]}, against {misses[1]} without forgetting. "
            "Too short a memory follows the noise."
        ),
        "stream-graph": figure(palette, traces, xaxis=x, yaxis=y, meta=meta, **_LEGEND),
    }
