"""Near dependencies: small groups of features in which one all but follows from the others."""

from dataclasses import dataclass

import numpy as np

from geometry.chance import CHANCE, overlap_p_value
from geometry.clusters import connected_components
from geometry.columns import Bases, closeness, settled
from geometry.distributions import chi_squared_quantile
from geometry.selection import Dual, needed_features
from solvers.arrays import Array, column_lengths

ALARM = 10.0
"""The variance inflation from which overlap is reported."""
_ALLOWED_LOSS = 2.0
"""A group sheds features while its regressand's unexplained variance grows by less than this."""
_ONLY_ROUNDING = 1e10
_FEWEST_CHANNELS = 8
_ALIKE = 0.5


def inflations(bases: Bases) -> dict[str, float]:
    """For each feature, that of its worst contrast against all the others."""
    return Dual.of(bases).inflations


def alarming(dual: Dual, df: int) -> dict[str, str | None]:
    """The features that overlap by more than chance, worst first.

    With few rows, chance inflates every feature. A close pair still stands out, and then the
    feature comes with its partner.
    """
    found: dict[str, str | None] = {}
    bases = dual.bases
    inflation = dual.inflations
    sizes = {name: basis.shape[1] for name, basis in bases.items()}
    total = sum(sizes.values())
    # Of near twins, the later is the likelier copy.
    mildest_first = sorted(bases, key=lambda name: settled(inflation[name]))
    for name in reversed(mildest_first):
        if inflation[name] < ALARM:
            break
        p_value = overlap_p_value(inflation[name], sizes[name], total - sizes[name], df)
        if p_value < CHANCE / len(bases):
            found[name] = None
            continue
        shares = {other: closeness(bases[name], bases[other]) for other in bases if other != name}
        partner = max(shares, key=lambda other: settled(shares[other]))
        paired = 1 / max(1 - shares[partner], 1e-16)
        p_value = overlap_p_value(paired, sizes[name], sizes[partner], df)
        if paired >= ALARM and p_value < CHANCE / len(bases) ** 2:
            found[name] = partner
    return found


def group_around(
    dual: Dual, regressand: str, df: int, kept: frozenset[str] = frozenset()
) -> list[str]:
    """The few features that explain the regressand's worst contrast nearly as well as all do."""
    bases = dual.bases
    contrast = bases[regressand] @ dual.worst_contrast(regressand)
    others = {name: basis for name, basis in bases.items() if name != regressand}
    residual_df = max(df - sum(basis.shape[1] for basis in others.values()), 1)
    inflation = dual.inflations[regressand]
    # At the level of rounding, mixing in a second relation can cancel part of the first one's miss.
    loss = _ALLOWED_LOSS if inflation < _ONLY_ROUNDING else 100 * _ALLOWED_LOSS
    # With few rows to spare, the full fit may look far closer than it is.
    loss = max(loss, residual_df / chi_squared_quantile(0.01, residual_df))
    allowed = loss / inflation / residual_df
    return needed_features(others, contrast, df, allowed, kept)


def cures(group: Bases, candidates: list[str]) -> list[str]:
    """The candidates without which the group no longer overlaps, or else overlaps least."""
    left = {
        name: max(inflations({n: basis for n, basis in group.items() if n != name}).values())
        for name in candidates
    }
    enough = max(ALARM, _ALLOWED_LOSS * min(left.values()))
    return [name for name in candidates if left[name] < enough]


def apart_from(basis: Array, parents: list[Array]) -> Array:
    """What a product adds to the features that it is made of."""
    held = np.hstack(parents)
    return np.linalg.qr(basis - held @ np.linalg.lstsq(held, basis, rcond=1e-12)[0])[0]


@dataclass(frozen=True)
class Spectrum:
    """Many columns that vary in far fewer directions."""

    members: tuple[str, ...]
    directions: int
    share: float
    """Of the members' standardised variance, along those directions."""


def find_spectra(channels: Bases) -> list[Spectrum]:
    """Among features of one column each, which are known to overlap."""
    if len(channels) < _FEWEST_CHANNELS:
        return []
    names = np.array(list(channels))
    unit = np.hstack(list(channels.values()))
    unit = unit / column_lengths(unit)
    correlations = unit.T @ unit
    count, labels = connected_components(np.abs(correlations) >= _ALIKE)
    found = []
    for members in (labels == label for label in range(count)):
        variances = np.linalg.eigvalsh(correlations[np.ix_(members, members)])
        # Noise in every channel makes a floor, which the median finds.
        wide = variances[variances > max(1 / ALARM, 4 * np.median(variances))]
        share = float(wide.sum() / variances.sum())
        if len(variances) >= max(_FEWEST_CHANNELS, 4 * len(wide)) and share >= 1 - 1 / ALARM:
            found.append(Spectrum(tuple(names[members].tolist()), len(wide), min(share, 1.0)))
    return found
