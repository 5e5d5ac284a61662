"""The report for a terminal."""

import io
import re

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from hatspace.diagnosis.listings import Listing, listings
from hatspace.diagnosis.report import Report
from hatspace.diagnosis.verdict import THRESHOLDS

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_COLOURS = {"clean": "green", "overlap": "yellow", "few rows": "yellow", "exact": "red"}


def plain_text(text: str, style: str = "") -> Text:
    """Users' names may hold markup or escape codes, and neither may act."""
    return Text(_CONTROLS.sub("\ufffd", text), style, overflow="fold")


def print_report(report: Report, console: Console) -> None:
    def line(text: str, style: str = "", indent: int = 0) -> None:
        console.print(Padding(plain_text(text, style), (0, 0, 0, indent), expand=False))

    line(report.verdict.headline, f"bold {_COLOURS[report.verdict.level]}")
    line(report.verdict.detail)
    line(THRESHOLDS, "dim")
    for finding in report.findings:
        console.print()
        line(finding.title, "bold")
        line(finding.equation, "cyan", 2)
        line(finding.explanation, indent=2)
    for title, remarks in (("Not a problem", report.false_alarms), ("Notes", report.notes)):
        if remarks:
            console.print()
            line(title, "bold")
            for remark in remarks:
                line(remark, indent=2)
    for listing in listings(report).values():
        if listing.rows:
            console.print()
            line(listing.title, "bold")
            console.print(_table(listing))
            if listing.caption:
                line(listing.caption, "dim")


def as_text(report: Report) -> str:
    text = io.StringIO()
    print_report(report, Console(file=text, width=100, force_jupyter=False, color_system=None))
    return text.getvalue()


def _table(listing: Listing) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for at, heading in enumerate(listing.headings):
        table.add_column(
            heading, justify="right" if at in listing.numeric else "left", overflow="fold"
        )
    for row in listing.rows:
        table.add_row(*map(plain_text, row))
    return table
