"""The verdict: what is wrong, what to do about it, and what was not seen."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from geometry.chance import CHANCE
from geometry.overlap import ALARM
from hatspace.diagnosis.case import Case
from hatspace.diagnosis.drops import cheap_drop, effect_on_fit, free_drop, lost_share, times
from hatspace.diagnosis.findings import Finding
from hatspace.diagnosis.searches.leaks import leak_advice
from hatspace.diagnosis.searches.near import MOST_GROUPS
from hatspace.diagnosis.searches.search import Diagnosis
from hatspace.errors import InputError
from hatspace.wording import counted, listed, number, percent

Level = Literal["clean", "overlap", "exact", "leak", "few rows"]
LEVELS: tuple[Level, ...] = get_args(Level)
"""Mildest first."""

THRESHOLDS = (
    f"Overlap is reported from a VIF of {ALARM:g}, if unrelated columns would reach it less than "
    f"once in {1 / CHANCE:,.0f} tables of this size. Exact means to 13 digits."
)
_SAFE_FOR_PREDICTION = "Overlap hurts the coefficients, but not predictions for rows like these."
_TOO_GOOD = 0.999
_MORE_ROWS = "Add rows, choose fewer features, or use ridge."


@dataclass(frozen=True)
class Verdict:
    level: Level
    headline: str
    advice: str
    detail: str
    cautions: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """All its sentences as one paragraph."""
        return " ".join(filter(None, (self.headline, self.advice, *self.cautions, self.detail)))


def level_named(name: str) -> Level:
    """A shell can do without quotes around few-rows."""
    for level in LEVELS:
        if name.replace("-", " ") == level:
            return level
    raise InputError(f"There is no level {name!r}. Choose {listed(LEVELS, last='or')}.")


def give_verdict(case: Case, diagnosis: Diagnosis, cautions: list[str]) -> Verdict:
    """From the worst kind of finding that there is."""
    leaks = [found for found in diagnosis.findings if found.kind == "leak"]
    exact = [found for found in diagnosis.findings if found.exact and found not in leaks]
    near = [found for found in diagnosis.findings if not found.exact and found not in leaks]
    if diagnosis.too_few_rows:
        verdict = _too_few_rows(case, diagnosis.too_few_rows)
    elif wide := [found for found in exact if found.kind == "wide"]:
        verdict = _too_few_for_some(case, wide[0])
    elif leaks:
        verdict = _leak(case, leaks, len(exact) + len(near))
    elif exact:
        verdict = _exact(case, diagnosis, exact, near)
    elif near:
        verdict = _overlap(case, diagnosis, near)
    else:
        verdict = _without_findings(case, diagnosis, bool(cautions))
    if diagnosis.unfinished:
        more = f"Only the {MOST_GROUPS} worst near dependencies are shown."
        verdict = replace(verdict, detail=f"{verdict.detail} {more}")
    return replace(verdict, cautions=(*cautions,))


def _too_few_rows(case: Case, rows: int) -> Verdict:
    samples = case.problem.design.samples
    terms = counted(len(case.plan.terms), "term")
    if case.problem.absorbed:
        terms += f" and {counted(case.problem.absorbed_rank, 'absorbed effect')}"
    count = f"{rows:,}" if rows == samples else f"{rows:,} distinct (of {samples:,})"
    return Verdict(
        "few rows",
        f"Too few rows: {count} for {terms}.",
        _MORE_ROWS,
        f"These terms could fit any target at {counted(rows, 'distinct row')}, "
        "so the fit proves nothing.",
    )


def _too_few_for_some(case: Case, wide: Finding) -> Verdict:
    return Verdict(
        "few rows",
        f"Too few distinct rows in {_blamed(case, [wide])}.",
        wide.advice,
        f"They have only {case.repeated_rows(wide.features)} between them, so their coefficients "
        "are not determined, however often those rows repeat.",
    )


def _leak(case: Case, leaks: list[Finding], others: int) -> Verdict:
    first, *more = leaks
    verb = "give" if len(first.features) > 1 else "gives"
    also = ""
    if more:
        also = f", and so {'does' if len(more) == len(more[0].features) == 1 else 'do'} "
        also += _blamed(case, more)
    detail = "Until then, R² and the other coefficients say little."
    if others:
        detail += f" The features also overlap, in {counted(others, 'group')} below."
    headline = f"{listed(first.features, 6)} {verb} {case.plan.model.target} away{also}"
    return Verdict("leak", f"{headline}: a leak, or a law.", leak_advice(_drops(leaks)), detail)


def _exact(case: Case, diagnosis: Diagnosis, exact: list[Finding], near: list[Finding]) -> Verdict:
    span = case.problem.span
    lost = len(case.plan.terms) - span.rank
    drops = _drops(exact)
    advice = f"Drop {listed(drops)}: {free_drop(case, drops)}." if drops else ""
    stubborn = [found for found in exact if not found.drops]
    if stubborn and not drops:
        advice = "No feature can simply be dropped: see below."
    elif stubborn:
        advice += f" For {_blamed(case, stubborn)}, see below."
    if all(found.kind == "spectrum" for found in exact):
        advice = exact[0].advice
    unknown = counted(int((~span.determined).sum()), "coefficient")
    if case.problem.has_intercept and not span.determined[0]:
        unknown += ", counting the intercept"
    detail = f"The data cannot determine {unknown}: look at {_blamed(case, exact)}. "
    if near:
        detail += f"There is overlap too, in {_blamed(case, near)}{_worst(diagnosis, near)}. "
    headline = f"{counted(lost, 'column')} {'adds' if lost == 1 else 'add'} nothing to the others."
    if all(found.kind == "absorbed" and not case.bases[found.features[0]].size for found in exact):
        headline = f"The absorbed factors swallow {_blamed(case, exact)}."
        if not drops:
            advice = " ".join(dict.fromkeys(found.advice for found in exact))
    return Verdict("exact", headline, advice.strip(), detail + _SAFE_FOR_PREDICTION)


def _overlap(case: Case, diagnosis: Diagnosis, near: list[Finding]) -> Verdict:
    steps = []
    if rows := sorted({row for found in near for row in found.rows}):
        steps.append(f"Check data {'rows' if len(rows) > 1 else 'row'} {listed(rows)}.")
    drops = _drops(near)
    detail = _SAFE_FOR_PREDICTION
    if any(found.kind == "spectrum" for found in near):
        steps.append("Use principal components or ridge.")
    elif drops:
        effect = cheap_drop(case, drops, effect_on_fit(case, lost_share(case, drops)))
        steps.append(f"To read the coefficients, drop {listed(drops, MOST_GROUPS)}: {effect}.")
        detail += " Ridge would keep every feature, at the price of bias."
    elif all(found.kind == "mostly absorbed" for found in near):
        steps.append(
            "Keep the absorbed factors if the design needs them, and expect wide intervals."
        )
    else:
        steps.append("Keep these features, and read their coefficients together, not one by one.")
    if worst := _worst(diagnosis, near):
        headline = f"Heavy overlap in {_blamed(case, near)}{worst}."
        if all(found.kind == "mostly absorbed" for found in near):
            headline = f"The absorbed factors overlap with {_blamed(case, near)}{worst}."
    else:
        hide = f"{len(rows)} rows hide" if len(rows) > 1 else "One row hides"
        headline = f"{hide} an exact dependency in {_blamed(case, near)}."
    return Verdict("overlap", headline, " ".join(steps), detail)


def _without_findings(case: Case, diagnosis: Diagnosis, partial: bool) -> Verdict:
    worst = max(diagnosis.true_inflation.values(), default=1.0)
    if worst >= ALARM:
        high = (name for name, value in diagnosis.true_inflation.items() if value >= ALARM)
        return Verdict(
            "few rows",
            "Too few rows to tell overlap from chance.",
            _MORE_ROWS,
            f"VIFs reach {number(worst, 3)}, in {listed(case.in_table_order(high), 4)}. With "
            f"{counted(case.feature_rows, 'distinct row')} for "
            f"{counted(len(case.plan.terms), 'term')}, unrelated columns can do that too.",
        )
    detail = f"overlap makes no standard error more than {times(worst)} times as large."
    if len(diagnosis.true_inflation) < 2 and not case.problem.absorbed:
        detail = "it takes two features to overlap."
    elif times(worst) == "1":
        detail = "the features hardly overlap at all."
    detail = f"Powers and products aside, {detail}" if case.products else detail.capitalize()
    fit = case.problem.r_squared(case.problem.least_squares) or 0.0
    if fit > _TOO_GOOD and case.problem.has_intercept:
        detail += f" But the fit explains {percent(fit)} of the target, which may mean a leak."
    if case.has_target and case.problem.r_squared(0.0) is None:
        return Verdict("clean", "The features are fine, but there is nothing to fit.", "", detail)
    if partial:
        return Verdict("clean", "Only part of the table was checked, and it is fine.", "", detail)
    return Verdict("clean", "Nothing to fix.", "", detail)


def _blamed(case: Case, findings: list[Finding]) -> str:
    return listed(dict.fromkeys(name for found in findings for name in found.features), 6)


def _drops(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(name for found in findings for name in found.drops))


def _worst(diagnosis: Diagnosis, near: list[Finding]) -> str:
    """A clause that gives the largest inflation of any feature in these findings."""
    names = {name for found in near for name in found.features}
    worst = max(diagnosis.true_inflation.get(name, 1.0) for name in names)
    if worst < ALARM:
        return ""
    as_given = max(diagnosis.inflation.get(name, 1.0) for name in names)
    aside = "" if times(as_given) == times(worst) else ", powers and products aside"
    return f": standard errors are up to {times(worst)} times as large{aside}"
