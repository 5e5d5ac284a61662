"""Ridge regression: minimise ‖y − Xθ‖² + λ‖θ‖², on standardised features."""

import math

from solvers.arrays import Array, FitError
from solvers.design import Design
from solvers.result import Fit
from solvers.standardise import filtered_fit


def solve(design: Design, y: Array, *, penalty: float = 1.0) -> Fit:
    if not 0 <= penalty < math.inf:
        raise FitError(f"The ridge penalty is {penalty}. Pass a finite number that is 0 or more.")
    note = f"Ridge with λ = {penalty:.3g} on standardised features. The intercept is not shrunk."
    return filtered_fit("ridge", design, y, lambda s: s**2 / (s**2 + penalty), note)
