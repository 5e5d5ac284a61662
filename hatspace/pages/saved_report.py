"""The report on a scene, with its remedies, as a file that opens offline."""

from typing import IO

from hatspace.diagnosis.html import standalone_page
from hatspace.diagnosis.report import make_report
from hatspace.pages.comparison import compare, diagnosed
from hatspace.scenes.study import Study


def write_report(study: Study, file: IO[bytes]) -> None:
    comparison = compare(diagnosed(study))
    report = make_report(study.table, study.scene.model).with_rows()
    file.write(standalone_page(report, comparison.described() if comparison else ()).encode())
