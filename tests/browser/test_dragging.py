import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from tests import reference
from tests.browser.driver import served, start_chromium
from tests.browser.page import Page
from tests.browser.readback import Truth, assert_page_agrees


def assert_agrees(page):
    """The page's figure against numpy on the scene's own numbers."""
    truth = Truth(page.scene)
    X = truth.X / np.linalg.norm(truth.X, axis=0)
    assert page.rss == pytest.approx(np.sum((truth.y - X @ np.linalg.lstsq(X, truth.y)[0]) ** 2))
    assert all(map(page.holds, ("idempotent", "symmetric", "orthogonal")))


def drag_and_check(page, name, offset):
    camera, before = page.camera, page.rss
    end = page.drag(name, offset)
    assert page.handle(name) == pytest.approx(end, abs=1)
    assert page.rss != before
    assert page.camera == camera
    assert_agrees(page)


@pytest.mark.parametrize("example", ["three-points", "two-columns", "two-features"])
def test_each_handle_follows_the_pointer(page, example):
    page.open().act(type="open_example", value=example)
    assert_agrees(page)
    for name, offset in (("sample-1", [25, 40]), ("y", [-50, 35]), ("column-1", [10, -45])):
        drag_and_check(page, name, offset)
        assert_page_agrees(page)


@reference.needed
def test_longley_in_both_scenes(page):
    with served(reference.path("published", "longley.csv"), "--target", "employed") as own:
        page.open(url=own.url)
        assert page.rss == pytest.approx(836424.055505915)
        page.press("Present")
        assert page.run(
            "return [...document.querySelectorAll('#samples input')]"
            ".every((cell) => cell.scrollWidth <= cell.clientWidth)"
        )
        page.press("Present")
        drag_and_check(page, "sample-3", [12, -30])
        drag_and_check(page, "y", [-60, 50])
        assert "#" not in page.driver.current_url
        page.driver.get("about:blank")


def test_plotly_draws_under_the_handles_during_a_drag_and_after_an_orbit(page):
    """This is what guards the private names in plotly-internals.js."""
    page.open().drag(page.centre("#space-stage") + np.array([-250, -150]), [70, 25])
    assert page.camera["yaw"] != 16
    for overlay in page.driver.find_elements("css selector", ".handles, .labels, .lights"):
        page.run("arguments[0].style.opacity = 0", overlay)
    for name in ("y", "sample-0"):
        start, before = page.handle(name), page.rss
        assert page.darkest_near(start, 3) < 110
        # Back towards the origin, so that y's shaft cannot cross where its tip was.
        end = page.drag(name, [-50, 35], release=False)
        assert page.rss != before
        page.wait(lambda end=end: page.darkest_near(end) < 110)
        assert page.darkest_near(start, 3) > 110
        page.mouse("mouseReleased", end)
        page.settle()


def test_a_fast_drag_draws_throughout_and_ends_at_the_pointer(page):
    page.open().run("window.draws = 0; document.addEventListener('drawn', () => draws++)")
    end = page.drag("y", [-200, 90], steps=60)
    assert page.run("return draws") > 20
    assert page.handle("y") == pytest.approx(end, abs=1)
    assert_agrees(page)


def test_the_picture_at_rest_is_sharp_on_a_dense_screen(page):
    page.resize(1366, 768, density=3).open().drag("y", [10, 10])
    canvas = page.find("#space-stage canvas")
    page.wait(lambda: canvas.get_property("width") / canvas.rect["width"] > 2.99)


def test_keys_move_a_handle_and_a_lock_keeps_it_on_one_axis(page):
    start = page.open().handle("y")
    page.find('[data-handle="y"]').send_keys(Keys.ARROW_LEFT, Keys.ARROW_LEFT, Keys.ARROW_DOWN)
    assert page.settle().handle("y") - start == pytest.approx([-16, 8], abs=1)
    page.press("Reset").choose("Lock drags to an axis", "Move along sample 2").drag("y", [-30, 60])
    first, second, third = page.scene["data"]["columns"]["y"]
    assert (first, third) == (0, 2)
    assert second < 4


def test_a_column_moved_in_the_plane_leaves_the_fit(page):
    before = page.open().act(type="open_example", value="two-columns").rss
    end = page.choose("Lock drags to an axis", "Move in the plane").drag("column-1", [20, 25])
    assert page.handle("column-1") == pytest.approx(end, abs=1)
    assert page.rss == pytest.approx(before, rel=0.01)
    page.choose("Lock drags to an axis", "Move freely").drag("column-1", [-20, -25])
    assert page.rss != pytest.approx(before, rel=0.05)


def test_pointing_at_a_sample_lights_its_axis_component_and_row(page):
    page.open().hover(page.handle("sample-2"))
    page.wait("document.querySelector('tr.lit')?.dataset.sample === 'sample-2'")
    assert (
        page.run("return document.querySelectorAll('#space-stage .lights :not(.guide)').length")
        == 2
    )


def test_a_column_dropped_on_another_collapses_the_plane_and_undo_restores_it(page):
    before = page.open().rss
    page.drag("column-1", page.handle("column-0") - page.handle("column-1"))
    assert "rank dropped" in page.text("#notice")
    assert page.text("#readouts").count("not determined") == 2
    assert page.rss == pytest.approx(8)
    assert page.press("Undo").rss == before
    assert page.press("Redo").rss == pytest.approx(8)


def test_the_guess_moves_its_line_and_never_wins(page):
    page.open().press("Guess")
    line = "return hatspace.stages.data.picture.strokes.guess"
    before, end = page.run(line), page.drag("guess", [60, 25])
    assert page.handle("guess") == pytest.approx(end, abs=1)
    assert page.run(line) != before
    assert float(page.find('[data-readout="guess"]').get_attribute("data-value")) > page.rss


def test_typing_in_the_table(page):
    field = page.open().find('[aria-label="y of sample 1"]')
    field.click()
    ActionChains(page.driver).send_keys(
        "6", Keys.ENTER, "0", Keys.ENTER, "oops", Keys.TAB
    ).perform()
    page.says("#message-text", "not a usable number")
    assert page.settle().scene["data"]["columns"]["y"] == [6, 0, 2]
    assert page.find('[aria-label="y of sample 3"]').get_attribute("value") == "2"
    page.press("Add").press("Remove sample 2").press("Intercept")
    assert_agrees(page.settle())
    assert (page.scene["data"]["rows"], page.scene["model"]["intercept"]) == ([1, 3, 4], False)


def test_each_check_can_fail(page):
    assert not page.open().choose("Method", "Ridge").holds("idempotent")
    assert not page.choose("Method", "Weighted").holds("symmetric")
    assert page.choose("Method", "Textbook").holds("idempotent")
    slider = page.centre("#fit-options input")
    page.drag(slider, [-50, 0])
    assert not page.holds("idempotent")
    assert "squares the condition number" in page.text("#checks")
    assert page.choose("Method", "Auto").holds("idempotent")


def test_looking_along_the_residual_puts_y_over_py(page):
    page.open().drag("column-1", [0, -60])
    page.press("Along e")
    gap = """return ((stage) => {
        const [a, b] = stage.picture.rods.find((rod) => rod.style === 'bar')
            .ends.map((end) => stage.surface.toScreen(end));
        return Math.hypot(a[0] - b[0], a[1] - b[1]) })(hatspace.stages.space)"""
    page.wait(lambda: page.run(gap) < 0.5)


@pytest.mark.parametrize("size", [(390, 844), (820, 1180)])
def test_touch_drags_orbits_and_pinches(fresh_page, size):
    page = fresh_page.resize(*size, density=2, touch=True).open()
    assert page.run("return document.documentElement.scrollWidth") == size[0]
    for name in ("y", "sample-1"):
        start = page.handle(name)
        assert page.touch([start], [[-20, 25]]).handle(name) == pytest.approx(
            start + np.array([-20, 25]), abs=1.5
        )
    assert_agrees(page)
    corner = page.centre("#space-stage") - np.array([130, 110])
    assert page.touch([corner], [[50, 0]]).camera["yaw"] == pytest.approx(-4)
    pinched = page.touch([corner, corner + np.array([40, 0])], [[-10, 0], [10, 0]])
    assert pinched.camera["zoom"] == pytest.approx(1.5, abs=0.05)


def test_without_webgl_it_says_so_and_the_numbers_still_follow(server):
    with start_chromium("--disable-3d-apis") as driver:
        page = Page(driver, server.url).resize(1366, 768).open()
        assert page.find("#space-stage .webgl-note").is_displayed()
        drag_and_check(page, "sample-1", [20, 30])
