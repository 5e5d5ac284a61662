"""Remakes the README's animation, from real drags in Chromium, and the docs' pictures and table.

.venv/bin/python -m scripts.make_pictures
"""

import io
import time

import numpy as np
import polars as pl
from PIL import Image, ImageDraw

from hatspace.scenes.examples import example_scene
from tests.browser.driver import ROOT, served, start_chromium
from tests.browser.page import Page

DOCS = ROOT / "docs"
POINTER = np.array([[0, 0], [0, 19], [5, 15], [8, 22], [11, 21], [8, 14], [14, 14]])
LOOPS = {
    "sample-1": ([0, 150], [-45, 0]),
    "y": ([-150, 50], [0, 45]),
    "column-1": ([-60, -25], [25, -20]),
}
"""By handle: how far a drag goes out, and how far it swings aside before it comes back."""
FRAMES_A_LOOP = 22


def screenshot(page):
    return Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB")


def animation(page):
    frames = [screenshot(page)]
    for name, (out, aside) in LOOPS.items():
        start = page.handle(name)
        page.mouse("mousePressed", start)
        for turn in np.linspace(0, 2 * np.pi, FRAMES_A_LOOP)[1:]:
            point = start + np.array(out) * (1 - np.cos(turn)) / 2 + np.array(aside) * np.sin(turn)
            page.mouse("mouseMoved", point)
            frames.append(screenshot(page.settle()))
            ImageDraw.Draw(frames[-1]).polygon((point + POINTER).ravel().tolist(), "black", "white")
        page.mouse("mouseReleased", point)
        page.settle()
    colours = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    durations = [1500] + [90] * len(rest)
    first.save(DOCS / "drag.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    pl.DataFrame(example_scene("houses").data.columns).write_csv(DOCS / "simulated-houses.csv")
    with served() as server, start_chromium() as driver:
        page = Page(driver, server.url).resize(1280, 720).open()
        time.sleep(7)  # Until the handles have stopped pulsing.
        animation(page)
        page.act(type="open_example", value="houses").press("Diagnose").says("#flips", "sign")
        time.sleep(1)
        screenshot(page).save(DOCS / "diagnose.png", optimize=True)
        page.press("Lessons").press("Present").act(type="go_to_step", name="ellipse", step=3)
        page.press("Reveal")
        time.sleep(7)
        screenshot(page).save(DOCS / "lesson.png", optimize=True)
