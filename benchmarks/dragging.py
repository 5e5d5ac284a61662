"""Drags and start-up in headless Chromium, against the stock Dash baseline."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.command_line import write_table
from benchmarks.timing import race, report, simulated_table
from hatspace.models.model import Model
from hatspace.pages.explore.frames import answer_drag
from hatspace.scenes.examples import example_scene
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.reader import read_table
from tests.browser.driver import served, start_chromium
from tests.browser.page import Page

HERE = Path(__file__).parent
BASELINE = (sys.executable, HERE / "stock_dash.py")
MOVES, WARM_UP = 60, 20
DRAGS = {
    "y, three samples": ("three-points", "y"),
    "A sample, 2D": ("three-points", "sample-1"),
    "A column": ("two-columns", "column-1"),
    "The guess": ("three-points", "guess"),
    "A sample, 3D": ("two-features", "sample-5"),
}
TWO_SCENES = """document.querySelector('.gl-container canvas')
    && (window.hatspace ? hatspace.isDrawn() : document.querySelectorAll('.plot-container')[1])"""


def timed_moves(page, start, each=None):
    """Median seconds to updated and to painted, with one move at a time."""
    page.run((HERE / "probe.js").read_text())
    page.mouse("mousePressed", start)
    for move in range(MOVES):
        page.mouse("mouseMoved", start + np.array([-1.0, 0.6]) * (move + 1))
        time.sleep(0.06)
        page.wait(f"timings.length > {move}")
        if each:
            each()
    times = np.median(page.run("return timings")[WARM_UP:], axis=0) / 1000
    page.mouse("mouseReleased", start)
    return times


def against_the_baseline(page, folder, label, example, handle):
    page.open().act(type="open_example", value=example).act(
        type="set_guess", value=handle == "guess"
    )
    recording = {"scene": page.scene, "actions": [None], "figures": []}
    figures = "return JSON.stringify(shownFigures())"

    def record():
        recording["actions"].append(page.run("return lastAction"))
        recording["figures"].append(json.loads(page.run(figures)))

    ours = timed_moves(page, page.handle(handle), record)
    recording["figures"].insert(0, recording["figures"][0])
    (folder / "moves.json").write_text(json.dumps(recording))
    with served(folder / "moves.json", command=BASELINE) as baseline:
        page.driver.get(baseline.url)
        page.wait(TWO_SCENES)
        time.sleep(1)
        theirs = timed_moves(page, np.array([600, 700]))
    report(f"{label}: updated", ours[0], theirs[0], target=5)
    report(f"{label}: painted", ours[1], theirs[1], target=2)


def among_many(page, folder):
    times = []
    for rows in (1_000, 100_000):
        with served(write_table(folder / "many.csv", rows, 8), "--target", "y") as server:
            times.append(timed_moves(page.open(url=server.url), page.handle("sample-9"))[0])
            page.driver.get("about:blank")
    report("A sample among 100,000: updated", times[1], times[0], "among 1,000", 0.5)


def with_many_terms():
    """The server's time for a frame."""

    def dragging(scene, store, **action):
        study = Study(scene, store)
        return lambda: answer_drag(study, {"action": action})

    store = Store()
    wide = scene_of("wide", read_table(simulated_table(4_000, 299)), Model("y"), store, pinned=True)
    to = [0.1, 0.2, 0.6]
    runners = {
        "small": dragging(example_scene(), store, type="drag_y", to=to),
        "y": dragging(wide, store, type="drag_y", to=to),
        "a column": dragging(wide, store, type="drag_column", term=1, to=to),
        "a sample": dragging(wide, store, type="drag_sample", sample=1, to=to),
    }
    times = race(runners, 15)
    small = times.pop("small")
    for dragged, taken in times.items():
        report(f"A frame with 300 terms: {dragged}", taken, small, "on three samples", 0.5)


def start_up(page, folder):
    """From process start, with an empty browser cache."""
    line = {"type": "scatter3d", "x": [0, 1], "y": [0, 1], "z": [0, 1]}
    (folder / "bare.json").write_text(json.dumps({"figures": [[{"data": [line]}] * 2]}))

    def until_drawn(*arguments, **options):
        page.driver.get("about:blank")
        page.driver.execute_cdp_cmd("Network.clearBrowserCache", {})
        start = time.perf_counter()
        with served(*arguments, **options) as server:
            page.driver.get(server.url)
            page.wait(TWO_SCENES)
            page.driver.execute_async_script("requestAnimationFrame(arguments[0])")
            taken = time.perf_counter() - start
            page.driver.get("about:blank")
        return taken

    times = [(until_drawn(), until_drawn(folder / "bare.json", command=BASELINE)) for _ in range(5)]
    report("Start to the first scene", *np.median(times, axis=0), "bare Dash", 0.8)


if __name__ == "__main__":
    with served() as server, start_chromium() as driver, tempfile.TemporaryDirectory() as name:
        page = Page(driver, server.url).resize(1366, 768)
        for label, (example, handle) in DRAGS.items():
            against_the_baseline(page, Path(name), label, example, handle)
        among_many(page, Path(name))
        with_many_terms()
        start_up(page, Path(name))
