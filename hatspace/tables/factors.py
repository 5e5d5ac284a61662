"""How a column would be read as a factor: its levels, their order, and what is left in doubt."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from hatspace.errors import AmbiguousError, Answer
from hatspace.tables.batch import level_key
from hatspace.tables.evidence import Decision, Evidence
from hatspace.tables.kinds import Kind, Shape
from hatspace.tables.readings import Factor

_CODES_LIKE = {"NA": "[A-Z]{2,6}", "Na": "[A-Z][a-z]?", "na": "[a-z]{2}", "-": r"\++|\+/-"}
"""Spellings of a gap that may be a level, each with the company that would make it one."""
_ANSWERS = ("true", "false", "yes", "no")
_PAIRS = ({"true", "false"}, {"yes", "no"}, {"y", "n"}, {"m", "f"})
"""Labels whose case tells nothing, unlike that of Aa and AA."""
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e0)?")
_COMMON = 3
"""A spelling is no slip if it occurs this often, and the rarer ones a quarter as often as the
commonest."""


def factor_decision(column: Evidence, remark: str | None = None) -> Decision:
    """With a question if NA may be a level, or if case may tell two levels apart."""
    tally = column.tally
    wishes = column.wishes
    if tally.texts is None:
        return Decision(Factor(crowded=True), remark)
    gaps = set(tally.texts_of({Kind.GAP})) - {"", *wishes.missing}
    if tally.order is not None:
        # A category's own gaps are nulls, so what it spells out is a level.
        factor = Factor(kept_gaps=frozenset(gap for gap in gaps if not _is_named_number(gap)))
        return Decision(_in_order(column, factor, tally.order))

    factor = Factor(kept_gaps=frozenset(gaps & {*wishes.not_missing}))
    labels = _labels(column, factor)
    if all(map(_PLAIN_NUMBER.fullmatch, labels)):
        renamed = {label: re.sub(r"\.0+$|e0$", "", label) for label in labels}
        return Decision(_in_order(column, replace(factor, renamed=renamed)), remark)
    if column.options.case == "keep":
        factor = _in_order(column, factor)
    elif {label.casefold() for label in labels} in _PAIRS or column.options.case == "merge":
        factor = replace(factor, renamed=_commonest_spellings(labels))
    elif wishes.factor and len({*map(level_key, labels)}) == len(labels):
        factor = _in_order(column, factor)  # Declared, it is used however many levels it has.
    if factor.levels is None and len({*map(level_key, _labels(column, factor))}) < len(labels):
        remark = "has labels that differ only in case or a final stop, read as one"
    question = _na_question(column, gaps, labels) or _case_question(column, labels)
    return Decision(factor, remark, question)


def _is_named_number(gap: str) -> bool:
    """A number is a gap only because the user named it as a code."""
    return bool(_PLAIN_NUMBER.fullmatch(gap))


def _labels(column: Evidence, factor: Factor) -> Counter[str]:
    labels: Counter[str] = Counter()
    for (text, kind), count in (column.tally.texts or {}).items():
        if (label := factor.label(text, kind)) is not None:
            labels[label] += count
    return labels


def _in_order(column: Evidence, factor: Factor, declared: tuple[str, ...] = ()) -> Factor:
    """The declared levels, then the rest by size if they are numbers, and else by spelling."""
    labels = _labels(column, factor)
    known = [label for text in declared if (label := factor.label(text, Kind.WORD) or "") in labels]
    rest = sorted(set(labels) - set(known))
    if all(map(_PLAIN_NUMBER.fullmatch, rest)):
        rest.sort(key=float)
    return replace(factor, levels=tuple(dict.fromkeys((*known, *rest))))


def _commonest_spellings(labels: Counter[str]) -> dict[str, str]:
    rarest_first = sorted(labels, key=lambda label: (labels[label], label))
    commonest = {label.casefold(): label for label in rarest_first}
    return {label: best for label in labels if (best := commonest[label.casefold()]) != label}


def _na_question(column: Evidence, gaps: set[str], labels: Counter[str]) -> AmbiguousError | None:
    others = sorted(label for label in labels if label.casefold() not in _ANSWERS)
    for spelling in sorted(gaps & _CODES_LIKE.keys() - labels.keys()):
        codes = [label for label in others if re.fullmatch(_CODES_LIKE[spelling], label)]
        if codes and 2 * len(codes) >= len(others) and min(map(len, codes)) <= 4:
            cell = column.tally.first_cells({Shape(Kind.GAP, spelling)})[0]
            value = f"{column.name}={spelling}"
            return AmbiguousError(
                f"In column {column.name!r}, {column.quote(cell)} stands among codes such as "
                f"{codes[0]!r}.",
                [
                    Answer("not_missing", value, f"{spelling} is a level"),
                    Answer("missing", value, f"{spelling} is missing"),
                ],
            )
    return None


def _case_question(column: Evidence, labels: Counter[str]) -> AmbiguousError | None:
    if column.options.case or {label.casefold() for label in labels} in _PAIRS:
        return None
    rivals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label in sorted(labels):
        rivals[level_key(label)][label.rstrip(".")] += labels[label]
    for spellings in (group for group in rivals.values() if len(group) > 1):
        (first, most), (second, count) = spellings.most_common(2)
        are_common = count >= _COMMON and 4 * (spellings.total() - most) >= most
        if are_common and first.casefold() == second.casefold():
            cause = (
                f"In column {column.name!r}, {first!r} ({most:,} rows) and {second!r} "
                f"({count:,} rows) differ only in case, and both are common."
            )
            ways = {"keep": "they are different levels", "merge": "they are one level"}
            return AmbiguousError.between(cause, "case", ways)
    return None
