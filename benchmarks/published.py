"""A published site against the served app: its size, its start, and a drag's frames."""

import gzip
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.dragging import timed_moves
from benchmarks.timing import report, shown
from tests.browser.driver import ROOT, hosted, served, start_chromium
from tests.browser.page import Page

ROUNDS = 3
DRAGS = {
    "y, three samples": ("three-points", "y"),
    "A sample, 3D": ("two-features", "sample-5"),
}
# In the page, since asking over and over would take a core from what is being timed.
WATCH = """window.reached = new Promise((resolve) => {
    const timer = setInterval(() => {
        const handle = document.querySelector('[data-handle="y"]');
        if (!handle || !hatspace.isDrawn()) return;
        clearInterval(timer);
        const scene = performance.now();
        const note = ({ detail }) => detail.live && resolve([scene, performance.now()]);
        document.addEventListener("drawn", note);
        handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
    }, 25);
})"""


def visit(driver, url):
    """Seconds from asking for the page until its scene shows, and until a move of y is drawn."""
    driver.get("about:blank")
    driver.get(url)
    return np.array(driver.execute_async_script("reached.then(arguments[0])")) / 1000


def visits(url, is_published):
    """A first and a second, in a new browser."""
    with start_chromium() as driver:
        driver.set_script_timeout(180)
        page = Page(driver, url).resize(1366, 768)
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH})
        first = visit(driver, url)
        if is_published:
            page.wait("navigator.serviceWorker.controller", 60)
        time.sleep(1)
        return first, visit(driver, url)


def against_limit(label, figure, limit, is_met):
    verdict = "" if is_met else " **missed**"
    print(f"| {label} | {figure} | | | under {limit}{verdict} |", flush=True)


def size(folder):
    files = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    packed = sum(len(gzip.compress(content, 6)) for content in files) / 1e6
    figure = f"{packed:.1f} MB, of {sum(map(len, files)) / 1e6:.1f} MB"
    against_limit("All files, gzipped", figure, "20 MB", packed < 20)


def start(site, server):
    rounds = [(visits(site.url, True), visits(server.url, False)) for _ in range(ROUNDS)]
    (first, second), (served_first, _) = np.median(rounds, axis=0)
    report("The opening scene shows", first[0], served_first[0], "served", 0.5)
    against_limit("It can be dragged", shown(first[1]), "10 s", first[1] < 10)
    against_limit("The same, on a second visit", shown(second[1]), "5 s", second[1] < 5)


def frames(site, server):
    with start_chromium() as driver:
        page = Page(driver, site.url).resize(1366, 768)
        for label, (example, handle) in DRAGS.items():
            times = []
            for host in (site, server):
                page.open(url=host.url).act(type="open_example", value=example)
                times.append(timed_moves(page, page.handle(handle))[0])
            report(f"{label}: updated", *times, "served", 0.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "hat")
        publish = [sys.executable, ROOT / "app.py", "publish", folder]
        subprocess.run(publish, check=True, stdout=subprocess.DEVNULL)
        size(folder)
        with hosted(name, "hat/") as site, served() as server:
            start(site, server)
            frames(site, server)
