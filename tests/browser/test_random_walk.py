"""Whatever the user does, in whatever order, all on screen agrees with numpy on the scene."""

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.browser.readback import assert_page_agrees


def moves(page, random):
    def any_row():
        return random.choice(page.scene["data"]["rows"])

    def drag(name):
        page.drag(name, random.integers(15, 50, 2) * random.choice([-1, 1], 2))

    def type_in():
        page.cell(random.choice(list(page.scene["data"]["columns"])), any_row()).click()
        page.keys("a", holding=Keys.CONTROL).keys(str(random.integers(-30, 30) / 4), Keys.ENTER)

    def nudge():
        page.find('[data-handle="y"]').send_keys(Keys.ARROW_LEFT, Keys.ARROW_DOWN)
        page.settle()

    def remove():
        if len(page.scene["data"]["rows"]) > 3:
            page.press(f"Remove sample {any_row()}")

    def visit():
        page.press(random.choice(["Diagnose", "Solvers", "Lessons"])).press("Explore")

    def take_a_lesson():
        before = page.scene
        page.press("Lessons").keys(Keys.PAGE_DOWN).reload().press("All lessons").press("Explore")
        assert page.scene == before

    def undo_and_redo():
        before = page.press("Add").scene
        assert page.keys("z", holding=Keys.CONTROL).scene != before
        assert_page_agrees(page)
        assert page.press("Redo").scene == before

    def reload():
        before = page.scene
        assert page.reload().scene == before

    return [
        lambda: drag("y"),
        lambda: drag("column-1"),
        lambda: drag("sample-1"),
        lambda: page.drag("column-1", page.centre("[data-point]") - page.handle("column-1")),
        lambda: page.keys("z", holding=Keys.CONTROL),
        lambda: page.press("Reset"),
        type_in,
        nudge,
        remove,
        visit,
        take_a_lesson,
        undo_and_redo,
        reload,
    ]


@pytest.mark.parametrize(("example", "seed"), [("three-points", 1), ("two-features", 2)])
def test_a_random_walk(page, example, seed):
    random = np.random.default_rng(seed)
    page.open().act(type="open_example", value=example)
    choices = moves(page, random)
    for choice in [*random.permutation(len(choices)), *random.integers(len(choices), size=6)]:
        choices[choice]()
        assert_page_agrees(page)
