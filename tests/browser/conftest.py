import os
import shutil

import numpy as np
import pytest

from tests.browser.driver import chrome_options, served, start_chromium
from tests.browser.page import Page


@pytest.fixture(scope="session")
def server():
    with served() as process:
        yield process


@pytest.fixture(scope="session")
def chromium():
    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(chromium, server):
    """Not yet opened. The test fails if the page logs an error."""
    page = Page(chromium, server.url).resize(1366, 768)
    page.errors()
    yield page
    errors = page.errors()
    chromium.get("about:blank")
    assert errors == []


@pytest.fixture
def fresh_page(server):
    """After a pinch, chromedriver delivers no touch to the next page in the same tab."""
    with start_chromium() as driver:
        yield Page(driver, server.url)


@pytest.fixture
def downloads(chromium, tmp_path):
    folder = {"behavior": "allow", "downloadPath": str(tmp_path)}
    chromium.execute_cdp_cmd("Browser.setDownloadBehavior", folder)
    return tmp_path


@pytest.fixture
def table_file(tmp_path):
    """Too many rows to travel with the scene, and two columns that nearly agree."""
    a, b, c, noise = np.random.default_rng(8).normal(size=(4, 1500))
    values = np.column_stack([a, a + b / 40, c, a + c + noise])
    np.savetxt(
        tmp_path / "own.csv",
        values,
        delimiter=",",
        header="面积,<b>twin</b>,c,y",
        comments="",
        encoding="utf-8",
    )
    return tmp_path / "own.csv"


@pytest.fixture
def dash_page(request, server, monkeypatch):
    """The page in the browser of `dash[testing]`."""
    monkeypatch.setenv(
        "SE_CHROMEDRIVER", os.environ.get("SE_CHROMEDRIVER") or shutil.which("chromedriver")
    )
    monkeypatch.setenv("DASH_TEST_CHROMEPATH", chrome_options().binary_location)
    browser = request.getfixturevalue("dash_br")
    browser.server_url = server.url
    return browser
