"""A lesson is written in the page, and taken by a student in a second browser."""

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.browser.readback import points


def fill(page, label, text):
    script = """return [...document.querySelectorAll('#editor-dialog label')]
        .find((each) => each.textContent.startsWith(arguments[0]))
        .querySelector('input, textarea')"""
    field = page.run(script, label)
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys(text)
    return page.settle()


def test_a_lesson_from_the_editor_to_a_student(page, fresh_page, downloads):
    page.open().press("Lessons").press("Write a lesson").press("Add the current")
    fill(page, "Lesson title", "Week 3")
    fill(page, "Text", r"The slope $\theta_1$ is @thetaB@, <b>really</b>.")
    page.says("#draft-preview", "is 0.857, <b>really</b>.")
    page.press("Add the current").choose("What to check", "Check R²")
    fill(page, "Drag it to", "0")
    fill(page, "Question", "Make it zero.")
    page.press("Set up a scene").press("Add").press("Draft").press("Add the current")
    fill(page, "Question", "What are the coefficients?")
    page.choose("What to check", "Check the coefficients").press("Own numbers")
    page.choose("Panel", "Beside it: the samples").press("Up", "dialog[open]")
    page.press("Save lesson file").wait((downloads / "week-3.toml").exists)
    page.press("Discard").upload(downloads / "week-3.toml").press("Done")
    assert "Week 3, 1 of 3" in page.text("#lesson-header")
    page.press("Edit").says("#draft-steps", "2. Step 3")
    page.press("Close", "dialog[open]").press("Share").press("Put my data in a link")

    student = fresh_page.resize(1024, 768).open(url=page.find("#link").get_attribute("value"))
    student.press("Next")
    x, y = student.scene["data"]["columns"].values()
    slope, intercept = np.polyfit(x, y, 1).round().astype(int)
    student.find("#attempt").send_keys("100, 100", Keys.ENTER)
    student.says("#step", "Not yet")
    student.settle().find("#attempt").send_keys(Keys.CONTROL, "a")
    student.keys(f"{intercept}, {2 * slope}/2").press("Check").says("#step", "Right")
    student.press("Working").says("#working", "plain least squares")
    student.press("Close", "dialog[open]").press("Next").says("#step", "It is 0.429 now")
    level = (
        student.handle("sample-0")[1]
        + 0.2 * (student.handle("sample-0") - student.handle("sample-1"))[1]
    )
    student.drag("sample-2", [0, level - student.handle("sample-2")[1]])
    student.says("#step", "Reached")


def test_the_pictures_of_inference_follow_real_gestures(page):
    def shown(name):
        return float(page.find(f'[data-readout="{name}"]').get_attribute("data-value"))

    page.open().act(type="open_example", value="plots").choose("What to show", "Compare")
    before = shown("f")
    end = page.drag("y", [-60, 10], release=False)
    assert shown("f") < before
    page.mouse("mouseReleased", end)
    assert page.settle().handle("y") == pytest.approx(end, abs=1)
    page.hover(page.centre('[data-lights="side-tested"]'))
    page.find("#space-stage .lights .ink-fit")

    def ellipse():
        script = """const {x, y} = hatspace.stages.data.surface.graph._fullData
            .find((trace) => trace.uid === 'region');
            return {x, y, z: null}"""
        drawn = points(page.run(script))
        return np.corrcoef(drawn.T)[0, 1]

    page.act(type="open_example", value="study").choose("What to show", "Why overlap")
    assert ellipse() == pytest.approx(-np.cos(np.radians(angle(page))), abs=0.01)
    slider = page.find("#fit-options input").rect
    page.drag([slider["x"] + slider["width"] - 8, slider["y"] + 8], [-0.54 * slider["width"], 0])
    assert ellipse() == pytest.approx(-np.cos(np.radians(angle(page))), abs=0.01)
    assert "neither t" in page.text("#notice")
    page.press("Shake").says("#notice", "of 100 refits")


def angle(page):
    first, second, _ = page.scene["data"]["columns"].values()
    return np.degrees(np.arccos(np.corrcoef(first, second)[0, 1]))


def test_dragging_y_above_the_mean_closes_the_anova_triangle(page):
    page.resize(1024, 768).open("lessons").act(type="go_to_step", name="t-and-f", step=3)
    across = page.centre('[data-point="origin"]')[0] - page.handle("y")[0]
    page.drag("y", [across, 0])
    page.says("#step", "✓ Reached")


def test_one_setting_changes_the_notation_on_every_page(page):
    page.open().press("A statistician")
    for name, part in (
        ("Explore", "#scenes-page"),
        ("Diagnose", "#diagnose-page"),
        ("Solvers", "#solvers-page"),
    ):
        said = page.press(name).text(part)
        assert "H" in said
        assert not any(old in said for old in ("θ", "𝜃", "𝑃", "Py ", "Py’", " P ", " P,")), name
