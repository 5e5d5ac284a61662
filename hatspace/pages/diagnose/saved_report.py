"""The report on a scene, with its remedies, as a file that opens offline."""

from typing import IO

from hatspace.diagnosis.rendering.html import standalone_page
from hatspace.elements import tag
from hatspace.pages.diagnose.comparison import compare, diagnosed
from hatspace.scenes.methods import SHRINKING
from hatspace.scenes.study import Study

_UNSHRUNK = (
    "The findings, the charts and the table of coefficients describe ordinary least squares on "
    "these features. Only the figures after the remedy, below, are shrunk."
)


def write_report(study: Study, file: IO[bytes]) -> None:
    """As UTF-8 HTML, with the before and after of any remedy."""
    comparison = compare(diagnosed(study))
    remedies = comparison.described() if comparison else []
    if study.scene.method.name in SHRINKING:
        remedies.insert(1, tag("p", _UNSHRUNK))
    file.write(standalone_page(study.report.with_rows(), remedies).encode())
