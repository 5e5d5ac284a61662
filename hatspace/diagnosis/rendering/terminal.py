"""The report for a terminal."""

import codecs
import io
import re
from collections.abc import Callable
from dataclasses import dataclass

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from hatspace.diagnosis.findings import Finding, by_prominence
from hatspace.diagnosis.record import Record
from hatspace.diagnosis.rendering.listings import Listing, cross_listing, listings

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_COLOURS = {
    "clean": "green",
    "overlap": "yellow",
    "few rows": "yellow",
    "exact": "red",
    "leak": "red",
}
_RULED = box.Box("    \n" * 2 + " -- \n" + "    \n" * 5, ascii=True)
_IN_ASCII = str.maketrans(
    {
        "−": "-", "—": "-", "≈": "~", "×": "x", "·": "*", "²": "^2", "ᵀ": "'", "∞": "inf",
        "✓": "ok", "✗": "FAIL", "…": "...",
    }
)  # fmt: skip


@dataclass(frozen=True)
class Printer:
    console: Console

    def line(self, text: str, style: str = "", indent: int = 0) -> None:
        """Wrapped to the width. Empty text prints nothing."""
        if text:
            self._show(_text(text, self.console, style), indent)

    def unbroken(self, text: str) -> None:
        """On one line however long, to be copied."""
        self.console.print(_text(text, self.console, "cyan"), soft_wrap=True)

    def heading(self, text: str) -> None:
        self.console.print()
        self.line(text, "bold")

    def listing(self, listing: Listing) -> None:
        if listing.rows:
            self.heading(listing.title)
            self._show(_table(listing, self.console))
            self.line(listing.caption, "dim")

    def verdict(self, report: Record) -> None:
        verdict = report.verdict
        self.line(verdict.headline, f"bold {_COLOURS[verdict.level]}")
        self.line(verdict.advice, "bold")
        for caution in verdict.cautions:
            self.line(caution, "yellow")
        self.line(verdict.detail)
        self.line(report.basis, "dim")

    def finding(self, finding: Finding) -> None:
        self.heading(finding.title)
        self.line(finding.equation or "", "cyan", 2)
        self.line(finding.explanation, indent=2)
        if finding.cross_table:
            self._show(_table(cross_listing(finding.cross_table), self.console), 2)
        self.line(finding.joint.as_joint_test if finding.joint else "", indent=2)
        self.line(finding.advice, indent=2)

    def _show(self, content: RenderableType, indent: int = 0) -> None:
        lines = self.console.render_lines(Padding(content, (0, 0, 0, indent)), pad=False)
        self.console.print(Segments(part for line in lines for part in _trimmed(line)), end="")


def print_report(report: Record, console: Console) -> None:
    printer = Printer(console)
    printer.verdict(report)
    in_full, in_brief = by_prominence(report.findings)
    for finding in in_full:
        printer.finding(finding)
    groups = {
        "Milder overlap": [finding.brief for finding in in_brief],
        "Not a problem": report.false_alarms,
        "Notes": report.notes,
    }
    for title, remarks in groups.items():
        if remarks:
            printer.heading(title)
            for remark in remarks:
                printer.line(remark, indent=2)
    for listing in listings(report).values():
        printer.listing(listing)


def printed(print_to: Callable[[Console], None]) -> str:
    """What it prints, as plain text 100 characters wide."""
    text = io.StringIO()
    print_to(Console(file=text, width=100, force_jupyter=False, color_system=None))
    return text.getvalue()


def _text(text: str, console: Console, style: str = "") -> Text:
    """Users' names may hold markup or escape codes, and neither may act."""
    text = _CONTROLS.sub("\ufffd", text)
    encoding = codecs.lookup(console.encoding).name
    if not encoding.startswith("utf"):
        # Redirected on Windows, output is in a code page that lacks most of the symbols.
        text = text.translate(_IN_ASCII).encode(encoding, "backslashreplace").decode(encoding)
    return Text(text, style, overflow="fold")


def _trimmed(line: list[Segment]) -> list[Segment]:
    """Without the spaces that pad it to the width of its block."""
    while line and not line[-1].text.strip():
        line.pop()
    if line:
        line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
    return [*line, Segment.line()]


def _table(listing: Listing, console: Console) -> Table:
    table = Table(box=_RULED if console.options.ascii_only else box.SIMPLE_HEAD, show_edge=False)
    for at, heading in enumerate(listing.headings):
        table.add_column(
            _text(heading, console),
            justify="right" if at in listing.numeric else "left",
            overflow="fold",
        )
    for row in listing.rows:
        table.add_row(*(_text(cell, console) for cell in row))
    return table
