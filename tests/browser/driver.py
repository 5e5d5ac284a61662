"""Headless Chromium and a real server process, for tests, benchmarks and the README's pictures."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--headless=new",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


def chrome_options(*flags):
    options = webdriver.ChromeOptions()
    browser = os.environ.get("DASH_TEST_CHROMEPATH") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    if browser:
        options.binary_location = browser
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*FLAGS, *flags, *["--no-sandbox"] * as_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return options


def start_chromium(*flags):
    driver = os.environ.get("SE_CHROMEDRIVER") or shutil.which("chromedriver")
    assert driver, "Browser tests need Chromium and chromedriver. See `python run.py test`."
    return webdriver.Chrome(chrome_options(*flags), webdriver.ChromeService(driver))


@contextmanager
def served(*arguments, port=0, command=(sys.executable, ROOT / "app.py", "serve"), **options):
    """Yields the process, with the address that it printed as `url`."""
    line = [*map(str, (*command, *arguments)), "--no-browser", "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            first = process.stdout.readline()
            assert "http" in first, "The server did not start."
            process.url = first.split()[-1]
            yield process
        finally:
            process.terminate()


@contextmanager
def hosted(folder, path="", port=0):
    """A static host with no settings. Yields its process, with the address of `path` as `url`."""
    line = [sys.executable, "-u", "-m", "http.server", str(port), "--bind", "127.0.0.1"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(line, cwd=folder, **options) as process:
        try:
            process.url = re.search(r"http://[^)]+", process.stdout.readline())[0] + path
            yield process
        finally:
            process.terminate()
