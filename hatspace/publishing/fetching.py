"""The pinned downloads, through pip and npm as the user has configured them."""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hatspace.errors import InputError

PINS = Path(__file__).with_name("pins.txt")
PYODIDE = "314.0.8"
_PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
PIP_DOWNLOAD = (
    *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
    *("--no-deps", "--only-binary=:all:", "--python-version=3.14"),
    "--platform=pyemscripten_2026_0_wasm32",
    # MarkupSafe has only compiled wheels. Any one will do, as it runs without its compiled part.
    "--platform=musllinux_1_2_x86_64",
)


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name}=={self.version} --hash=sha256:{self.sha256}"


def pins() -> list[Pin]:
    lines = re.findall(r"^(\S+)==(\S+) --hash=sha256:(\w+)", PINS.read_text(), re.MULTILINE)
    return [Pin(*line) for line in lines]


def program(name: str) -> str:
    """The path of node or npm, or a refusal that says how to get them."""
    if path := shutil.which(name):
        return path
    raise InputError(
        f"Publishing needs {name}, which is not on the PATH. "
        "Install Node.js, which brings node and npm, from nodejs.org."
    )


def run(task: str, *command: str | Path, folder: Path | None = None) -> None:
    """`task` begins the sentence that reports a failure."""
    ended = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    if ended.returncode:
        last_words = " ".join(ended.stderr.split())[-600:]
        raise InputError(f"{task} failed: {last_words}")


def wheels(cache: Path) -> list[Path]:
    """One for each pin, in order. A cached file counts only while its hash is right."""

    def by_hash() -> dict[str, Path]:
        return {hashlib.sha256(file.read_bytes()).hexdigest(): file for file in cache.glob("*.whl")}

    found = by_hash()
    if missing := [pin for pin in pins() if pin.sha256 not in found]:
        with tempfile.TemporaryDirectory(dir=cache) as name:
            wanted = Path(name, "wanted.txt")
            wanted.write_text("\n".join(map(str, missing)))
            options = ("--require-hashes", "--requirement", wanted, "--dest", name)
            run("Fetching packages with pip", *PIP_DOWNLOAD, *options)
            for file in Path(name).glob("*.whl"):
                file.replace(cache / file.name)
        found = by_hash()
    return [found[pin.sha256] for pin in pins()]


def pyodide_archive(cache: Path) -> Path:
    """npm's package of Pyodide, fetched unless the cache has it with the right hash."""
    kept = cache / f"pyodide-{PYODIDE}.tgz"
    if _is_pinned_pyodide(kept):
        return kept
    with tempfile.TemporaryDirectory(dir=cache) as name:
        pack = ("pack", f"pyodide@{PYODIDE}", "--ignore-scripts", "--pack-destination", name)
        run("Fetching Pyodide with npm", program("npm"), *pack)
        fetched = Path(name, kept.name)
        if not _is_pinned_pyodide(fetched):
            raise InputError(
                f"What npm gave as Pyodide {PYODIDE} has the wrong hash, so it was not used. "
                "Check npm's registry setting."
            )
        return fetched.replace(kept)


def _is_pinned_pyodide(file: Path) -> bool:
    expected = base64.b64decode(_PYODIDE_SHA512)
    return file.is_file() and hashlib.sha512(file.read_bytes()).digest() == expected
