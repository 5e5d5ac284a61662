"""A text file as blocks of whole rows, in UTF-8 with one kind of line end and regular quoting."""

import codecs
import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet
import polars as pl

from hatspace import limits, progress
from hatspace.errors import InputError
from hatspace.tables.formats import GZIP_START

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
_FIRST_BLOCK = limits.MEGABYTE // 2
_BLOCK = 12 * limits.MEGABYTE
_QUOTED = rb'"(?:[^"]|"")*+"'


@dataclass(eq=False)
class OpenQuoteError(Exception):
    """A quotation mark opens a cell and does not close it. `before` holds the rows above.

    `at_end` says that the text ran out first, so that more of it might close the cell.
    """

    before: bytes
    at_end: bool


def _unpacked(path: Path, stage: str) -> Iterator[bytes]:
    """The file's bytes in blocks, through gzip if it is packed."""
    with path.open("rb") as packed:
        file = gzip.GzipFile(fileobj=packed) if packed.peek(2).startswith(GZIP_START) else packed
        wanted = _FIRST_BLOCK
        size = path.stat().st_size
        while block := file.read(wanted):
            progress.report(stage, packed.tell() / size)
            yield block
            wanted = _BLOCK


def detect_encoding(path: Path) -> str:
    """Only among the usual ones, since a free guess misreads short files."""
    sample = _telling_bytes(path)
    # A lone £ is also a Cyrillic letter, so Cyrillic is in the running only given a whole word.
    cyrillic = ["cp1251"] if re.search(rb"[\xc0-\xff]{3}", sample) else []
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS + cyrillic)["encoding"]
    if encoding is None:
        raise InputError("The file is not text. Save it as CSV, xlsx or Parquet.")
    return encoding


def line_blocks(path: Path, encoding: str) -> Iterator[bytes]:
    """Each ends with a line, and only the last may lack its line end."""
    decoder = codecs.getincrementaldecoder(encoding)()
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")
    rest = b""
    is_first = True
    for raw in _unpacked(path, "Reading"):
        block = rest + (raw if is_utf8 else decoder.decode(raw).encode())
        if is_first:
            block = block.removeprefix(codecs.BOM_UTF8)
            is_first = False
        # A last CR may be half of a CRLF.
        end = 1 + (block.rfind(b"\n") if b"\n" in block else block.rfind(b"\r", 0, -1))
        rest = block[end:]
        if end:
            yield _checked(block[:end])
        _refuse_long(rest)
    # A file that was cut off may end in half a character.
    # Old programs end a whole one with Ctrl+Z.
    if rest := codecs.getincrementaldecoder("utf-8")().decode(rest).encode().rstrip(b"\x1a"):
        yield _checked(rest)


def row_blocks(blocks: Iterator[bytes], separator: bytes) -> Iterator[bytes]:
    """Blocks that no quoted cell straddles, and in which every quotation mark is regular."""
    waiting = b""
    for block in blocks:
        if waiting and b'"' not in block and len(waiting) <= 4 * limits.LINE_CHARACTERS:
            waiting += block  # Nothing here can close the cell.
            continue
        try:
            yield _regular(waiting + block, separator)
            waiting = b""
        except OpenQuoteError as error:
            unfinished = (waiting + block)[len(error.before) :]
            if error.before:
                yield _regular(error.before, separator)
            if not error.at_end or len(unfinished) > 4 * limits.LINE_CHARACTERS:
                raise OpenQuoteError(b"", at_end=False) from None
            waiting = unfinished
    if waiting:
        raise OpenQuoteError(b"", at_end=b"\n" not in waiting)


def widths(block: bytes, separator: bytes) -> list[int]:
    """The number of cells in each row of a regular block."""
    return [row.count(separator) + 1 for row in bare_rows(block)]


def bare_rows(block: bytes) -> list[bytes]:
    """With a letter for each quoted cell, so that separators can be counted."""
    bare = re.sub(_QUOTED, lambda cell: b"" if cell[0] == b'""' else b"q", block)
    return bare.removesuffix(b"\n").split(b"\n")


def _regular(block: bytes, separator: bytes) -> bytes:
    """Polars takes only quotation marks that enclose a whole cell. People write others too."""
    if separator == b" ":
        block = _single_spaced(block)
    if b'"' not in block:
        return block
    ends = separator.decode() + r"\n"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
    if pl.Series([block.decode()]).str.contains(rf"\A{cell}(?:[{ends}]{cell})*\z").item():
        return block
    pad = "" if separator == b" " else " *"
    rest = rf"[^{ends}]*"
    pattern = (
        rf"(?P<row>\n)|(?<![^{ends}])(?:{pad}(?P<quoted>{_QUOTED.decode()}){pad}(?![^{ends}])"
        rf'|(?P<inches>(?!{pad}")[^"{ends}]*"[^{ends}]*|{pad}"[^"{ends}]*"[^"{ends}]{rest})'
        rf'|{pad}(?P<opened>"))'
    )
    row_start = 0

    def mend(found: re.Match[bytes]) -> bytes:
        nonlocal row_start
        if found["opened"]:
            closes = re.compile(_QUOTED).match(block, found.start("opened"))
            raise OpenQuoteError(block[:row_start], at_end=not closes)
        if found["row"]:
            row_start = found.end()
        return found["row"] or found["quoted"] or b'"%b"' % found["inches"].replace(b'"', b'""')

    return re.sub(pattern.encode(), mend, block)


def _single_spaced(block: bytes) -> bytes:
    """For columns that are lined up with spaces and tabs."""
    text = pl.Series([block.decode()]).str.replace_all(r"[ \t]+", " ")
    return text.str.replace_all("(?m)^ | $", "").item().encode()


def _checked(block: bytes) -> bytes:
    if b"\r" in block:
        is_crlf = b"\n" in block and not re.search(rb"\r(?!\n)", block)
        block = block.replace(b"\r", b"") if is_crlf else re.sub(rb"\r\n?", b"\n", block)
    # A line past the limit must cover one of these places.
    for place in range(0, len(block), limits.LINE_CHARACTERS):
        start = block.rfind(b"\n", 0, place) + 1
        end = block.find(b"\n", place)
        _refuse_long(block[start : end if end >= 0 else None])
    return block


def _refuse_long(line: bytes) -> None:
    if len(line.decode(errors="ignore")) > limits.LINE_CHARACTERS:
        raise InputError(f"A line of the file is over {limits.LINE_CHARACTERS:,} characters long.")


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not plain ASCII, which may come late in a file."""
    for block in (blocks := _unpacked(path, "Opening")):
        if b"\0" in block:
            return block
        if not block.isascii():
            lines = (block + next(blocks, b"").partition(b"\n")[0]).splitlines(True)
            return b"".join(line for line in lines if not line.isascii())
    return b""
