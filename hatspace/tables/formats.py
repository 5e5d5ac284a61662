"""A file's format, told from its first bytes whatever the file is called."""

import re
import zipfile
import zlib
from pathlib import Path

from hatspace import limits
from hatspace.errors import InputError

GZIP_START = b"\x1f\x8b"
ZIP_START = b"PK\x03\x04"
DAMAGED_GZIP = "The gzip file is damaged. Fetch it again."
DAMAGED_WORKBOOK = "The file is damaged or is no xlsx workbook. Save it again."
STATISTICAL = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}

_READ = {"Parquet": rb"PAR1", "xlsx": ZIP_START, **STATISTICAL}
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as xlsx",
    rb"%PDF-": "a PDF document. Find the table as CSV or xlsx",
    rb"(?s).{450,490}SPSSPORT": "in SPSS's portable format. Save it as .sav",
    rb"SQLite format 3": "an SQLite database. Export a table as CSV",
    rb"ARROW1|FEA1": "an Arrow (Feather) file. Save it as Parquet",
    rb"RD[XA]\d\n|X\n\x00\x00\x00": "R's own data format. Save it with write.csv",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": "packed, and not with gzip. Unpack it",
    rb"(?s).{257}ustar": "a tar archive. Unpack it",
}


def file_format(path: Path) -> str:
    """Parquet, xlsx, text, or one of `STATISTICAL`."""
    if path.is_dir():
        return "Parquet"
    with path.open("rb") as file:
        start = file.read(4096)
    if is_packed := start.startswith(GZIP_START):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, 4096)
        except zlib.error as error:
            raise InputError(DAMAGED_GZIP) from error
    for pattern, what in _REFUSED.items():
        if re.match(pattern, start):
            raise InputError(f"The file is {what}.")
    found = next((name for name, pattern in _READ.items() if re.match(pattern, start)), "text")
    if is_packed and found != "text":
        raise InputError(f"The file is {found} data packed with gzip. Unpack it.")
    return found


def unpacked_size(workbook: Path) -> int:
    """In bytes, as its zip directory states. Past the limit it is refused."""
    try:
        with zipfile.ZipFile(workbook) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(DAMAGED_WORKBOOK) from error
    size = sum(part.file_size for part in parts)
    if size > limits.UNPACKED_WORKBOOK_BYTES:
        raise InputError(
            f"The workbook unpacks to {size // limits.MEGABYTE:,} MB. The limit is "
            f"{limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE} MB: save the sheet as CSV."
        )
    if not any(part.filename.endswith((".xml", ".rels")) for part in parts):
        raise InputError("The file is a zip archive, not a workbook. Unpack it.")
    return size
