"""CSV, TSV and pasted cells, read a block at a time."""

import gzip
import itertools
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from hatspace import limits
from hatspace.errors import InputError
from hatspace.tables.formats import DAMAGED_GZIP
from hatspace.tables.header import SPLIT_NUMBER, Header, Row, find_header, refuse_width
from hatspace.tables.kinds import Kind
from hatspace.tables.lines import (
    OpenQuoteError,
    bare_rows,
    detect_encoding,
    line_blocks,
    row_blocks,
    widths,
)
from hatspace.tables.options import ReadOptions
from hatspace.tables.sheet import FOOTNOTE, TOP_ROWS, Rows, sheet_source
from hatspace.tables.survey import Source, Tallies
from hatspace.tables.tally import FAR, Tally
from hatspace.wording import counted
from solvers.arrays import Indices

_SEPARATORS = (b"\t", b";", b"|", b",")
_BLOCK_CELLS = 2**22
_CACHED_BYTES = 2**16
_HAS_SPLIT = re.compile(rf"(^|,){SPLIT_NUMBER.pattern},")
_OTHER_FORMATS = {
    rb"(?i)\s*<(!--|(!doctype html|html|head|meta|body|table|div|style)\b)|mime-version:": (
        "a web page (HTML), whatever its name says. Open it in a spreadsheet and save it as xlsx"
    ),
    rb"\s*<(\?xml|[\w:]+ xmlns)": "XML. Open it in a spreadsheet and save it as xlsx or CSV",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[|\s*\[\s*[-\d"][^\n,]*,[^\n]*\]\s*\Z': (
        "JSON. Convert it to CSV, or read it into a data frame and pass that from Python"
    ),
}


def open_delimited(path: Path, options: ReadOptions, used: Collection[str] | None) -> Source:
    """The encoding, separator and header are found here, and the rows are read on each pass."""
    with _faults_named("text"):
        encoding = options.encoding or detect_encoding(path)
    with _faults_named(encoding):
        file = _File(path, encoding)
        top = file.top_rows()
    header = find_header(top, options, file.is_from_r)
    body = [len(row) for row in top[header.first_row :]]
    width = min((size for size in body if size >= header.width), default=header.width)
    # Some programs drop a row's empty last cells, so only a row shorter than any other is cut.
    shortest = min([header.width, *(len(row) for row in top[header.first_row : -1] if any(row))])

    def rows(tallies: Tallies) -> Iterator[Rows]:
        with _faults_named(encoding):
            yield from file.rows(header, width, shortest, tallies)

    source = sheet_source(top, header, rows, options, used, file.notes)
    return replace(source, separator=file.separator.decode())


@contextmanager
def _faults_named(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"The file is not all {encoding} text. Save it as UTF-8, or name its encoding."
        ) from error
    except EOFError as error:
        raise InputError("The gzip file is cut off before its end. Fetch it again.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(DAMAGED_GZIP) from error


class _File:
    def __init__(self, path: Path, encoding: str) -> None:
        self._path = path
        self._encoding = encoding
        self.notes: list[str] = []
        blocks = line_blocks(path, encoding)
        start = next(blocks, b"")
        if len(start) < _CACHED_BYTES:
            start += next(blocks, b"")  # A last line with no line end comes apart.
        for pattern, what in _OTHER_FORMATS.items():
            if re.match(pattern, start):
                raise InputError(f"The file is {what}.")
        self.separator = _separator(start)
        self.is_from_r = bool(re.match(rb'("[^"\n]*".)*"[^"\n]*"\n"', start))
        """Its names are all quoted, and so is the first cell below them."""

    def top_rows(self) -> list[Row]:
        """The first `TOP_ROWS` as text, each as long as it is in the file."""
        rows: list[Row] = []
        for block, _ in self._blocks(limits.COLUMNS):
            sizes = widths(block, self.separator)[: TOP_ROWS - len(rows)]
            refuse_width(max(map(self._filled_width, bare_rows(block)[: len(sizes)])))
            cells = self._parse(block, [pl.String] * min(max(sizes), limits.COLUMNS), len(sizes))
            found = cells.fill_null("").rows()
            rows += [list(row[:size]) for row, size in zip(found, sizes, strict=True)]
            if len(rows) >= TOP_ROWS:
                break
        return rows

    def rows(self, header: Header, width: int, shortest: int, tallies: Tallies) -> Iterator[Rows]:
        """Those below the header.

        They usually have `width` cells, and a last one with fewer than `shortest` was cut off.
        """
        for block, lines in self._blocks(width):
            cells = self._plain_parse(block, header, width, tallies)
            if cells is None or any(cell.count() for cell in cells.get_columns()[header.width :]):
                self._refuse_long_rows(block, header, width, lines)
                cells = self._parse(block, [pl.String] * header.width, len(lines))
            skipped = max(header.first_row + 1 - int(lines[0]), 0)
            is_cut = not block.endswith(b"\n") and widths(block, self.separator)[-1] < shortest
            yield Rows(cells[skipped:], lines[skipped:], is_cut)

    def _blocks(self, width: int) -> Iterator[tuple[bytes, Indices]]:
        """With the numbers of their rows."""
        most = _BLOCK_CELLS // width
        done = 0
        blocks = line_blocks(self._path, self._encoding)
        pieces = (piece for block in blocks for piece in _pieces(block, most))
        try:
            for block in row_blocks(pieces, self.separator):
                count = len(_row_ends(block))
                if count:
                    yield block, done + 1 + np.arange(count)
                done += count
        except OpenQuoteError as error:
            if error.at_end:
                raise InputError(
                    f"The file is cut off in row {done + 1:,}, inside a quoted cell. "
                    "Fetch it again, or delete that row."
                ) from None
            raise InputError(
                f"Row {done + 1:,} of the file opens a quotation mark that is not closed "
                "before the next separator. Mend that cell."
            ) from None

    def _plain_parse(
        self, block: bytes, header: Header, width: int, tallies: Tallies
    ) -> pl.DataFrame | None:
        """Settled columns go straight to numbers, which is three times as fast as through text.

        A block that holds something new stays text, or just the columns in doubt if it is only a
        number's size that is new. None if a row is too long.
        """
        types: list[type[pl.DataType]] = [pl.String] * width
        gaps: dict[str, str] = {}
        settled = {at: tallies[name] for at, name in header.names.items() if name in tallies}
        plain = {at: tally.plain_type for at, tally in settled.items()}
        has_padding = int in plain.values() and _has_padded_number(block, self.separator)
        for at, tally in settled.items():
            if plain[at] is float or (plain[at] is int and not has_padding):
                types[at] = pl.Float64 if plain[at] is float else pl.Int64
                spelt = (shape.unit for shape in tally.shapes({Kind.GAP}))
                gaps |= {f"column_{at}": text for text in spelt if text}
        watched = {
            at: tally
            for at, tally in settled.items()
            if plain[at] is float and tally.far_below > max(tally.largest_doubtful, 1)
        }
        with suppress(pl.exceptions.PolarsError):
            cells = self._parse(block, types, gaps=gaps)
            if not self._hides_doubt(block, cells, watched):
                return cells
            for at in watched:
                types[at] = pl.String
                gaps.pop(f"column_{at}", None)
            return self._parse(block, types, gaps=gaps)
        with suppress(pl.exceptions.PolarsError):
            return self._parse(block, [pl.String] * width)
        return None

    def _hides_doubt(self, block: bytes, cells: pl.DataFrame, watched: dict[int, Tally]) -> bool:
        """Whether the numbers may hold a 1.250 and another that would cast doubt on it."""
        places = [at for at, tally in watched.items() if tally.has_three_decimals]
        apart = [
            pl.nth(at).abs() > FAR * tally.largest_doubtful
            if at in places
            else pl.nth(at).abs().is_between(1, tally.far_below)
            for at, tally in watched.items()
        ]
        if apart and cells.select(pl.any_horizontal(apart).any()).item():
            return True
        if not places:
            return False
        # Only a whole number can have been written without a point, so few rows need a look.
        columns = pl.nth(places)
        rows = cells.select(pl.any_horizontal(columns == columns.floor())).to_series().arg_true()
        ends = [0, *_row_ends(block).tolist()]
        lines = b"".join(block[ends[row] : ends[row + 1]] for row in rows)
        texts = self._parse(lines, [pl.String] * cells.width)
        return texts.select(
            pl.any_horizontal(columns.str.contains("^[^.]*[0-9][^.]*$")).any()
        ).item()

    def _parse(
        self,
        block: bytes,
        types: list[type[pl.DataType]] | list[type[pl.String]],
        rows: int | None = None,
        gaps: dict[str, str] | None = None,
    ) -> pl.DataFrame:
        """Given `rows`, it reads that many, and passes over cells beyond the last type."""
        if rows is not None:
            block.decode()  # Polars would not say that the encoding is at fault.
        return pl.read_csv(
            block,
            has_header=False,
            separator=self.separator.decode(),
            schema={f"column_{at}": kind for at, kind in enumerate(types)},
            null_values=gaps or None,
            n_rows=rows,
            missing_columns="insert",
            extra_columns="raise" if rows is None else "ignore",
            truncate_ragged_lines=rows is not None,
            raise_if_empty=False,
        )

    def _filled_width(self, bare_row: bytes) -> int:
        return bare_row.rstrip(b" " + self.separator).count(self.separator) + 1

    def _refuse_long_rows(self, block: bytes, header: Header, usual: int, lines: Indices) -> None:
        for line, row in zip(lines.tolist(), bare_rows(block), strict=True):
            text = row.decode(errors="ignore")
            cells = self._filled_width(row)
            # Where the last column is empty, an unquoted 1,250 shows only in a spare comma.
            if self.separator == b"," and text.count(",") >= usual and _HAS_SPLIT.search(text):
                cells = text.count(",") + 1
            if line > header.first_row and cells > header.width and not FOOTNOTE.match(text):
                raise InputError(
                    f"Row {line:,} of the file has {cells} cells, but the table has "
                    f"{counted(header.width, 'column')}. Put quotation marks round any value that "
                    f"holds {self.separator.decode()!r}."
                )


def _pieces(block: bytes, most_lines: int) -> Iterator[bytes]:
    """Short lines under a wide header would fill out to a vast table."""
    ends = 1 + _places(block, "\n")[most_lines - 1 :: most_lines]
    cuts = dict.fromkeys([0, *ends.tolist(), len(block)])
    return (block[start:end] for start, end in itertools.pairwise(cuts))


def _places(block: bytes, character: str) -> Indices:
    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord(character))


def _row_ends(block: bytes) -> Indices:
    ends = 1 + _places(block, "\n")
    if b'"' in block:
        ends = ends[np.searchsorted(_places(block, '"'), ends) % 2 == 0]
    return np.append(ends, len(block)) if block and not block.endswith(b"\n") else ends


def _has_padded_number(block: bytes, separator: bytes) -> bool:
    """Whether any cell starts as 007 does, which would be lost in a number."""
    octets = np.frombuffer(b"\n" + block, np.uint8)
    for start in range(0, len(octets), _CACHED_BYTES):
        part = octets[start : start + _CACHED_BYTES + 2]
        before = part[:-2]
        first = part[1:-1]
        second = part[2:]
        starts = (before == separator[0]) | (before <= ord('"'))  # Or a space or line end.
        if (starts & (first == ord("0")) & (second - np.uint8(ord("0")) < 10)).any():
            return True
    return False


def _separator(start: bytes) -> bytes:
    """The one that cuts the most rows into the same number of cells."""
    top = b"\n".join(start.split(b"\n", TOP_ROWS)[:TOP_ROWS])

    def agreement(separator: bytes) -> tuple[int, int]:
        """The rows of the commonest width, and that width."""
        found: Counter[int] = Counter()
        with suppress(OpenQuoteError):
            for block in row_blocks(iter([top]), separator):
                found.update(size for size in widths(block, separator) if size > 1)
        return max(((rows, size) for size, rows in found.items()), default=(0, 0))

    scores = {separator: agreement(separator) for separator in (*_SEPARATORS, b" ")}
    best = max(_SEPARATORS, key=lambda separator: scores[separator][0])
    rows, size = scores[best]
    spaced_rows, spaced_size = scores[b" "]
    # A title may have as many words as the table has columns, so one more row proves nothing.
    title_rows = 1 if spaced_size == size else 0
    is_lined_up = best == b"\t" and spaced_rows > rows + title_rows
    return b" " if is_lined_up or spaced_rows > 2 * rows else best
