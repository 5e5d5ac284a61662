"""The main gestures in Firefox and WebKit. Each is skipped where it or its driver is missing."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from tests.browser.page import Page
from tests.browser.readback import assert_page_agrees


class PortablePage(Page):
    """With WebDriver's own pointer, since only Chromium has the DevTools protocol."""

    def mouse(self, kind, point, **_):
        chain = ActionChains(self.driver, duration=0)
        pointer = chain.w3c_actions.pointer_action
        pointer.move_to_location(*np.rint(point))
        if kind == "mousePressed":
            pointer.pointer_down()
        if kind == "mouseReleased":
            pointer.pointer_up()
        chain.perform()

    def errors(self):
        return self.run("return window.thrown ?? []")


def needed(*programs):
    found = next(filter(None, map(shutil.which, programs)), None)
    return found or pytest.skip(f"{programs[0]} is not installed.")


@pytest.fixture(scope="module")
def screen():
    """Neither browser has WebGL without a display."""
    command = [
        needed("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x1000x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield {**os.environ, "DISPLAY": f":{process.stdout.readline().strip()}"}
        process.terminate()


def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = needed("firefox-esr", "firefox")
    options.set_preference("webgl.force-enabled", True)
    service = webdriver.FirefoxService(needed("geckodriver"), env=environment)
    return webdriver.Firefox(options, service)


def webkit(environment):
    service = webdriver.WebKitGTKService(needed("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.mark.parametrize("start", [firefox, webkit])
def test_the_main_gestures(start, screen, server):
    with start(screen) as driver:
        driver.set_window_size(1366, 900)
        page = PortablePage(driver, server.url).open()
        page.run("window.thrown = []; addEventListener('error', (e) => thrown.push(e.message))")
        for name, offset in (("y", [-40, 30]), ("sample-1", [20, 40]), ("column-1", [10, -40])):
            end = page.drag(name, offset)
            assert page.handle(name) == pytest.approx(end, abs=2)
            assert_page_agrees(page)
        assert "#scene=" in driver.current_url
        page.run("document.querySelector('#space-stage .handles').style.opacity = 0")
        assert page.darkest_near(page.handle("y"), 8) < 80

        page.drag(page.centre("#space-stage") - [250, 120], [50, 0])
        assert page.camera["yaw"] == pytest.approx(-4, abs=1)
        page.drag("column-1", page.centre("[data-point]") - page.handle("column-1"))
        assert "rank dropped" in page.text("#notice")
        page.press("Undo").cell("y", 1).send_keys(Keys.END, "5", Keys.ENTER)
        assert_page_agrees(page.settle())
        page.press("Lessons").press("2").press("Reveal").says(".answer", "4.57")
        page.press("Diagnose").says("#findings", "Nothing to fix")
        assert page.errors() == []
