"""The one description of the report, for the page, a saved file and a notebook."""

from xml.etree.ElementTree import Element

from hatspace.diagnosis.findings import Finding, by_prominence
from hatspace.diagnosis.outcomes import Outcome
from hatspace.diagnosis.record import Record
from hatspace.diagnosis.rendering.listings import Listing, cross_listing
from hatspace.elements import tag

"""In characters."""


def verdict(report: Record) -> Element:
    return tag(
        "div",
        tag("h2", report.verdict.headline),
        tag("p", report.verdict.advice, class_="advice") if report.verdict.advice else None,
        *(tag("p", caution, class_="caution") for caution in report.verdict.cautions),
        tag("p", report.verdict.detail),
        tag("p", report.basis, class_="quiet"),
        class_="verdict",
        data_level=report.verdict.level,
    )


def finding(found: Finding) -> Element:
    """The page adds its buttons as a last child."""
    words = tag(
        "div",
        tag("h3", found.title),
        tag("code", found.equation) if found.equation else None,
        tag("p", found.explanation, class_="quiet" if found.equation else None),
        listing(cross_listing(found.cross_table)) if found.cross_table else None,
        tag("p", found.advice, class_="advice") if found.advice else None,
        _joint_test(found.joint) if found.joint else None,
    )
    return tag(
        "div", words, class_="finding", data_exact=str(found.exact).lower(), data_kind=found.kind
    )


def _joint_test(outcome: Outcome) -> Element:
    """Folded away, since it answers the next question and not the first."""
    return tag("details", tag("summary", "Joint test"), outcome.as_joint_test, class_="quiet joint")


def findings(report: Record) -> list[Element]:
    """The mild ones are folded away."""
    in_full, mild = ([*map(finding, group)] for group in by_prominence(report.findings))
    return [*in_full, tag("details", tag("summary", "Milder overlap"), *mild)] if mild else in_full


def remarks(report: Record) -> list[Element]:
    """The false alarms, and the notes on the data."""
    groups = {"Not a problem": report.false_alarms, "Notes on the data": report.notes}
    return [
        tag("div", tag("h3", title), tag("ul", *(tag("li", s) for s in said)), class_="remarks")
        for title, said in groups.items()
        if said
    ]


def listing(table: Listing) -> Element:
    def cell(name: str, at: int, text: str) -> Element:
        return tag(name, text, class_="figure" if at in table.numeric else None)

    headings = (cell("th" if text else "td", at, text) for at, text in enumerate(table.headings))
    rows = (
        tag(
            "tr",
            *(cell("td", at, text) for at, text in enumerate(row)),
            class_="flagged" if place in table.flagged else None,
        )
        for place, row in enumerate(table.rows)
    )
    grid = tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *rows), class_="listing")
    return tag(
        "div",
        tag("div", grid, class_="scroller", tabindex="0", role="group", aria_label=table.title),
        tag("p", table.caption, class_="quiet") if table.caption else None,
    )


def titled(table: Listing) -> list[Element]:
    """Nothing, if it has no rows."""
    return [tag("h3", table.title), listing(table)] if table.rows else []
