"""A drag frame beside another checkout's, in turns: python -m benchmarks.against_release FOLDER"""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.dragging import DRAGS, timed_moves
from benchmarks.timing import report
from hatspace.scenes.actions import apply
from hatspace.scenes.examples import example_scene
from hatspace.scenes.links import link_of
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from tests.browser.driver import served, start_chromium
from tests.browser.page import Page

ROUNDS = 3


class AnyRelease(Page):
    """It goes by the public names alone."""

    def settle(self):
        self.find('[data-handle="y"]')
        time.sleep(1.5)
        return self


if __name__ == "__main__":
    other = (sys.executable, Path(sys.argv[1], "app.py"), "serve")
    with served() as ours, served(command=other) as theirs, start_chromium() as driver:
        page = AnyRelease(driver, ours.url).resize(1366, 768)
        for label, (example, handle) in DRAGS.items():
            guess = {"type": "set_guess", "value": handle == "guess"}
            link = link_of(apply(Study(example_scene(example), Store()), guess))
            times = [
                [
                    timed_moves(page.open(url=f"{each.url}#scene={link}"), page.handle(handle))[0]
                    for each in (ours, theirs)
                ]
                for _ in range(ROUNDS)
            ]
            report(label, *np.median(times, axis=0), target=0.8)
