"""A site published from the installed wheel, under a sub-path on a static host.

The imported tests are the server's own. Here the `server` fixture gives them the site instead.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from hatspace.publishing.bundles import read_files
from hatspace.publishing.fetching import pins
from hatspace.publishing.node import in_pyodide
from tests.browser.driver import ROOT, hosted, served
from tests.browser.test_dragging import (  # noqa: F401
    test_a_column_dropped_on_another_collapses_the_plane_and_undo_restores_it,
    test_a_fast_drag_draws_throughout_and_ends_at_the_pointer,
    test_each_check_can_fail,
    test_each_handle_follows_the_pointer,
    test_typing_in_the_table,
)
from tests.browser.test_other_browsers import screen, test_the_main_gestures  # noqa: F401
from tests.browser.test_state import test_the_players_follow_their_settings  # noqa: F401
from tests.browser.test_teaching import (  # noqa: F401
    test_a_lesson_by_clicker_and_its_link_on_another_server,
    test_presenting_hides_and_reveals_the_answer,
)
from tests.browser.test_writing import (  # noqa: F401
    test_a_lesson_from_the_editor_to_a_student,
    test_the_pictures_of_inference_follow_real_gestures,
)
from tests.publishing.tour import tour

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="Publishing needs npm.")

PATH = "maths%20101/hat/"
LESSON = (
    'title = "{}"\nsummary = "Ours."\n[[steps]]\ntitle = "Look"\ntext = "The error is @rss@."\n'
)


@pytest.fixture(scope="module")
def publish(tmp_path_factory):
    """Publishes into a host's root, with a lesson of this title."""
    home = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target", home / "lib", ROOT], check=True)
    (home / "lessons").mkdir()
    (home / "lessons/marks.csv").write_text("name,mark\nAda,71\n")

    def run(root, title):
        (home / "lessons/week-1.toml").write_text(LESSON.format(title))
        command = [home / "lib/bin/hatspace", "publish", root / "maths 101/hat"]
        environment = os.environ | {"PYTHONPATH": str(home / "lib")}
        subprocess.run([*command, "--lessons", "lessons"], cwd=home, env=environment, check=True)

    return run


@pytest.fixture(scope="module")
def server(publish, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    publish(root, "Week 1")
    with hosted(root, PATH) as host:
        host.root = root
        yield host


@pytest.fixture
def own_root(server, tmp_path):
    """A copy of the host's files to change. At a new port, no browser has met it."""
    return shutil.copytree(server.root, tmp_path / "host")


def test_it_holds_licences_and_no_table_or_path_of_the_teachers(server):
    site = server.root / "maths 101/hat"
    licences = (site / "licences.txt").read_text(encoding="utf-8")
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy", "Open Font"):
        assert words in licences
    pinned = [pin.name for pin in pins()]
    for name in (*pinned, "plotly.js", "React", "core-js", "Emscripten", "libffi", "Zstandard"):
        assert re.search(rf"^{name}\b", licences, re.MULTILINE), name
    names = json.loads((site / "hatspace-site.json").read_text())["files"]
    assert not [name for name in names if name.endswith(".csv") or "/_" in f"/{name}"]
    (bundle,) = site.glob("app-*/hatspace.bin")
    code = gzip.decompress(bundle.read_bytes())
    assert b"Week 1" in code
    assert b"Ada,71" not in code
    assert str(server.root.parent).encode() not in code


def test_every_page_shows_the_same_numbers_in_pyodide(server):
    """Its numpy is another build, with indices of 32 bits."""
    site = server.root / "maths 101/hat"
    pyodide = read_files(next(site.glob("runtime-*")), "py*")
    bundles = [file.read_bytes() for file in site.rglob("*.bin")]
    code = """
import io, json, runpy, sys
sys.stderr = io.StringIO()
figures = runpy.run_path("given")["tour"]()
with open("result", "w") as result:
    json.dump([figures, sys.stderr.getvalue()], result)
"""
    script = (ROOT / "tests/publishing/tour.py").read_bytes()
    figures, logged = json.loads(in_pyodide("The tour", pyodide, code, script, bundles))
    assert logged == ""
    assert sum(map(len, figures.values())) > 100
    for (stop, expected), found in zip(tour().items(), figures.values(), strict=True):
        assert found == pytest.approx(expected, rel=1e-7, abs=1e-12, nan_ok=True), stop


def test_the_opening_scenes_need_no_python_and_its_failure_is_told(page, own_root):
    next(own_root.rglob("packages.bin")).unlink()
    with hosted(own_root, PATH) as host:
        page.driver.get(host.url)
        assert page.rss == pytest.approx(32 / 7)
        page.find('[data-handle="y"]')
        page.says("#starting", "packages.bin gave status 404")
        assert page.find("#starting").is_displayed()
        page.driver.get(f"{host.url}lessons?lesson=week-1")
        page.says("#step", "The error is 4.57")
    assert all("404" in error for error in page.errors())


def test_it_works_offline_and_a_new_version_replaces_it(page, publish, own_root):
    def kept():
        return page.driver.execute_async_script("caches.keys().then(arguments[0])")

    with hosted(own_root, PATH) as host:
        page.open(url=host.url).wait("navigator.serviceWorker.controller")
        asked = page.run("return performance.getEntriesByType('resource').map(({name}) => name)")
        assert all(url.startswith(host.url) for url in asked)
        (old,) = kept()
    page.open(url=f"{host.url}lessons.html").press("•").says("#lesson-header", "Week 1")
    before = page.rss
    page.drag("y", [-30, 20])
    assert page.rss != before

    publish(own_root, "Week 2")
    assert len(list(own_root.glob("*/*/app-*"))) == 1
    with hosted(own_root, PATH, urlsplit(host.url).port):
        page.open(url=f"{host.url}lessons.html").says("#lesson-list", "Week 2")
        page.wait(lambda: len(kept()) == 1 and kept() != [old])


def test_one_lesson_in_a_frame_on_another_site(page, server, tmp_path):
    address = f"{server.url}lessons.html?embed&lesson=closest-point"
    frame = f'<link rel=icon href=data:,><iframe src="{address}" width=1200 height=700></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with hosted(tmp_path) as course:
        page.driver.get(course.url)
        page.driver.switch_to.frame(0)
        assert not page.settle().find("nav").is_displayed()
        assert "4.57" in page.press("Reveal").text(".answer")
        assert page.press("Reset").text(".answer") == ""
        assert page.run("return location.search") == "?embed"
        page.driver.switch_to.default_content()


def test_files_pass_between_it_and_a_server_and_tables_are_turned_away(page, table_file, downloads):
    with served(table_file) as other:
        rss = page.open(url=other.url).rss
        page.press("Share").press("Save scene").wait((downloads / "scene.hatspace").exists)
        large = (downloads / "scene.hatspace").rename(downloads / "large.hatspace")

        page.open().upload(table_file).says("#reading", "needs the installed app")
        assert page.press("Close", "dialog[open]").upload(large).press("Done").rss == pytest.approx(
            rss, rel=1e-12
        )
        page.drag("y", [-30, 20])
        moved = page.rss
        page.press("Share").press("Save scene").wait((downloads / "scene.hatspace").exists)
        page.press("Close", "dialog[open]").press("Diagnose").says("#findings", "twin")
        page.says("#model", "Save script needs the installed app")
        page.press("Save report").wait((downloads / "report.html").exists)
        assert "plotly.js v" in (downloads / "report.html").read_text(encoding="utf-8")

        page.open(url=other.url).upload(downloads / "scene.hatspace")
        assert page.rss == pytest.approx(moved, rel=1e-12)
        page.driver.get("about:blank")
