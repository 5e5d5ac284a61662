"""Columns that are products or powers of others, whatever the units of each."""

import operator
from functools import reduce
from itertools import permutations
from typing import NamedTuple

import numpy as np

from geometry.columns import Columns, regress
from geometry.overlap import ALARM
from solvers.arrays import Array, Indices, column_lengths, nonzero
from solvers.standardise import centred

_EXPLAINED = 0.99
"""Of what a column's parents leave unexplained, the share that their product must explain."""
_POWERS = range(3, 7)
_MOST_CANDIDATES = 4
_ALL_BUT_EQUAL = 0.01
"""The share of a product's squares that a multiple of one part may miss, and still repeat it."""
_RARELY_OFF = 0.05
"""The same if the other part is a flag, since the two are then equal wherever it is on."""


class Product(NamedTuple):
    column: int
    factors: tuple[int, ...]
    """A power repeats its column."""
    multiple: float | None = None
    """If the column is this times the product itself, with no offsets."""

    @property
    def parents(self) -> tuple[int, ...]:
        """Its factors, each once."""
        return tuple(dict.fromkeys(self.factors))


def likely_products(sample: Array, numeric: Indices, firsts: Indices) -> list[Product]:
    """Candidates, from some of the rows. A product is `numeric`, with a factor among `firsts`."""
    unit = centred(sample, np.ones(len(sample)))
    unit /= nonzero(column_lengths(unit))
    found: dict[int, set[Product]] = {}
    for first in firsts.tolist():
        parent = unit[:, first]
        raw = sample[:, first] / (np.abs(sample[:, first]).max() or 1)
        factors = [(first, second) for second in range(sample.shape[1])]
        factors += [(first,) * power for power in _POWERS]
        powers = np.vander(raw, _POWERS.stop, increasing=True)[:, _POWERS.start :]
        products = np.hstack([unit * parent[:, None], powers])
        products -= products.mean(axis=0)
        products *= 1 / nonzero(column_lengths(products))

        # Take the first parent out of everything, and the second out of its own product.
        seconds = _directions(unit - np.outer(parent, parent @ unit))
        products -= np.outer(parent, parent @ products)
        pairs = products[:, : -len(_POWERS)]
        pairs -= seconds * np.einsum("ij,ij->j", seconds, pairs)
        targets = seconds[:, numeric]
        explained = (_directions(products).T @ targets) ** 2
        left = np.ones_like(explained)
        left[: -len(_POWERS)] -= (seconds.T @ targets) ** 2
        for at, target in np.argwhere((left > 1e-13) & (explained >= _EXPLAINED * left)).tolist():
            product = Product(int(numeric[target]), tuple(sorted(factors[at])))
            if product.column not in product.factors:
                product = product._replace(multiple=_multiple(sample, product))
                found.setdefault(product.column, set()).add(product)

    def doubt(product: Product) -> tuple[bool, bool, int, int, tuple[int, ...]]:
        """Over a narrow range x is also a parabola in x², so plain products come first."""
        column, factors, multiple = product
        return multiple is None, multiple != 1, len(factors), column, factors

    telling = ([it for it in group if _is_telling(sample, it)] for group in found.values())
    best = (sorted(group, key=doubt)[:_MOST_CANDIDATES] for group in telling)
    return sorted((product for group in best for product in group), key=doubt)


def product_columns(values: Array, product: Product, centres: Array) -> Array:
    """The constant, the parents, their product, and last the column that it should give."""
    shifted = values - centres
    factors = (shifted if len(product.factors) == 2 else values)[:, product.factors]
    parts = [np.ones(len(values)), shifted[:, product.parents], factors.prod(axis=1)]
    return np.column_stack([*parts, shifted[:, product.column]])


def is_product(product: Product, factor: Array) -> bool:
    """From the factor of `product_columns` on all the rows."""
    miss = regress(factor[:, :-1], factor[:, -1])[1]
    without = regress(factor[:, :-2], factor[:, -1])[1]
    # A plain product may have been rounded. With offsets to spare, any smooth curve would pass.
    share = 1e-10 if product.multiple is None else 1 - _EXPLAINED
    return miss**2 < share * without**2


def repeats_a_part(columns: Columns, term: int, two_valued: dict[int, bool]) -> bool:
    """Whether a product is all but a multiple of one part, as pay is of hours at a steady rate.

    `two_valued` has an entry for each part. A product that follows a flag is only that group's
    own slope.
    """
    for part, other in permutations(two_valued, 2):
        pair = columns.terms[:, [part, term]]
        means = [float(columns.means[at]) * columns.samples**0.5 for at in (part, term)]
        missed = _share_missed(np.vstack([pair, means]))
        mostly_on = two_valued[other] and columns.is_flag(other) and missed <= _RARELY_OFF
        steady = not two_valued[part] and missed <= _ALL_BUT_EQUAL
        if mostly_on or (steady and _share_missed(pair) <= 1 / ALARM):
            return True
    return False


def _share_missed(pair: Array) -> float:
    """Of the second column's squares, by a multiple of the first."""
    return (regress(pair[:, :1], pair[:, 1])[1] / (float(np.linalg.norm(pair[:, 1])) or 1)) ** 2


def _directions(columns: Array) -> Array:
    """At unit length, in place. Those once no longer than 1, and now only rounding, become 0."""
    lengths = column_lengths(columns)
    columns *= 1 / np.where(lengths > 1e-11, lengths, np.inf)
    return columns


def _multiple(sample: Array, product: Product) -> float | None:
    sizes = nonzero(np.abs(sample[:, product.factors]).max(axis=0))
    scaled = (sample[:, product.factors] / sizes).prod(axis=1, keepdims=True)
    column = sample[:, product.column]
    (weight,), miss = regress(scaled, column)
    if miss > 0.005 * np.linalg.norm(column - column.mean()):
        return None
    return float(f"{reduce(operator.truediv, sizes.tolist(), float(weight)):.3g}")


def _is_telling(sample: Array, product: Product) -> bool:
    """A parabola passes through any three points, so that proves nothing if it has offsets."""
    points = len(np.unique(sample[:, product.parents], axis=0))
    return points > len(product.parents) + 4 or product.multiple is not None
