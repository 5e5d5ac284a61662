"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from hatspace.scenes.links import scene_from_link
from tests.browser.driver import ROOT, served

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


COMMANDS = [
    line
    for page in PAGES
    for block in blocks(page, "sh")
    for line in block.splitlines()
    if line.startswith("hatspace ")
]


@pytest.fixture(autouse=True)
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copy(ROOT / "docs" / "simulated-houses.csv", tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples(page):
    made = {}
    exec("\n".join(blocks(page, "python")), made)
    if "link" in made:
        assert scene_from_link(made["link"].partition("#scene=")[2]).data.name == "Exercise 3"
    else:
        assert made["report"].findings


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(command, cli):
    _, verb, *arguments = shlex.split(command, comments=True)
    if verb == "serve":
        with served(*arguments) as server:
            assert server.poll() is None
    else:
        assert cli(verb, *arguments)[0] == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings
            ]
