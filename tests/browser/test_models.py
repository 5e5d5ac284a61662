"""Typing a formula and a hypothesis on the Diagnose page."""

import statsmodels.formula.api as smf
from selenium.webdriver import Keys

from tests.models.tables import survey


def type_in(page, card, text):
    field = page.find(f"#{card} textarea")
    field.click()
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys(text, Keys.ENTER)
    page.settle()


def formula(page):
    return page.find("#model textarea").get_attribute("value")


def test_a_formula_is_typed_mended_and_tested(page, tmp_path):
    frame = survey()
    frame.to_csv(file := tmp_path / "survey.csv", index=False)
    page.open("diagnose").upload(file)
    page.press("Diagnose", "dialog[open]")
    type_in(page, "model", "y ~ a * g + poss")
    assert "Did you mean pos?" in page.text("#model")
    assert formula(page) == "y ~ a * g + poss"
    type_in(page, "model", "y ~ a * g + pos")
    page.press("pos", "#model")
    assert formula(page) == "y ~ a + g + a:g"
    exec(page.find("#code-statsmodels").get_attribute("value"), scope := {"data": frame})
    assert list(scope["fit"].params.index)[-1] == "a:C(g)[T.west]"
    assert "pos" not in page.find("#code-R").get_attribute("value")

    type_in(page, "hypotheses", "a:g")
    small, full = (smf.ols(text, frame).fit() for text in ("y ~ a + g", "y ~ a * g"))
    f = full.compare_f_test(small)[0]
    assert f"F(2, 154) = {f:.3g}" in page.text("#hypotheses")
    page.press("See in 3D", "#hypotheses")
    assert abs(float(page.find("[data-readout=f]").get_attribute("data-value")) - f) < 1e-9
