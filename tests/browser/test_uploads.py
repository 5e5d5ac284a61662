"""Opening a file: its preview, its questions, and the user's last word."""

import numpy as np
import pytest
from selenium.webdriver import Keys

from tests.tables.files import as_csv


@pytest.fixture
def survey(tmp_path):
    """Too many rows to travel with the scene."""
    random, rows = np.random.default_rng(2), np.arange(300)
    columns = {
        "<i>seen</i>": np.datetime64("2024-01-31") + rows.astype("timedelta64[D]"),
        "region": rows % 4 + 1,
        "zone": np.array(["EU", "NA", "APAC"])[rows % 3],
        "age": np.where(rows == 1, -1, random.integers(18, 70, 300)),
        "lap": [f"1:{row % 60:02}:05" for row in rows],
        "y": random.normal(size=300).round(3),
    }
    (tmp_path / "survey.csv").write_text(as_csv(columns))
    return tmp_path / "survey.csv"


def switch(page, column, option):
    button = f'[data-column="{column}"][data-read-as="{option}"]'
    page.find(button).click()
    page.find(f'{button}[aria-pressed="true"]')
    return page.settle()


def test_a_question_a_preview_and_the_last_word(page, survey):
    page.open().upload(survey).says("#reading", "'NA' in row 3 of the file stands among codes")
    page.press("NA is a level").says("#reading", "300 rows and 6 columns")
    assert "<i>seen</i>DateFactorLeft out2024-01-312024-02-01" in page.text(".columns")
    assert "1:00:051:01:05" in page.text(".columns")

    page.settle().choose("Explain", "lap")
    assert switch(page, "region", "factors").scene["data"]["levels"] == {"region": list("1234")}
    assert "zone" in switch(page, "zone", "skip").scene["data"]["set_aside"]
    page.find("#read-missing").send_keys("-1; 7777", Keys.ENTER)
    page.says(".columns", "1 missing")
    assert page.settle().scene["model"]["target"] == "lap"
    page.press("Diagnose it").says("#coefficients", "region[4]")
    assert "zone[" not in page.text("#coefficients")


def test_the_encoding_and_the_row_of_names_can_be_given(page, tmp_path):
    def type_in(option, text):
        page.find(f"#read-{option}").send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    rows = "".join(f"{at},{at * at % 7}\n" for at in range(9))
    (tmp_path / "polish.csv").write_text(f"left,right\nłódź,żółć\n{rows}", encoding="cp1250")
    page.open().upload(tmp_path / "polish.csv").says("#reading", "9 rows")
    switch(page, "left", "factors")
    for encoding, words in [("polish", "There is no encoding"), ("utf-8", "not all utf-8")]:
        type_in("encoding", encoding)
        page.says("#reading", words)
    type_in("encoding", "cp1250")
    page.says("#reading", "9 rows")
    type_in("header", "2")
    page.says(".columns", "łódź")
    assert list(page.settle().scene["data"]["columns"]) == ["łódź", "żółć"]
    page.press("Forget my choices").says(".columns", "left")
    type_in("header", "two")
    page.says("#reading", "header must be a row number")


def test_a_column_of_very_many_labels_can_be_kept_and_absorbed(page, tmp_path):
    random = np.random.default_rng(0)
    firm = np.arange(3000) // 2
    x = random.normal(size=3000) + firm % 7
    columns = {"firm": [f"firm {at}" for at in firm], "x": x, "y": 2 * x + firm % 7}
    (tmp_path / "panel.csv").write_text(as_csv(columns))
    page.open().upload(tmp_path / "panel.csv").says("#reading", "like an identifier")
    switch(page, "firm", "factors").says("#reading", "a formula can end with | firm")
    page.press("Diagnose it").act(type="set_formula", value="y ~ x | firm")
    assert page.scene["model"]["absorbed"] == ["firm"]
    assert float(page.text("#coefficients tbody td + td")) == pytest.approx(2)
    page.act(type="set_formula", value="y ~ x + firm").says("#model", "more than 200 levels")


def test_a_table_opens_even_with_no_complete_row(page, tmp_path):
    rows = [[at * at % 7 if at % 3 != gap else "" for gap in range(3)] + [at] for at in range(30)]
    (tmp_path / "gappy.csv").write_text(
        as_csv(dict(zip("abcy", zip(*rows, strict=True), strict=True)))
    )
    page.open().upload(tmp_path / "gappy.csv").says("#reading", "30 rows")
    page.press("Diagnose it").says("#findings", "No row is complete")
    page.press("a", "#model .features").says("#coefficients", "intercept")


def test_an_ambiguous_file_asks_and_a_bad_one_keeps_the_data(page, tmp_path):
    (tmp_path / "unclear.csv").write_text("a\ty\n1,234\t1\n2,500\t2\n3,125\t7\n")
    (tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\nu,v\n")
    before = page.open().scene
    page.upload(tmp_path / "words.csv").says("#reading", "no column of numbers")
    assert page.press("Close", "dialog[open]").scene == before
    page.upload(tmp_path / "unclear.csv").says("#reading", "'1,234' in row 2 of the file")
    page.press("A decimal comma").says("#reading", "3 rows")
    assert page.settle().scene["data"]["columns"]["a"] == [1.234, 2.5, 3.125]


def test_an_upload_shows_progress_and_can_be_cancelled(page, table_file):
    before = page.open().scene
    page.driver.set_network_conditions(latency=0, download_throughput=-1, upload_throughput=20_000)
    try:
        page.press("Data:").find("input[type=file]").send_keys(str(table_file))
        page.wait("document.querySelector('dialog progress').value > 0")
        page.press("Cancel").says("#reading", "Cancelled")
    finally:
        page.driver.delete_network_conditions()
    assert page.scene == before
