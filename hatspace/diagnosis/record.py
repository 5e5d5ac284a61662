"""The record that feeds the page, the terminal, JSON, HTML and the notebook."""

from dataclasses import dataclass, field

from geometry.conditioning import Conditioning
from geometry.inference import Estimates
from geometry.problem import Problem
from hatspace.diagnosis.checklist import Item
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.outcomes import Outcome
from hatspace.diagnosis.rows import NotableRow
from hatspace.diagnosis.verdict import LEVELS, THRESHOLDS, Level, Verdict, level_named
from hatspace.errors import InputError
from hatspace.models.plan import Plan
from hatspace.models.untargeted import NO_TARGET
from hatspace.models.writing import formula_text
from hatspace.tables.table import Table
from hatspace.wording import counted, listed


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """The figures and findings. `Report` adds the ways to extend and to show them."""

    table: Table
    plan: Plan
    problem: Problem
    verdict: Verdict
    checklist: list[Item]
    findings: list[Finding]
    false_alarms: list[str]
    estimates: Estimates
    vif: dict[str, float]
    adjusted_vif: dict[str, float]
    conditioning: Conditioning
    plain_terms: list[int]
    """Numeric, and no part of a product or power, so that their VIFs speak of overlap."""
    notes: list[str]
    rows: list[NotableRow] = field(default_factory=list)
    tests: list[Outcome] = field(default_factory=list)

    @property
    def r_squared(self) -> float | None:
        """Uncentred without an intercept. None if y has nothing to explain."""
        return self.problem.r_squared(self.problem.least_squares)

    @property
    def has_target(self) -> bool:
        return self.plan.model.target != NO_TARGET

    def require_target(self) -> None:
        """Raises `InputError` for a report on the features alone."""
        if not self.has_target:
            raise InputError("This is about the features alone, so there are no coefficients.")

    @property
    def drops(self) -> list[str]:
        """All that the findings offer to drop."""
        return list(dict.fromkeys(name for found in self.findings for name in found.drops))

    @property
    def level(self) -> Level:
        return self.verdict.level

    def reaches(self, level: str) -> bool:
        """Whether the verdict is at this level or a worse one."""
        return LEVELS.index(self.level) >= LEVELS.index(level_named(level))

    @property
    def title(self) -> str:
        file = f" in {self.table.name}" if self.table.name else ""
        if not self.has_target:
            return f"Collinearity among the features{file}"
        return f"Collinearity in the model for {self.plan.model.target}{file}"

    @property
    def basis(self) -> str:
        """What the verdict rests on."""
        rows = counted(self.problem.design.samples, "row")
        source = f"{rows} of {self.table.name}" if self.table.name else rows
        model = self.plan.model
        parts = [counted(len(self.plan.features), "feature")]
        if model.absorbed:
            parts.append(f"the effects of {listed(model.absorbed)} absorbed")
        if model.weights:
            parts.append(f"weights from {model.weights}")
        thresholds = THRESHOLDS.replace("13 digits", "8 digits") if model.absorbed else THRESHOLDS
        return f"From {source}, with {listed(parts)}. {thresholds}"

    @property
    def formula(self) -> str:
        """In R's notation."""
        return formula_text(self.plan.model)
