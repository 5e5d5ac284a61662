"""Nothing overflows its box or lies on top of something else."""

import numpy as np
import pytest
from selenium.webdriver import Keys

FAULTS = """
const seen = (each) => each.getClientRects().length
    && getComputedStyle(each).visibility === 'visible' && getComputedStyle(each).opacity !== '0';
const all = (selector) => [...document.querySelectorAll(selector)].filter(seen);
const name = (each) => each.id || each.textContent.slice(0, 30) || each.className;
const faults = [];
for (const box of all('html, .strip > section, .scene, .scene > footer, .bar')) {
    if (box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2) {
        faults.push(`${name(box)} overflows`);
    }
}
// The boxes of text as it is set, which may run out of its element.
const inked = (each) => {
    if (each.matches('button, #heat, .formula, #notice p')) return [each.getBoundingClientRect()];
    const range = document.createRange();
    range.selectNodeContents(each);
    return [...range.getClientRects()];
};
const parts = all(`.bar :is(a, button), #scenes-page :is(header h2, header p, .row button, .prose p,
    .formula, #heat,
    #notice p, dt, dd, .law, .error, .why, .slider span, #pair button, .labels span)`)
    .map((each) => [each, inked(each)]);
const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.3 * Math.min(a.height, b.height);
parts.forEach(([one, boxes], at) => parts.slice(at + 1).forEach(([other, others]) => {
    if (!one.contains(other) && boxes.some((a) => others.some((b) => overlap(a, b)))) {
        faults.push(`${name(one)} overlaps ${name(other)}`);
    }
}));
for (const stage of all('#scenes-page .stage')) {
    if (stage.clientHeight < 0.3 * innerHeight) faults.push(`${name(stage)} is too low`);
}
return faults"""


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_every_lesson_state_fits_a_projector_in_both_themes(page, size):
    page.resize(*size).open("lessons").press("Present")
    # Colours aside, a theme is a matter of style sheets, so there is no need to redraw for it.
    in_theme = "document.documentElement.dataset.theme = arguments[0];" + FAULTS
    found, states = {}, 0
    while True:
        place = page.scene["lesson"]
        for theme in ("dark", "light"):
            if faults := page.run(in_theme, theme):
                found[f"{place and place['name']} {place and place['step']} {theme}"] = faults
        states += 1
        if not page.keys(Keys.PAGE_DOWN).scene["lesson"]:
            break
    assert states > 50
    assert found == {}


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080)])
def test_explore_fits(page, size):
    page.resize(*size).open()
    assert page.run(FAULTS) == []
    page.act(type="open_example", value="two-features").choose("Method", "Gradient")
    page.drag("y", [5, 5])
    assert page.run(FAULTS) == []
    assert page.press("Present").run(FAULTS) == []
    page.press("Present").act(type="open_example", value="study")
    for picture in ("Compare", "Why"):
        assert page.choose("What to show", picture).run(FAULTS) == []


def test_the_notice_never_covers_py(page):
    page.resize(1024, 768).open().press("Present")
    page.drag("column-1", page.handle("column-0") - page.handle("column-1"))
    fitted = "const s = hatspace.stages.space; return s.surface.toScreen(s.picture.fitted)[1]"
    heights = set()
    for pitch in (-80, -40, 40, 80):
        page.act(type="orbit", camera={"yaw": 50, "pitch": pitch, "zoom": 1.5})
        page.wait(lambda pitch=pitch: page.camera["pitch"] == pitch)
        notice = page.find("#notice p").rect
        down = page.run(fitted) + page.find("#space-stage").rect["y"]
        assert not notice["y"] - 10 < down < notice["y"] + notice["height"] + 10
        heights.add(notice["y"])
    assert len(heights) == 2


def test_phones(page):
    page.resize(844, 390).open()
    assert page.find("#space-stage").rect["height"] > 230
    page.resize(390, 844).press("Diagnose").says("#findings", "Nothing")
    tops = [page.find(card).rect["y"] for card in ("#model", "#findings", "#coefficients")]
    assert (np.diff(tops) > 0).all()
