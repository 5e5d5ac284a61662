"""The default: the fastest factor that is safe, then refinement until it is right."""

import numpy as np

from solvers.arrays import Array
from solvers.choice import WELL_CONDITIONED, choose_route
from solvers.design import Design
from solvers.refinement import Refined, refine_doubled, refine_plainly
from solvers.result import Fit, make_fit


def solve(design: Design, y: Array) -> Fit:
    """`choose_route` picks the factor and the precision, and the note says which and why."""
    span = design.span
    route = choose_route(len(y), design.count, span.condition, span.rank == design.count)

    def refined(values: Array, doubled: bool) -> Refined:
        targets = np.asarray(values, dtype=np.float64).reshape(len(y), -1)
        return (refine_doubled if doubled else refine_plainly)(design, targets)

    # An arbitrary vector, unlike y, has large coefficients on near-parallel columns.
    # Their cancellation in Xθ would cost digits in plain precision.
    careful = route.doubled or span.condition > WELL_CONDITIONED
    answer = refined(y, route.doubled)
    high, low = (part[:, 0] for part in answer.working)
    return make_fit(
        "auto",
        design,
        y,
        solve=lambda v: refined(v, careful).working[0].reshape(-1, *np.shape(v)[1:]),
        project=lambda v: refined(v, careful).fitted.reshape(np.shape(v)),
        note=f"{route.name}: {route.reason}.",
        working=high,
        coefficients=design.coding.coefficients((high, low)),
        fitted=answer.fitted[:, 0],
        residual=answer.residual[:, 0],
    )
