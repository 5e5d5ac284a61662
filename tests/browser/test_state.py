"""The screen never disagrees with the scene."""

import time

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.readback import assert_page_agrees

CUT_NUMBERS = """return [...document.querySelectorAll('#samples tbody :is(input, td)')]
    .filter((cell) => cell.scrollWidth > cell.clientWidth + 1).map((cell) => cell.outerHTML)"""


def shown_in(page, column, row):
    return page.cell(column, row).get_attribute("value")


def test_x_dropped_on_the_origin(page):
    page.open().drag("column-1", page.centre('[data-point="origin"]') - page.handle("column-1"))
    assert (page.scene["data"]["columns"]["x"], page.rss) == ([0, 0, 0], pytest.approx(8))
    assert "rank dropped" in page.text("#notice")
    assert_page_agrees(page)


def test_the_figures_agree_in_the_middle_of_a_drag_too(page):
    end = page.open().drag("column-1", [20, -50], release=False)
    page.wait(lambda: "0.93" not in page.text("#heat"))
    time.sleep(0.2)
    during = page.run("return document.querySelector('#heat .js-plotly-plot').calcdata[0][0].z")
    numbers = page.text("#heat")
    page.mouse("mouseReleased", end)
    assert_page_agrees(page.settle())
    assert during == page.run("return document.querySelector('#heat .js-plotly-plot').data[0].z")
    assert f"{during[0][0]:.2f}".rstrip("0") in numbers


def test_arrow_keys_snap_a_column_and_free_it_again(page):
    page.open().drag("column-1", page.handle("column-0") - page.handle("column-1") + [24, 0])
    assert not page.text("#notice")
    page.keys(Keys.ARROW_LEFT, Keys.ARROW_LEFT)
    assert page.scene["data"]["columns"]["x"] == [1, 1, 1]
    assert not page.keys(Keys.ARROW_UP).text("#notice")


def test_a_cell_follows_the_scene_whatever_is_typed(page):
    page.open().cell("y", 1).click()
    page.keys("0", Keys.ENTER).drag("sample-0", [0, -40])
    assert float(shown_in(page, "y", 1)) == page.scene["data"]["columns"]["y"][0] != 0
    page.cell("y", 3).click()
    assert page.keys("9", Keys.ESCAPE, Keys.TAB).scene["data"]["columns"]["y"][2] == 2
    page.cell("y", 3).click()
    page.keys("7", Keys.ENTER).keys("z", holding=Keys.CONTROL)
    assert (shown_in(page, "y", 3), page.scene["data"]["columns"]["y"][2]) == ("2", 2)
    assert_page_agrees(page)


def test_clearing_cells_and_double_clicks_lose_nothing_else(page):
    page.open().cell("x", 1).click()
    page.keys(Keys.DELETE, Keys.ENTER).keys(Keys.DELETE, Keys.ENTER).keys(Keys.ENTER)
    assert page.scene["data"]["columns"] == {"x": [None, None, 2], "y": [0, 4, 2]}
    assert shown_in(page, "x", 3) == "2"
    cross = page.press("Reset").find('[aria-label="Remove sample 1"]')
    ActionChains(page.driver).click(cross).pause(0.3).click().perform()
    assert page.settle().scene["data"]["rows"] == [2, 3]


def test_no_number_is_cut_and_a_new_row_comes_into_view(page):
    page.resize(1024, 768).open().act(type="open_example", value="line")
    page.act(type="set_cell", sample=0, column="x", value="-1.110223024625e-16")
    page.act(type="set_cell", sample=1, column="y", value="1700000012")
    assert (shown_in(page, "x", 1), shown_in(page, "y", 2)) == ("-1.11022e-16", "1700000012")
    assert page.run(CUT_NUMBERS) == []
    box, row = page.press("Add").find("#samples").rect, page.cell("y", 21).rect
    assert box["y"] < row["y"] < row["y"] + row["height"] <= box["y"] + box["height"]


def test_actions_in_quick_succession_all_count(page):
    page.open().run("for (let k = 0; k < 3; k++) hatspace.send({type: 'add_sample'})")
    for _ in range(4):
        page.run("arguments[0].click()", page.find("#sample-tools button:nth-child(2)"))
    assert len(page.settle().scene["data"]["rows"]) == 10


def test_page_down_on_explore_leaves_a_lesson_alone(page):
    page.open().press("Lessons").press("2").press("Explore").press("Present").drag("y", [20, 20])
    data = page.scene["data"]
    assert page.keys(Keys.PAGE_DOWN * 3).scene["data"] == data
    page.keys(Keys.PAGE_UP)
    assert not page.find("#heat").is_displayed()
    page.keys(Keys.ESCAPE).press("Working").says("#working", "hidden with the answer")
    assert "theta" not in page.find("#latex").get_attribute("value")


def test_a_failed_request_is_announced_and_made_again(page):
    page.open().act(type="open_example", value="near-collinear").press("Diagnose")
    page.driver.execute_cdp_cmd("Network.enable", {})
    page.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*_dash-update-component*"]})
    try:
        page.run("hatspace.send({type: 'toggle_feature', column: 'left foot'})")
        page.wait(page.find("#offline").is_displayed)
    finally:
        page.driver.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
    page.says("#findings", "Nothing to fix")
    assert not page.settle().find("#offline").is_displayed()
    assert all("BLOCKED" in error for error in page.errors())


def test_a_message_goes_with_the_next_action_and_a_preview_with_its_dialog(page, table_file):
    page.open().act(type="set_cell", sample=0, column="y", value="oops")
    assert page.find("#message-box").is_displayed()
    assert not page.press("Guess").find("#message-box").is_displayed()
    page.upload(table_file).keys(Keys.ESCAPE).press("Data:")
    assert page.text("#reading") == ""


def test_an_edit_is_marked_and_one_click_takes_it_back(page):
    before = page.open().act(type="open_example", value="near-collinear").rss
    page.press("Diagnose").press("See in 3D").drag("y", [20, 30])
    page.press("Diagnose").says("#findings", "were edited")
    assert "were edited" not in page.press("edited").text("#findings")
    assert page.press("Explore").rss == before


def test_the_players_follow_their_settings(page):
    def lengths(graph):
        return page.run(
            f"return document.querySelector('#{graph}-graph .js-plotly-plot').data"
            ".filter((t) => t.meta)"
            ".map((t) => [t.y.length, t.meta.y.length, t.y[5] === t.meta.y[5]])"
        )

    page.open().press("Solvers").says("#descent-now", "Step 71")
    page.find("#descent-rate").send_keys(Keys.HOME)
    page.says("#descent-now", "Step 200")
    page.find("#stream-play").click()
    page.find("#forgetting").send_keys(Keys.HOME)
    page.says("#stream-graph", "forgetting 0.6")
    page.wait(lambda: lengths("stream") == [[400, 400, True]] * 3)
    page.act(type="set_all_features", value=False).says("#descent-note", "takes two terms")
    assert not page.find("#descent-stage").is_displayed()
    assert not page.find("#descent-play").is_enabled()


def test_a_lost_webgl_context_is_replaced(page):
    canvas = "document.querySelector('#space-stage canvas')"
    page.open().run(
        f"{canvas}.getContext('webgl').getExtension('WEBGL_lose_context').loseContext()"
    )
    page.wait(f"{canvas}?.getContext('webgl').isContextLost() === false")
    page.settle().drag("y", [20, 20])
    assert_page_agrees(page)
    assert page.darkest_near(page.handle("y") + np.array([-14, 5])) < 80


def test_many_quick_changes_stay_within_safaris_limit_on_history(page):
    page.open().run("""window.writes = 0;
        const replace = history.replaceState.bind(history);
        history.replaceState = (...parts) => (writes++, replace(...parts));""")
    seconds = page.driver.execute_async_script("""const start = performance.now();
        (async () => {
            for (let k = 0; k < 150; k++) {
                dispatchEvent(new PopStateEvent('popstate', {state: {}}));
                await new Promise((resolve) => setTimeout(resolve, 5));
            }
            arguments[0]((performance.now() - start) / 1000);
        })()""")
    assert page.run("return writes") < 40 + 2 * seconds
    address = page.driver.current_url
    page.drag("y", [10, 10])
    page.wait(lambda: page.driver.current_url != address)
