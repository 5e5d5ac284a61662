"""The record of one finding."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

Kind = Literal[
    "wide",
    "leak",
    "zero",
    "constant",
    "duplicate",
    "dummy trap",
    "nested",
    "shared levels",
    "exact",
    "broken rule",
    "rounding",
    "spectrum",
    "near",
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
    "exact": "Exact dependency",
    "broken rule": "Exact but for one row",
    "rounding": "Exact up to the file's rounding",
    "spectrum": "Many columns, few directions",
    "near": "Near dependency",
}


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
    lead: int | None
    """The term that the others imply."""
    equation: str | None
    explanation: str
    exact: bool = False
    inflation: float = np.inf
    """Of the lead, by the other features named here alone."""
    drops: tuple[str, ...] = ()
    """What the Drop remedy removes: one feature at most, except from a leak."""
    advice: str = ""
    """What to do, and what it costs."""
    cross_table: CrossTable | None = None
    rows: tuple[int, ...] = ()
    """The data rows that break the rule."""

    @property
    def row(self) -> int | None:
        return next(iter(self.rows), None)

    @property
    def title(self) -> str:
        if self.kind != "leak" and len(self.rows) > 1:
            return f"Exact but for {len(self.rows)} rows"
        return TITLES[self.kind]


def blamed_terms(findings: Iterable[Finding]) -> set[int]:
    return {term for finding in findings for term in finding.terms}
