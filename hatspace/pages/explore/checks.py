"""The panel that judges P, with the reason for what it finds."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from geometry.checks import PASS_MARK, Checks, check_projector
from hatspace.elements import tag
from hatspace.models.problem import build_problem, complete_rows
from hatspace.scenes.methods import ITERATIVE, run_method
from hatspace.scenes.study import Study
from hatspace.wording import italic, number

LAWS = {
    "idempotent": ("P² = P", "twice is the same as once"),
    "symmetric": ("Pᵀ = P", "it drops straight down"),
    "orthogonal": ("Xᵀe = 0", "e is square to each column"),
    "reproduces": ("PX = X", "the columns stay put"),
    "pythagoras": ("y² = (Py)² + e²", "Pythagoras holds"),
}
_VERDICTS = {True: ("holds", "✓"), False: ("fails", "✗"), None: ("not applicable", "–")}
_REASONS = {
    "ridge": "Ridge shrinks the fit, and a second pass shrinks it again, so P² ≠ P.",
    "weighted": "Weights tilt the drop towards the heavy samples: still a projection, but oblique.",
    "pcr": "It projects onto a smaller space, the widest components, so PX ≠ X.",
    "inverse": "XᵀX squares the condition number, so rounding spoils P as the columns close in.",
    "rls": "Each update works on (XᵀX)⁻¹, and its rounding adds up.",
    **dict.fromkeys(ITERATIVE, "The iteration stops at its tolerance, which leaves this much."),
}
_REASONS["cholesky"] = _REASONS["inverse"]
_ROUNDING = (
    "Errors are relative. Computers keep about 16 digits, so 1e−16 is zero up to rounding. "
    f"The pass mark is {number(PASS_MARK, 1)}."
)
_ALL_ROWS_ENTRIES = 4_000_000


def checks_panel(study: Study, on_all_rows: bool = False) -> list[Element]:
    """A large table is checked on its compressed rows, unless `on_all_rows` asks for a pass."""
    checks = _on_all_rows(study) if on_all_rows else study.checks
    laws = dict(LAWS)
    if study.nested is not None:
        laws["nested"] = ("P·P₁ = P₁", "the smaller model lies inside")
        if checks.errors:
            nesting = {"nested": study.nested.nesting_error(study.fit)}
            checks = replace(checks, errors=checks.errors | nesting)
    rows = []
    for name, (law, meaning) in laws.items():
        holds = checks.holds(name)
        error = checks.errors.get(name)
        verdict, mark = _VERDICTS[False if study.failure else holds]
        unmeasured = "no P" if study.failure else verdict
        line = tag(
            "li",
            tag("span", mark, class_="mark", role="img", aria_label=verdict),
            tag("span", italic(law), class_="law", role="img", aria_label=law),
            tag("span", meaning, class_="quiet"),
            tag("span", unmeasured if error is None else number(error, 2), class_="error"),
            data_check=name,
            data_value="" if error is None else repr(error),
            data_holds="true" if holds else "false",
            title=meaning,
        )
        rows.append(line)
    why = _reason(study, checks)
    if checks.errors and checks.matrix is None:
        where = "all rows" if on_all_rows or study.sources.rest is None else "compressed rows"
        why += f" Estimated with probe vectors on {where}."
    return [tag("ul", *rows), tag("p", why, class_="why quiet")]


def can_check_all_rows(study: Study) -> bool:
    """Whether the table has stored rows, and few enough to check after each gesture."""
    design = study.problem.design
    modest = design.samples * design.count <= _ALL_ROWS_ENTRIES
    # A stream visits every row in Python, which takes too long to follow a drag.
    quick = study.scene.method.name not in ("rls", "sgd")
    return study.sources.rest is not None and modest and quick and bool(study.checks.errors)


def spoken_checks(study: Study) -> str:
    """The panel in one sentence, for screen readers."""
    if not study.checks.errors:
        return _reason(study, study.checks)
    failing = [law for name, (law, _) in LAWS.items() if not study.checks.holds(name)]
    return f"These fail: {', '.join(failing)}." if failing else "All five checks hold."


def _on_all_rows(study: Study) -> Checks:
    problem = build_problem(study.plan, complete_rows(study.table, study.plan))
    return check_projector(problem, run_method(problem, study.scene.method, study.weights))


def _reason(study: Study, checks: Checks) -> str:
    if study.failure:
        return f"{study.failure} This method has no P, so the default’s fit is drawn."
    if not checks.errors:
        return f"{study.fit.note} An unfinished iteration is no projector."
    if all(map(checks.holds, checks.errors)):
        return _ROUNDING
    return _REASONS.get(study.scene.method.name, "The columns are so close that rounding shows.")
