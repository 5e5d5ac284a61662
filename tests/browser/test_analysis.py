import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from selenium.webdriver import Keys

from tests.browser.page import Page


def test_from_an_upload_to_a_remedy_and_the_exports(page, table_file, downloads):
    page.open().upload(table_file).says("#reading", "1,500 rows and 4 columns")
    page.press("Diagnose it").says("#findings", "Heavy overlap in 面积 and <b>twin</b>")
    page.says("#correlations-graph", "<b>twin</b>")
    page.says("#flips", "sign flips")
    page.press("See in 3D")
    assert "<b>twin</b>" in page.text("#space-stage")
    assert "1,500 are fitted" in page.text("#data-caption")
    page.says("#checks", "on all rows")
    assert "#" not in page.driver.current_url

    page.press("Diagnose").press("Combine").says("#comparison", "mean(面积")
    page.says("#findings", "Nothing to fix")
    page.press("Save report").wait((downloads / "report.html").exists)
    page.press("Save script").wait((downloads / "model.zip").exists)
    assert zipfile.ZipFile(downloads / "model.zip").namelist() == ["model.py", "data.parquet"]
    page.press("Take back: Combined").says("#findings", "Heavy overlap")

    rss = page.rss
    page.press("Share").press("Save scene").wait((downloads / "scene.hatspace").exists)
    assert page.open().upload(downloads / "scene.hatspace").rss == pytest.approx(rss)

    page.driver.get((downloads / "report.html").as_uri())
    page.wait("document.querySelectorAll('.js-plotly-plot').length === 3")
    assert "Before and after" in page.text("main")


def test_prune_lists_its_steps_and_then_drops(page, table_file):
    page.open().upload(table_file).press("Diagnose it").press("Prune…")
    page.choose("Keep a feature", "<b>twin</b>").says("#remedies", "Keeping <b>twin</b>")
    page.says("#remedies .listing", "面积").press("Drop 1 feature")
    page.says("#comparison", "Cross-validated error").says("#remedies", "Nothing to drop")


def test_a_finding_opens_its_region_and_its_test(page, table_file):
    table = pd.read_csv(table_file).set_axis(["a", "twin", "c", "y"], axis=1)
    expected = smf.ols("y ~ a + twin + c", table).fit().f_test("a = 0, twin = 0").fvalue
    page.open().upload(table_file).press("Diagnose it").press("Why it hurts")
    page.says("#data-title", "The coefficients")
    page.says("#readouts", f"F = {expected:.0f}")
    page.press("Diagnose").press("Draw the test").says("#readouts", f"F = {expected:.4g}")
    assert page.holds("nested")
    assert page.press("Diagnose").press("See in 3D").scene["view"]["inference"] == "none"
    page.press("Diagnose").press("Ridge").says("#comparison", "λ")
    assert "Why it hurts" not in page.text("#findings")


def test_clicks_on_the_map_and_on_the_ridge_curve(page):
    page.open().act(type="open_example", value="near-collinear").press("Diagnose").press("Ridge")
    click(page, "#path-error-graph .point:nth-of-type(15)")
    page.wait(lambda: page.scene["method"]["penalty"])
    page.says("#comparison", "λ = 1.1")
    click(page, "#correlations-graph .nsewdrag", [25, -25])
    page.wait("document.body.dataset.page === 'explore'")
    assert sorted(page.settle().scene["view"]["pair"]) == ["left foot", "right foot"]


def click(page, selector, offset=(0, 0)):
    """Plotly takes a click only on what it shows as hovered."""

    def hovered():
        page.run("arguments[0].scrollIntoView({block: 'center'})", page.find(selector))
        page.hover(page.centre(selector) + np.array(offset))
        return page.text(f"{selector.split()[0]} .hovertext")

    page.wait(hovered)
    for kind in ("mousePressed", "mouseReleased"):
        page.mouse(kind, page.centre(selector) + np.array(offset))


def test_the_solvers_page(dash_page):
    page = Page(dash_page.driver, dash_page.server_url).resize(1366, 768).settle().press("Solvers")
    dash_page.wait_for_contains_text('[data-method="auto"]', "16.0")
    page.says("#descent-note", "converges in 71 steps")
    page.says("#descent-now", "Step 71")
    page.press("Play").wait(lambda: "Step 71" not in page.text("#descent-now"))
    page.find("#descent-rate").send_keys(Keys.END)
    page.says("#descent-note", "diverges")
    page.find("#forgetting").send_keys(Keys.END)
    page.says("#stream-note", "all its samples")
    page.press("Play the stream").wait(
        "document.querySelector('#stream-graph .js-plotly-plot').data[2].y.length < 400"
    )
    page.choose("What raises the condition number", "Income").says("#sweep-note", "click rates")
    page.find("#advice-rows").send_keys("1e6")
    page.says("#advice", "1,000,000 × 2, auto picks Cholesky")
    assert not dash_page.get_logs()


def test_a_hundred_moves_between_pages_lose_nothing_and_call_no_other_host(page):
    count = """window.contexts = new Set();
        const made = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            if (kind.includes('webgl')) contexts.add(this);
            return made.call(this, kind, ...rest) }"""
    page.open().act(type="open_example", value="two-features").drag("y", [20, 20])
    scene, place = page.scene, page.handle("y")
    page.run(count)
    page.press("Solvers")
    for name in ["diagnose", "solvers", "lessons", "explore"] * 25:
        page.find(f"#{name}-link").click()
    assert page.settle().scene == scene
    assert page.handle("y") == pytest.approx(place)
    assert page.run("return contexts.size") == 1  # The Solvers page's own.
    fetched = page.run("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert fetched
    assert all(name.startswith(page.url) for name in fetched)
