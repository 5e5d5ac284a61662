"""Rows that are no samples, rows of the wrong length, and tables on their side."""

import re

import numpy as np
import pandas as pd
import pytest
from dask import dataframe as dd

import hatspace
from hatspace.tables import lines
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table
from tests.tables.files import answered, whole

VALUES = np.random.default_rng(5).uniform(10, 99, (12, 2)).round(2)
GROUPS = {"North": VALUES[:4], "South": VALUES[4:9], "West": VALUES[9:]}


def row(label, values):
    return f"{label},{values[0]:.2f},{values[1]:.2f}"


def grouped(above=None, below=None, summary=np.sum):
    rows = []
    for name, values in GROUPS.items():
        rows += [row(above.format(name), summary(values, 0))] if above else []
        rows += [row(name, each) for each in values]
        rows += [row(below.format(name), summary(values, 0))] if below else []
    return rows


TOTAL, MEAN = row("Total", VALUES.sum(0)), row("Average", VALUES.mean(0))
SUMMED = {
    "total first": [TOTAL, *grouped()],
    "anywhere": [*grouped()[:5], MEAN, *grouped()[5:8], TOTAL, *grouped()[8:]],
    "a block": [
        *grouped(),
        "",
        MEAN,
        row("Median", np.median(VALUES, 0)),
        row("Max", VALUES.max(0)),
    ],
    "subtotals": [*grouped(below="Subtotal"), row("Grand Total", VALUES.sum(0))],
    "named subtotals": [*grouped(below="{} Total"), TOTAL],
    "subtotals above": grouped(above="Total {}"),
    "each called Total": [*grouped(below="Total"), TOTAL],
    "group means": grouped(below="{} Average", summary=np.mean),
}


@pytest.mark.parametrize("rows", SUMMED.values(), ids=SUMMED)
def test_summary_rows_are_left_out(saved, rows):
    table = read_table(saved("\n".join(["area,x,y", *rows, ""])))
    assert whole(table, "x") == VALUES[:, 0].tolist()
    assert table.columns["area"].levels == list(GROUPS)
    assert "Left out as totals" in table.notes[0]


def test_a_level_called_average_or_total_stays(saved):
    labels = ["Good", "Average", "Total loss"] * 4
    table = read_table(saved("\n".join(["a,x,y", *map(row, labels, VALUES, strict=False), ""])))
    assert (table.rows, table.notes) == (12, ())


def test_a_total_that_does_not_add_up_is_asked_about(saved):
    path = saved("\n".join(["area,x,y", *grouped(), "Total,900,950", ""]))
    with pytest.raises(hatspace.AmbiguousError, match="'Total' in row 14") as asked:
        read_table(path)
    assert [answered(path, asked.value, answer).rows for answer in ("drop", "keep")] == [12, 13]


def test_a_last_average_that_is_not_the_mean_is_asked_about(saved):
    path = saved("\n".join(["area,x,y", *grouped(), "Average,31.5,77.2", ""]))
    with pytest.raises(hatspace.AmbiguousError, match="'Average' in row 14") as asked:
        read_table(path)
    assert answered(path, asked.value, "drop").rows == 12


@pytest.mark.parametrize("place", [0, 7, 12])
def test_sums_under_any_label_are_left_out_of_files_and_frames(saved, place):
    rows = grouped()
    rows.insert(place, row("World", VALUES.sum(0)))
    path = saved("\n\n".join(["area,x,y", *rows]))
    frame = pd.read_csv(path)
    for source, line in (
        (path, 2 * place + 3),
        (frame, place + 1),
        (dd.from_pandas(frame, npartitions=3), place + 1),
    ):
        table = read_table(source)
        assert whole(table, "x") == VALUES[:, 0].tolist()
        assert re.match(rf"Left out row {line}\b.*column totals", table.notes[0])


def test_rare_dummies_and_centred_columns_are_no_sums():
    twice = [0, 1, 0, 0, 1, 0, 0]
    centred = np.arange(7) - 3
    assert read_table({"a": twice, "b": twice}).rows == 7
    assert read_table({"a": centred / 10, "b": centred**3 / 10}).rows == 7


def test_unquoted_thousands_beside_an_empty_last_column(saved):
    with pytest.raises(hatspace.InputError, match="Row 3 of the file has 4 cells"):
        read_table(saved("a,b,note\n854,7,\n1,250,9,\n2,300,4,\n"))
    path = saved("a,b,note\n1,854,7,\n1,250,9,\n")
    with pytest.raises(hatspace.AmbiguousError) as asked:
        read_table(path)
    assert whole(answered(path, asked.value, "thousands"), "a") == [1854, 1250]


def test_rows_that_are_all_longer_than_the_header(saved):
    path = saved("a,b\n1,854,43\n2,250,34\n1,990,38\n")
    with pytest.raises(hatspace.AmbiguousError, match="row 2 of the file has 3 cells") as asked:
        read_table(path)
    readings = {"thousands": [1854, 2250, 1990], "first": [854, 250, 990], "last": [1, 2, 1]}
    for answer, values in readings.items():
        assert whole(answered(path, asked.value, answer), "a") == values


def test_rows_of_which_only_some_were_split_are_refused(saved):
    for rows in (8, 300):
        path = saved("a,b\n" + "1,250,3\n" * rows + "854,1\n")
        with pytest.raises(hatspace.InputError, match="Put quotation marks"):
            read_table(path, ReadOptions(extra="thousands"))


def test_commas_in_a_title_and_a_footnote(saved):
    table = read_table(saved("Prices, by town, 2024\n\na,b\n1,2\n3,4\n5,7\nSource: x, y, z"))
    assert table.head.cells() == {"a": [1, 3, 5], "b": [2, 4, 7]}


def test_row_names_as_r_writes_them_need_no_question(saved):
    assert whole(read_table(saved('"a" "b"\n"1" 5 6\n"2" 7 8\n')), "a") == [5, 7]


def test_a_series_in_each_row(saved):
    path = saved("Indicator,Code,2001,2002,2003,2004\nx,A.B,1,2,4,8\ny,C.D,3,5,9,17\n")
    with pytest.raises(hatspace.AmbiguousError, match="first column") as asked:
        read_table(path)
    assert whole(answered(path, asked.value, "rows"), "y") == [3, 5, 9, 17]
    assert whole(answered(path, asked.value, "columns"), "2004") == [8, 17]
    # Naming a row, or a column, as the target settles it.
    slopes = hatspace.diagnose(path, "y").to_dict()["coefficients"]
    assert slopes == pytest.approx({"intercept": 1, "x": 2})
    assert read_table(path, used=["2004"]).rows == 2


@pytest.mark.parametrize("used", [None, []])
def test_months_across_the_top_are_asked_about(saved, used):
    path = saved("Item,Jan,Feb,March,Apr\nx,1,2,4,8\ny,3,5,9,17\n")
    with pytest.raises(hatspace.AmbiguousError, match="series"):
        read_table(path, used=used)


def test_a_survey_export_keeps_its_names(saved):
    rows = ["Duration (s),Q1", "How long it took,How old are you?", '"{""Id"":1}","{""Id"":2}"']
    table = read_table(saved("\n".join([*rows, *(f"{at},{at + 20}" for at in range(8))])))
    assert table.head.cells() == {"Duration (s)": [*range(8)], "Q1": [*range(20, 28)]}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('5" pipe', '5" pipe'),
        ('"Big" one', '"Big" one'),
        (' "a, b" ', "a, b"),
        ('"say ""hi"""', 'say "hi"'),
        ('"two\nlines, ' + "long " * 300 + 'end"', "two lines, " + "long " * 300 + "end"),
    ],
)
def test_quotation_marks_in_any_batch(saved, small_batches, written, meant):
    plain = "plain,1\n" * 220
    table = read_table(saved(f"a,b\n{written},2\n{plain}{written},3\n{plain}"))
    assert whole(table, "a") == [meant, *["plain"] * 220] * 2


def test_a_cell_may_be_as_long_as_a_line(saved):
    assert read_table(saved(f'a,b\n"{"x" * 999_000}",1\ny,2\n')).rows == 2
    with pytest.raises(hatspace.InputError, match="1,000,000 characters"):
        read_table(saved(f"a,b\ny,2\n{'x' * 1_000_001},1\ny,2\n"))


def test_a_file_that_is_cut_off_says_so(saved):
    table = read_table(saved("a,b,c\n1,2,3\n4,5,6\n7,8"))
    assert (table.rows, "cut off partway through row 4" in table.notes[0]) == (2, True)
    for intact in ("a,b\n1,2\n\x1a", "a,b,c\n1,2,3\n4,5,6\n7,8,", "a,b,c\n1,2,3\n4,5\n6,7,8\n7,8"):
        assert read_table(saved(intact)).notes == ()
    with pytest.raises(hatspace.InputError, match="cut off in row 3"):
        read_table(saved('a,b\n1,"x"\n2,"y'))


def test_hostile_text_is_refused_without_quadratic_work(saved, monkeypatch):
    scans = []
    regular = lines._regular
    monkeypatch.setattr(lines, "_regular", lambda *given: scans.append(1) or regular(*given))
    with pytest.raises(hatspace.InputError, match="Row 3 of the file opens a quotation mark"):
        read_table(saved('a,b\n1,2\n"' + "1,2\n" * 1_100_000))
    assert len(scans) < 20
    with pytest.raises(hatspace.InputError, match="limit is 2,000"):
        read_table(saved("[1" + ",1" * 300_000 + "\n"))


def test_a_long_row_late_in_the_file_is_refused(saved, small_batches):
    with pytest.raises(hatspace.InputError, match="Row 303 of the file has 4 cells"):
        read_table(saved('a,b\n"1",2\n' + "1,2\n" * 300 + "1,2,,4\n"))


def test_encodings(saved):
    russian = "площадь;цена\n1;2\n3;4\n".encode("cp1251")
    assert list(read_table(saved(russian)).columns) == ["площадь", "цена"]
    assert whole(read_table(saved("a,b\n£12,1\n£3,2\n".encode("cp1252"))), "a") == [12, 3]
    polish = saved("długość,y\n1,2\n".encode("cp1250"))
    assert "długość" in read_table(polish, ReadOptions(encoding="cp1250")).columns
    for encoding, cause in (("utf-8", "not all utf-8"), ("zip", "no encoding")):
        with pytest.raises(hatspace.InputError, match=cause):
            read_table(polish, ReadOptions(encoding=encoding))
