"""Principal component regression: project onto the widest axes of the standardised features."""

import numpy as np

from solvers.arrays import Array, FitError
from solvers.design import Design
from solvers.result import Fit
from solvers.standardise import filtered_fit


def solve(design: Design, y: Array, *, components: int | None = None) -> Fit:
    """By default, all components but the narrowest."""
    available = design.span.rank - (design.coding.intercept is not None)
    if components is None:
        components = max(available - 1, 1)
    if components < 0 or components != int(components):
        raise FitError(f"components is {components}. Pass a whole number that is 0 or more.")
    kept = min(components, available)
    note = f"The {kept} widest of {available} principal components of the standardised features."
    return filtered_fit("pcr", design, y, lambda s: 1.0 * (np.arange(len(s)) < kept), note)
