"""The record of one finding."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from hatspace.diagnosis.outcomes import Outcome
from hatspace.wording import listed, number

Kind = Literal[
    "wide",
    "leak",
    "zero",
    "constant",
    "duplicate",
    "dummy trap",
    "nested",
    "shared levels",
    "absorbed",
    "exact",
    "broken rule",
    "rounding",
    "spectrum",
    "near",
    "mostly absorbed",
]

TITLES: dict[Kind, str] = {
    "wide": "More columns than rows",
    "leak": "A leak, or a law",
    "zero": "Zero column",
    "constant": "Constant column",
    "duplicate": "Duplicate",
    "dummy trap": "Dummy trap",
    "nested": "Nesting",
    "shared levels": "Shared levels",
    "absorbed": "Swallowed by absorbed factors",
    "exact": "Exact dependency",
    "broken rule": "Exact but for one row",
    "rounding": "Exact up to the file's rounding",
    "spectrum": "Many columns, few directions",
    "near": "Near dependency",
    "mostly absorbed": "Mostly swallowed by absorbed factors",
}
_IN_FULL = 5
_FEWEST_NEAR = 2


class CrossTable(NamedTuple):
    """Rows of the data, counted by the levels of two factors."""

    headings: list[str]
    labels: list[str]
    counts: list[list[int]]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    features: tuple[str, ...]
    terms: tuple[int, ...]
    regressand: int | None
    """The term that the others imply."""
    equation: str | None
    explanation: str
    exact: bool = False
    inflation: float = np.inf
    """Of the regressand, by the other features named here alone."""
    drops: tuple[str, ...] = ()
    """What the Drop remedy removes: one feature at most, except from a leak."""
    advice: str = ""
    """What to do, and what it costs."""
    cross_table: CrossTable | None = None
    rows: tuple[int, ...] = ()
    """The data rows that break the rule."""
    main_effects: tuple[str, ...] = ()
    """Features that could go, but for the products that are made of them."""
    joint: Outcome | None = None
    """The test that these features are all zero."""

    @property
    def row(self) -> int | None:
        """The first of the `rows`."""
        return next(iter(self.rows), None)

    @property
    def title(self) -> str:
        if self.kind != "leak" and len(self.rows) > 1:
            return f"Exact but for {len(self.rows)} rows"
        return TITLES[self.kind]

    @property
    def brief(self) -> str:
        """One line, for a mild finding that is not shown in full."""
        drop = f" Drop {self.drops[0]}." if self.drops else ""
        return f"{listed(self.features, 6)} alone give a VIF of {number(self.inflation, 2)}.{drop}"


def by_prominence(findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Those to show in full, and the mild ones that would bury them."""
    near = [found for found in findings if found.kind == "near"]
    shown = max(_IN_FULL - (len(findings) - len(near)), _FEWEST_NEAR)
    mild = near[shown:] if len(near) > shown + 1 else []
    return [found for found in findings if found not in mild], mild


def blamed_terms(findings: Iterable[Finding]) -> set[int]:
    """The places in X of all the terms that these findings name."""
    return {term for finding in findings for term in finding.terms}
