"""The folder, the downloads and the pins. tests/browser/test_published.py tries a whole site."""

import hashlib
import json
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hatspace.errors import InputError
from hatspace.pages.session import started
from hatspace.pages.site import Site
from hatspace.publishing import fetching
from hatspace.publishing.bundles import read_files, write_files, zipped
from hatspace.publishing.folder import RECORD, replace_site
from hatspace.scenes.examples import example_scene
from hatspace.scenes.store import Store
from tests.browser.driver import ROOT


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file() and file.name != RECORD
    }


def test_publishing_again_replaces_our_files_and_keeps_the_teachers(tmp_path):
    replace_site(tmp_path, {"index.html": b"1", "app-1/js/a.js": b"a", "old/b.js": b"b"})
    write_files(tmp_path, {"CNAME": b"mine", "old/notes.txt": b"mine"})
    replace_site(tmp_path, {"index.html": b"2", "app-2/js/a.js": b"a"})
    assert contents(tmp_path) == {
        "index.html": b"2",
        "app-2/js/a.js": b"a",
        "CNAME": b"mine",
        "old/notes.txt": b"mine",
    }
    assert not (tmp_path / "app-1").exists()
    with pytest.raises(InputError, match="CNAME was not published by Hatspace"):
        replace_site(tmp_path, {"index.html": b"3", "CNAME": b"ours"})
    assert read_files(tmp_path, "index.html", "CNAME") == {"index.html": b"2", "CNAME": b"mine"}


@pytest.mark.parametrize(
    "record", [None, "{", "[]", '{"files": [1]}', json.dumps({"files": ["../thesis.tex"]})]
)
def test_a_folder_that_we_did_not_write_is_refused_untouched(cli, tmp_path, record):
    files = {"thesis.tex": b"mine", "site/index.html": b"mine"}
    write_files(tmp_path, files)
    if record:
        (tmp_path / "site" / RECORD).write_text(record)
    code, _, errors = cli("publish", tmp_path / "site")
    assert (code, contents(tmp_path)) == (2, files)
    assert "Name a new or empty folder" in errors


def test_a_bad_lesson_or_a_missing_npm_is_named_and_nothing_is_written(cli, tmp_path, monkeypatch):
    write_files(tmp_path, {"lessons/week.toml": b"title ="})
    assert "week.toml" in cli("publish", tmp_path / "site", "--lessons", tmp_path / "lessons")[2]
    monkeypatch.setenv("PATH", str(tmp_path))
    code, _, errors = cli("publish", tmp_path / "site")
    assert code == 2
    assert "needs npm" in errors
    assert not (tmp_path / "site").exists()


def test_a_pyodide_with_the_wrong_hash_is_not_used(tmp_path, monkeypatch):
    name = f"pyodide-{fetching.PYODIDE}.tgz"
    (tmp_path / name).write_bytes(b"damaged in the cache")
    monkeypatch.setattr(fetching, "program", str)
    monkeypatch.setattr(fetching, "run", lambda *line: Path(line[-1], name).write_bytes(b"other"))
    with pytest.raises(InputError, match="wrong hash"):
        fetching.pyodide_archive(tmp_path)


def test_a_wheel_is_fetched_once_and_only_with_its_hash(tmp_path, monkeypatch):
    name = "tiny-1-py3-none-any.whl"
    parts = {
        "tiny-1.dist-info/METADATA": b"Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": b"Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
    wheel = zipped(parts)
    pin = fetching.Pin("tiny", "1", hashlib.sha256(wheel).hexdigest())
    monkeypatch.setattr(fetching, "pins", lambda: [pin])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))

    write_files(tmp_path, {f"index/{name}": zipped(parts | {"more.py": b""})})
    with pytest.raises(InputError, match="HASHES"):
        fetching.wheels(tmp_path)
    write_files(tmp_path, {f"index/{name}": wheel})
    assert fetching.wheels(tmp_path) == [tmp_path / name]
    (tmp_path / "index" / name).unlink()
    assert fetching.wheels(tmp_path) == [tmp_path / name]


def test_the_pins_lie_within_the_apps_own_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    bounds = {
        each.name.replace("-", "_"): each.specifier
        for each in map(Requirement, project["dependencies"])
    }
    shared = [pin for pin in fetching.pins() if pin.name in bounds]
    assert {"dash", "plotly", "numpy"} <= {pin.name for pin in shared}
    assert [pin for pin in shared if pin.version not in bounds[pin.name]] == []


def test_an_address_can_name_a_lesson():
    site = Site(Store(), example_scene(), None)
    session = started(site, None, None, lesson="closest-point")
    assert (session.scene.lesson.name, session.go) == ("closest-point", "lessons")
    with pytest.raises(InputError, match="no lesson called week-9"):
        started(site, None, None, lesson="week-9")
