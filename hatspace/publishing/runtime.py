"""The part of a site that is not Hatspace's own: Python, its packages, and Dash's scripts.

It is slow to make and changes only with the pins, so it is cached, here and in browsers.
"""

import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hatspace.publishing import fetching
from hatspace.publishing.bundles import Files, bundled, fingerprint, read_files, unzipped, zipped
from hatspace.publishing.contents import is_shipped
from hatspace.publishing.node import compiled

_HERE = Path(__file__).parent
_RECIPE = ("pins.txt", "fetching.py", "contents.py", "runtime.py", "node.py", "bundles.py")
_PYODIDE_FILES = {
    # Some hosts give .mjs a type that browsers refuse.
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
}
_SCRIPTS = re.compile(
    r"plotly/package_data/plotly\.min\.js"
    r"|dash/(deps/(polyfill|prop-types|react(-dom)?@18\.3).*|dash-renderer/build/.*|html/.*)\.min\.js"
    r"|dash/dcc/(dash_core_components(-shared)?|async-(datepicker|dropdown|graph|slider|upload))\.js"
    r"|dash/dash_table/bundle\.js"
)
_LICENCE = re.compile(r".*\.dist-info/(licenses/.*|(LICEN[CS]E|COPYING|NOTICE)[^/]*)")


def runtime_files(cache: Path, tell: Callable[[str], None]) -> Files:
    """From the cache, if that was made by this code and is whole. `tell` hears of slow stages."""
    recipe = fingerprint(read_files(_HERE, *_RECIPE, "licences/*.txt"))
    for kept in cache.glob(f"runtime-{recipe}-*.zip"):
        with suppress(zipfile.BadZipFile):
            files = unzipped(kept.read_bytes())
            if kept.stem.endswith(fingerprint(files)):
                return files
    cache.mkdir(parents=True, exist_ok=True)
    files = _built(cache, tell)
    for stale in cache.glob("runtime-*.zip"):
        stale.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        draft = Path(folder, "runtime.zip")
        draft.write_bytes(zipped(files))
        draft.replace(cache / f"runtime-{recipe}-{fingerprint(files)}.zip")
    return files


def pyodide_of(runtime: Files) -> Files:
    """The files that Node.js needs to start Python."""
    return {name: runtime[name] for name in _PYODIDE_FILES.values()}


def as_python_sees(files: Files) -> Files:
    """Dash asks whether each script exists, but only the page reads it."""
    return {name: b"" if name.endswith(".js") else content for name, content in files.items()}


def _built(cache: Path, tell: Callable[[str], None]) -> Files:
    tell("Fetching Python for the browser, and its packages")
    pyodide = _pyodide(fetching.pyodide_archive(cache))
    everything: Files = {}
    for wheel in fetching.wheels(cache):
        everything |= unzipped(wheel.read_bytes())

    def shipped(files: Files) -> Files:
        used = {name: content for name, content in files.items() if is_shipped(name)}
        return compiled(as_python_sees(used), pyodide, keep_docstrings=False)

    tell("Compiling them, which is done only once")
    library = shipped(unzipped(pyodide["python_stdlib.zip"]))
    scripts = {name: content for name, content in everything.items() if _SCRIPTS.fullmatch(name)}
    return {
        **pyodide,
        **scripts,
        "python_stdlib.zip": zipped(library, zipfile.ZIP_DEFLATED),
        "packages.bin": bundled(shipped(everything)),
        "licences.txt": _licences(everything, scripts),
    }


def _pyodide(archive: Path) -> Files:
    files = {}
    with tarfile.open(archive) as opened:
        for given, name in _PYODIDE_FILES.items():
            member = opened.extractfile(f"package/{given}")
            assert member is not None
            files[name] = member.read()
    return files


def _licences(packages: Files, scripts: Files) -> bytes:
    texts = read_files(_HERE / "licences", "*.txt")
    for name, content in packages.items():
        script, suffix, _ = name.partition(".LICENSE.txt")
        if _LICENCE.fullmatch(name) or (suffix and script in scripts):
            texts[name] = content
    return headed(texts)


def headed(texts: Files) -> bytes:
    """The texts as one, each under its name."""
    rule = "=" * 79
    parts = (f"{rule}\n{name}\n{rule}\n\n".encode() + texts[name] for name in sorted(texts))
    return b"\n\n".join(parts) + b"\n\n"
