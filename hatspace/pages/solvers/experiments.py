"""The collinearity sweep and the drifting stream."""

from functools import lru_cache

import numpy as np

from geometry.experiments import Cause, drifting_stream, sweep
from hatspace.charts import axis, figure, line
from hatspace.pages.views import Shown, View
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


def render_sweep(view: View, cause: Cause, power: int | str) -> Shown:
    """`power` is that of ten in the noise."""
    palette = view.palette
    noise = 10.0 ** int(power)
    conditions, digits = _kept_sweep(cause, noise)
    traces = [
        line(conditions, digits[name].round(1), palette[colour], 2.5, dash, name=title)
        for name, (title, colour, dash) in _SWEPT.items()
    ]
    x = axis(palette, "condition number of X", type="log", dtick=2)
    y = axis(palette, "correct digits", range=[-0.3, 16.6], dtick=4)
    residual = f"Simulated, with a residual {number(noise)} times as long as Py."
    return {
        "sweep-note.children": f"{residual} {_LESSONS[cause]}",
        "sweep-graph.figure": figure(palette, traces, xaxis=x, yaxis=y, **_LEGEND),
    }


def render_stream(view: View, chosen: float | str) -> Shown:
    """`chosen` is the forgetting factor, which a slider may send as text."""
    palette = view.palette
    forgetting = float(chosen)
    (truth, followed) = drifting_stream(forgetting)
    remembered = drifting_stream(1.0)[1]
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
    x = axis(palette, "samples so far", range=[0, len(truth)])
    y = axis(palette, "slope", range=[-1, 3.2])
    for trace in traces:
        # The player shows a part of each, and finds the whole here.
        trace["meta"] = {"x": trace["x"], "y": trace["y"]}
    return {
        "stream-note.children": (
            f"Simulated. The fit remembers {memory} samples, and misses the true slope by "
            f"{misses[0]}, against {misses[1]} without forgetting. "
            "Too short a memory follows the noise."
        ),
        "stream-graph.figure": figure(palette, traces, xaxis=x, yaxis=y, **_LEGEND),
    }
