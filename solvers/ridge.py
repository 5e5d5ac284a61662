"""Ridge regression: minimise ‖y − Xθ‖² + λ‖θ‖², on standardised features."""

import math

import numpy as np

from solvers.arrays import Array, FitError
from solvers.design import Design
from solvers.result import Fit
from solvers.standardise import filtered_fit, principal_axes


def solve(design: Design, y: Array, *, penalty: float = 1.0) -> Fit:
    """`penalty` is λ. Each standardised feature has squared length m, and λ is on that scale."""
    if not 0 <= penalty < math.inf:
        raise FitError(f"The ridge penalty is {penalty}. Pass a finite number that is 0 or more.")
    note = f"Ridge with λ = {penalty:.3g} on standardised features. The intercept is not shrunk."
    return filtered_fit("ridge", design, y, lambda values: kept_share(values, penalty), note)


def kept_share(singular_values: Array, penalty: float | Array) -> Array:
    """σ² / (σ² + λ): how much of the fit along each principal axis is left."""
    return singular_values**2 / (singular_values**2 + penalty)


def path(design: Design, y: Array, penalties: Array) -> Array:
    """A column of working coefficients for each penalty, from one decomposition."""
    axes = principal_axes(design)
    shares = [axes.shares(kept_share(axes.values, penalty)) for penalty in penalties]
    return axes.to_working @ (np.array(shares) * axes.along(y)).T
