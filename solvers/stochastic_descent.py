"""Mini-batch stochastic gradient descent: step downhill as judged by a few rows at a time."""

from collections.abc import Iterator

import numpy as np

from solvers.arrays import Array, FitError, column_lengths
from solvers.design import Design
from solvers.iteration import MOST_STEPS, Valley, iterate, require_rate
from solvers.result import Fit


def solve(
    design: Design,
    y: Array,
    *,
    rate: float = 1.0,
    batch_size: int = 32,
    steps: int = MOST_STEPS,
    tolerance: float = 1e-3,
    standardise: bool = True,
    seed: int = 0,
) -> Fit:
    """Sampling noise limits it to a few digits, hence the loose default tolerance."""
    require_rate(rate)
    if batch_size < 1:
        raise FitError(f"batch_size is {batch_size}. Pass 1 or more.")
    batches = -(-len(y) // batch_size)

    def descend(valley: Valley, targets: Array) -> Iterator[Array]:
        random = np.random.default_rng(seed)
        columns = valley.q @ valley.r
        # One far-out row can make its batch much steeper than the whole.
        steepest = valley.steepest + (batches - 1) * column_lengths(columns.T).max() ** 2
        # The step must shrink for the noise to average out, at the pace of the flattest direction.
        decay = valley.flattest / steepest / 2 if batches > 1 else 0.0
        position = np.zeros_like(columns.T @ targets)
        taken = 0
        while True:
            order = random.permutation(len(targets))
            for batch in range(batches):
                rows = order[batch::batches]
                block = columns.take(rows, axis=0)  # Several times as fast as indexing.
                size = rate * batches / steepest / (1 + decay * taken)
                residual = targets.take(rows, axis=0) - block.dot(position)
                position = position + size * block.T.dot(residual)
                taken += 1
                yield position

    return iterate("sgd", design, y, descend, steps, tolerance, standardise)
