import re
import time
from importlib.resources import files
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import Keys

from tests.browser.driver import served


def test_a_lesson_by_clicker_and_its_link_on_another_server(page):
    page.open().drag("y", [10, 30])
    own = page.scene
    page.press("Lessons").press("2")
    assert (page.text(".answer"), page.text("#lesson-header .main")) == ("", "Reveal")
    page.drag("guess", [30, 0])
    assert "4.57" in page.keys(Keys.PAGE_DOWN).text(".answer")
    page.keys(Keys.PAGE_DOWN * 3)
    page.wait(lambda: page.camera["pitch"] == 90)
    scene, address = page.scene, page.driver.current_url
    assert page.press("All lessons").scene == own
    with served("--prefix", "/maths/hat") as other:
        page.open(url=address.replace(page.url, other.url))
        assert (page.scene, page.camera["pitch"]) == (scene, 90)
        assert "Shadows" in page.text("#lesson-card")
        page.press("Diagnose").says("#findings", "Nothing to fix")
        page.press("Explore").drag("y", [0, 20])
        assert urlsplit(page.driver.current_url).path == "/maths/hat/"
        page.driver.get("about:blank")


def test_presenting_hides_and_reveals_the_answer(page):
    small = page.resize(1280, 720).open().find("#readouts").value_of_css_property("font-size")
    page.press("Present").drag("y", [-20, 20])
    assert float(page.find("#readouts").value_of_css_property("font-size")[:-2]) > 1.2 * float(
        small[:-2]
    )
    assert page.keys(Keys.PAGE_UP).text('[data-readout="rss"]') == "?"
    assert "𝑃𝑦" not in page.text("#space-stage")
    assert "𝑃𝑦" in page.keys(Keys.PAGE_DOWN).text("#space-stage")
    assert page.keys("r").rss == pytest.approx(32 / 7)
    page.press("Present")


def test_a_reload_keeps_the_scene_and_a_bad_link_is_explained(page):
    page.open().drag("sample-0", [15, -30])
    scene, address = page.scene, page.driver.current_url
    page.driver.refresh()
    assert page.settle().scene == scene
    assert page.open(url=address[:-20]).says("#message-text", "link is damaged")
    assert page.rss == pytest.approx(32 / 7)


def test_typed_homework_its_working_its_link_and_its_slide(page, downloads):
    page.open().press("Data:").find("#pasted").send_keys("t, b\n0, 6\n1, 0\n2, 0")
    page.press("Read").press("Explore it")
    assert (page.rss, urlsplit(page.driver.current_url).fragment) == (pytest.approx(6), "")
    page.driver.refresh()
    page.settle().press("Working")
    assert r"\begin{bmatrix} 5 \\ -3 \end{bmatrix}" in page.find("#latex").get_attribute("value")
    page.press("Close", "dialog[open]").press("Share").press("Put my data in a link")
    page.find(".qr")
    assert page.find("#link").get_attribute("value") == page.driver.current_url

    page.press("Save picture").wait((downloads / "hatspace.png").exists)
    picture = np.array(Image.open(downloads / "hatspace.png").convert("L"))
    stage = page.find("#space-stage").rect
    for spot in (page.handle("y"), page.centre("#space-stage .symbol")):
        x, y = np.rint(2.5 * (spot - [stage["x"], stage["y"]])).astype(int)
        assert picture[y - 15 : y + 15, x - 15 : x + 15].min() < 100


def test_a_restart_mid_drag_is_announced_and_costs_nothing(page):
    with served() as first:
        page.open(url=first.url).drag("sample-0", [0, -40])
        moved = page.scene["data"]["columns"]["y"][0]
        middle = page.drag("sample-2", [0, -20], release=False)
        first.kill()
    page.wait(page.find("#offline").is_displayed)
    page.mouse("mouseReleased", middle - np.array([0, 20]))
    with served(port=urlsplit(first.url).port):
        page.wait(lambda: not page.find("#offline").is_displayed())
        assert page.settle().scene["data"]["columns"]["y"][0] == moved
        assert page.handle("sample-2") == pytest.approx(middle - np.array([0, 20]), abs=1)
        page.driver.get("about:blank")
    assert all(re.search("WebSocket connection|ERR_CONNECTION", error) for error in page.errors())


def test_reduced_motion_moves_the_camera_at_once(page):
    def prefer(value):
        features = [{"name": "prefers-reduced-motion", "value": value}]
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    prefer("reduce")
    note = "window.pitch = hatspace.stages.space.camera.pitch"
    page.open().run(f"document.addEventListener('drawn', () => {note})")
    assert page.press("Along e").run("return pitch") == 90
    prefer("")


def test_a_dropdown_works_by_keyboard(page):
    page.open().run("arguments[0].focus()", page.find("#fit-tools .dash-dropdown-focus-target"))
    assert page.driver.switch_to.active_element.text == "Auto (rank-safe)"
    for name in (Keys.ENTER, Keys.DOWN, Keys.ENTER):
        page.keys(name)
    assert page.scene["method"]["name"] == "qr"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_serious_axe_finding(page, theme):
    def audit():
        time.sleep(0.3)
        found = page.driver.execute_async_script(
            # That input only hands the focus on to its dropdown, which axe cannot tell.
            "axe.run({exclude: ['.dash-dropdown-focus-target']})"
            ".then((result) => arguments[0](result.violations))"
        )
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [
            (each["id"], [node["html"][:150] for node in each["nodes"]]) for each in serious
        ] == []

    page.open().run((files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8"))
    if page.find("html").get_attribute("data-theme") != theme:
        page.press("Light or dark").run("localStorage.clear()")
    page.press("Guess").choose("Method", "Ridge")
    audit()
    for dialog in ("Data:", "Share", "Working"):
        page.press(dialog).find("dialog[open]")
        audit()
        page.press("Close", "dialog[open]")
    page.act(type="open_example", value="houses")
    audit()
    page.press("Diagnose").press("Ridge").says("#comparison", "Before")
    audit()
    page.press("Solvers").says("#race", "Cholesky")
    audit()
    page.press("Lessons")
    audit()
    page.press("3")
    audit()
