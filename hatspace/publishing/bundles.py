"""Sets of files in memory, and the forms in which they travel."""

import gzip
import hashlib
import io
import json
import zipfile
from pathlib import Path

Files = dict[str, bytes]
"""By relative path, with forward slashes."""


def unzipped(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


def zipped(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in sorted(files.items()):
            opened.writestr(zipfile.ZipInfo(name), content, compression)
    return archive.getvalue()


def bundled(files: Files) -> bytes:
    """For browser/python.js: a line that lists names and sizes, then the contents, all gzipped.

    A browser unpacks this by itself while Python starts, many times faster than Python would a zip.
    """
    names = sorted(files)
    listing = json.dumps([[name, len(files[name])] for name in names]).encode()
    return gzip.compress(b"".join([listing, b"\n", *map(files.__getitem__, names)]), 6, mtime=0)


def fingerprint(files: Files) -> str:
    """Twelve hex digits that change with any name or content."""
    return hashlib.sha256(zipped(files)).hexdigest()[:12]


def within(folder: str, files: Files) -> Files:
    """The same files, moved into a folder."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def read_files(folder: Path, *patterns: str) -> Files:
    """Those that match any of the glob patterns."""
    found = (file for pattern in patterns for file in folder.glob(pattern))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
