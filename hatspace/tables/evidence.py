"""What a decision on one column starts from, and what it ends in."""

from collections.abc import Callable
from dataclasses import dataclass

from hatspace.errors import AmbiguousError
from hatspace.tables.cells import Wishes
from hatspace.tables.durations import UNITS_A_DAY
from hatspace.tables.kinds import NUMBERS
from hatspace.tables.options import ReadOptions
from hatspace.tables.readings import Reading
from hatspace.tables.tally import Cell, Tally
from hatspace.wording import shortened


@dataclass(frozen=True)
class Evidence:
    name: str
    tally: Tally
    wishes: Wishes
    options: ReadOptions
    place: Callable[[int], str]
    """Names a line of the source."""

    def quote(self, cell: Cell) -> str:
        """For a message, as in: '1.250' in row 7 of the file."""
        return f"{shortened(cell.text, 40)!r} in {self.place(cell.line)}"

    @property
    def has_several_time_units(self) -> bool:
        """As with 90 min beside 2 h. With one unit throughout, it holds plain numbers."""
        return (
            len({UNITS_A_DAY.get(shape.unit) for shape in self.tally.shapes(NUMBERS)} - {None}) > 1
        )


@dataclass(frozen=True)
class Decision:
    reading: Reading
    """With a question, it is only a stand-in."""
    remark: str | None = None
    """It completes "Column 'x' …"."""
    question: AmbiguousError | None = None
