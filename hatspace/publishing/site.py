"""`hatspace publish`: puts a site together."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from platformdirs import user_cache_path

import geometry
import hatspace
import solvers
from hatspace.errors import InputError
from hatspace.publishing.bundles import Files, bundled, fingerprint, read_files, within
from hatspace.publishing.fetching import program
from hatspace.publishing.folder import files_of_last_time, replace_site
from hatspace.publishing.in_worker import PREFIX, TEACHERS_LESSONS
from hatspace.publishing.node import BROWSER, compiled, in_pyodide
from hatspace.publishing.pages import DOWNLOADS, Folders, site_pages
from hatspace.publishing.runtime import as_python_sees, headed, pyodide_of, runtime_files
from hatspace.static import ASSETS

_REHEARSE = """
from pathlib import Path
from hatspace.publishing.rehearsal import rehearse

Path("result").write_text(rehearse())
"""
_IN_BROWSER = ("early.js", "page.js", "queue.js", "python.js", "worker.js", "published.css")


def publish(folder: Path, lessons: Mapping[str, str], tell: Callable[[str], None]) -> int:
    """`lessons` are a teacher's own, as in `Site`. Returns the site's size in bytes."""
    try:
        files_of_last_time(folder)
        program("npm")
        runtime = runtime_files(user_cache_path("hatspace", appauthor=False), tell)
        tell("Drawing the opening scene")
        files = _site_files(runtime, lessons)
        replace_site(folder, files)
    except OSError as error:
        raise InputError(f"Cannot use {error.filename or folder}: {error.strerror}.") from error
    return sum(map(len, files.values()))


def _site_files(runtime: Files, lessons: Mapping[str, str]) -> Files:
    assets = read_files(ASSETS, "css/*.css", "js/*.js", "fonts/*.woff2", "logo.svg")
    pyodide = pyodide_of(runtime)
    code = bundled(compiled(_own_code(assets, lessons), pyodide, keep_docstrings=True))
    bundles = [runtime["packages.bin"], code]
    rehearsed = json.loads(in_pyodide("Starting the app", pyodide, _REHEARSE, b"", bundles))

    app = within("assets", assets) | read_files(BROWSER, *_IN_BROWSER) | {"hatspace.bin": code}
    opening = json.dumps(rehearsed["opening"])
    version = fingerprint(app | {"opening.json": opening.encode()})
    folders = Folders(f"app-{version}", f"runtime-{fingerprint(runtime)}")
    app["opening.json"] = opening.replace(f"{PREFIX}assets/", f"{folders.app}/assets/").encode()

    files = within(folders.app, app) | within(folders.runtime, runtime)
    licences = files.pop(f"{folders.runtime}/licences.txt")
    counted = [f"{folders.app}/hatspace.bin", *(f"{folders.runtime}/{name}" for name in DOWNLOADS)]
    files |= site_pages(rehearsed["page"], folders, {name: len(files[name]) for name in counted})
    files["service-worker.js"] = _service_worker(files, folders)
    files["licences.txt"] = licences + headed(read_files(ASSETS, "fonts/*-licence.txt"))
    return files


def _own_code(assets: Files, lessons: Mapping[str, str]) -> Files:
    """By kind of file, so that no table that lies among them can be published."""
    files = within("hatspace/assets", as_python_sees(assets))
    for package in (hatspace, geometry, solvers):
        found = read_files(Path(package.__path__[0]), "**/*.py", "lessons/texts/*.toml")
        files |= within(package.__name__, found)
    files[f"hatspace/publishing/{TEACHERS_LESSONS.name}"] = json.dumps(dict(lessons)).encode()
    return files


def _service_worker(files: Files, folders: Folders) -> bytes:
    site = json.dumps({"app": folders.app, "files": sorted(files)})
    return f"self.site = {site};\n\n".encode() + (BROWSER / "service-worker.js").read_bytes()
