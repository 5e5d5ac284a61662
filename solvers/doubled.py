"""Arithmetic in about twice the precision of float64, on unevaluated sums (high, low)."""

import math

import numpy as np

from solvers.arrays import Array, column_lengths

Pair = tuple[Array, Array]


def two_sum(a: Array, b: Array | float) -> Pair:
    """The rounded sum and its exact rounding error."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def two_product(a: Array, b: Array) -> Pair:
    """The rounded product and its exact rounding error."""
    product = a * b
    (a_high, a_low) = _halves(a)
    (b_high, b_low) = _halves(b)
    return product, (a_high * b_high - product + a_high * b_low + a_low * b_high) + a_low * b_low


def add(a: Pair, b: Pair) -> Pair:
    """Good to about ε² of the larger."""
    high, error = two_sum(a[0], b[0])
    return two_sum(high, error + a[1] + b[1])


def multiply(a: Pair, b: Pair) -> Pair:
    """Good to about ε² of the product."""
    high, error = two_product(a[0], b[0])
    return two_sum(high, error + a[0] * b[1] + a[1] * b[0])


def power_of_two_above(values: Array) -> Array:
    """Scaling by the result is exact. Zero gives one."""
    return np.ldexp(1.0, np.frexp(values)[1])


def transposed_product(matrix: Array, lengths: Array, values: Array) -> Pair:
    """matrixᵀ·values with about 15 more bits, far cheaper than `SlicedMatrix`.

    `lengths` bounds the columns' lengths, and so every partial sum of the leading parts.
    """
    leading = _on_grid(matrix, power_of_two_above(lengths), 25)
    leading_values = _on_grid(values, power_of_two_above(column_lengths(values)), 25)
    exact = leading.T @ leading_values
    small = leading.T @ (values - leading_values)
    leading -= matrix
    return exact, small - leading.T @ values


class SlicedMatrix:
    """A matrix cut into slices of so few bits that BLAS multiplies them without rounding.

    Six plain matrix products then give one product good to 90 bits or more.
    """

    def __init__(self, high: Array, low: Array | float) -> None:
        self._bits = (51 - math.ceil(math.log2(max(high.shape)))) // 2
        self._scale = power_of_two_above(np.abs(high).max(axis=0))
        first, second, third = self._slices(high / self._scale, 1.0)
        self._parts = first, second, third + low / self._scale

    def times(self, values: Pair) -> Pair:
        """The matrix times `values`, which has one row for each of the matrix's columns."""
        scale = self._scale[:, None]
        return self._product(self._parts, (values[0] * scale, values[1] * scale))

    def transposed_times(self, values: Pair) -> Pair:
        """The transposed matrix times `values`, which has one row for each of its rows."""
        high, low = self._product(tuple(part.T for part in self._parts), values)
        return high * self._scale[:, None], low * self._scale[:, None]

    def _product(self, parts: tuple[Array, ...], values: Pair) -> Pair:
        high, low = values
        first, second, third = self._slices(high, power_of_two_above(np.abs(high).max(axis=0)))
        third += low
        total, error = two_sum(parts[0] @ first, parts[0] @ second + parts[1] @ first)
        return total, error + (parts[0] @ third + parts[1] @ (second + third) + parts[2] @ high)

    def _slices(self, values: Array, bound: Array | float) -> tuple[Array, Array, Array]:
        first = _on_grid(values, bound, self._bits)
        rest = values - first
        second = _on_grid(rest, bound, 2 * self._bits)
        return first, second, rest - second


def _on_grid(values: Array, bound: Array | float, bits: int) -> Array:
    """Rounded to multiples of bound / 2^bits, by adding and removing a large number."""
    large = bound * (1.5 * 2.0 ** (52 - bits))
    rounded = values + large
    rounded -= large
    return rounded


def _halves(values: Array) -> Pair:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high
