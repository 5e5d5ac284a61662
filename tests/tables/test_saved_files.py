"""A file as people really save it gives the clean file's table, or names what is unclear."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import hatspace
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table

NAMES = ["größe", "price", "town"]
ROWS = [
    [1.5, 1200.25, "Zürich"],
    [2.25, 13400.5, "Málaga"],
    [-3.75, 980.0, "Zürich"],
    [4.5, 1234567.75, "Málaga"],
    [5.125, 15.5, "Zürich"],
    [6.5, 2100.0, "Málaga"],
]
CLEAN = dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))


def text(separator=",", spell=str, end="\n", names=NAMES, rows=ROWS):
    lines = [
        [cell if isinstance(cell, str) else spell(cell) for cell in row] for row in [names, *rows]
    ]
    return "".join(separator.join(line) + end for line in lines)


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


@pytest.fixture
def read(tmp_path):
    def run(content, encoding="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(encoding))
        return read_table(path, ReadOptions(**options))

    return run


def cells(table):
    return {
        name: column for name, column in table.head.cells().items() if name not in table.set_aside
    }


HEAD, BODY = text().split("\n", 1)
SAVED = {
    "semicolons and decimal commas": text(";", german),
    "tabs": text("\t"),
    "thousands": text(spell=lambda value: f'"{value:,}"'),
    "narrow spaces": text(";", lambda value: german(value).replace(".", "\u202f")),
    "currency": text("\t", lambda value: f"${value:,}"),
    "euro after": text(";", lambda value: f"{german(value)} €"),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "empty rows": "\n,,\n" + text(end="\n\n") + ",,\n",
    "trailing separators": text(end=",,\n"),
    "title": "Survey of towns, 2026\n\n" + text(),
    "padded title": "Survey,,\nExported today,,\n" + text(),
    "units": f"{HEAD}\nm,EUR,\n{BODY}",
    "totals": text() + f"{sum(CLEAN['größe'])},{sum(CLEAN['price'])},Total\n",
    "unlabelled totals": text() + f"{sum(CLEAN['größe'])},{sum(CLEAN['price'])},\n",
    "index": text(names=["", *NAMES], rows=[[str(at), *row] for at, row in enumerate(ROWS)]),
    "spaces": text(" , "),
    "Excel's separator line": "sep=;\n" + text(";", german),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_spellings_of_one_table(read, content):
    assert cells(read(content)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accented_names(read, encoding):
    assert cells(read(text(), encoding)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_chinese_names(read, encoding):
    assert list(read(text(names=["面积", "价格", "城市"]), encoding).columns) == [
        "面积",
        "价格",
        "城市",
    ]


def test_one_level_in_several_spellings(read):
    table = read("a,y\nNorth,1\nnorth,2\nNorth.,3\n NORTH ,4\nNorth,5\nAa,6\nAA,7\n")
    assert table.columns["a"].levels == ["AA", "Aa", "North"]


def test_a_last_row_that_is_not_the_sum_stays(read):
    assert read(text() + "7,8,Total\n").rows == 7


@pytest.mark.parametrize(
    "gap", ["", "NA", "n/a", "NaN", "null", "-", "?", "#DIV/0!", "#N/A", "#VALUE!"]
)
def test_missing_values(read, gap):
    assert cells(read(f"a,b\n1,2\n{gap},3\n4,5\n6,7\n"))["a"] == [1, None, 4, 6]


def test_per_cent_and_huge_integers(read):
    table = read(f"share,count\n12%,{2**70}\n7.5%,{2**71}\n")
    assert cells(table) == {"share": [0.12, 0.075], "count": [2.0**70, 2.0**71]}


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", '"%B %d, %Y"', "%Y/%m/%d 00:00"],
)
def test_dates_are_days(read, spelling):
    days = [20_000, 20_017, 20_400]
    dates = (datetime.date(1970, 1, 1) + datetime.timedelta(day) for day in days)
    assert (
        cells(read("when,y\n" + "".join(f"{date:{spelling}},1\n" for date in dates)))["when"]
        == days
    )


def test_a_stray_word_is_named_and_makes_no_factor(read):
    table = read(
        "a,b\n" + "".join(f"{'oops' if at == 200 else at / 4},{at}\n" for at in range(400))
    )
    assert not table.columns["a"].is_text
    assert "'a'" in table.notes[0]
    assert "'oops' in row 202" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "option", "answers"),
    [
        ("a\tb\n1,234\t1\n2,500\t2\n", "decimal", {"point": [1234, 2500], "comma": [1.234, 2.5]}),
        (
            "a,b\n01/02/1970,1\n03/01/1970,2\n",
            "dates",
            {"day-first": [31, 2], "month-first": [1, 59]},
        ),
        ("a,a,b\n1,2,3\n4,5,6\n", "repeats", {"first": [1, 4], "number": [1, 4]}),
    ],
)
def test_true_ambiguity_is_offered_as_a_choice(read, content, option, answers):
    with pytest.raises(hatspace.AmbiguousError, match=f"'a'.*--{option}") as refusal:
        read(content)
    assert refusal.value.choices.keys() == answers.keys()
    for choice, column in answers.items():
        assert cells(read(content, **{option: choice}))["a"] == column


def test_a_workbook_with_a_cover_sheet_a_title_and_error_cells(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Cover").write(0, 0, "Read me")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "Survey")
        for at, row in enumerate([NAMES, *ROWS]):
            sheet.write_row(2 + at, 1, row)
        other = book.add_worksheet("Other")
        other.write_row(0, 0, ["when", "y"])
        for at, value in enumerate([1 / 3, 1e-12, 1.234, 5]):
            other.write_datetime(
                1 + at, 0, datetime.date(1970, 1, 2 + at), book.add_format({"num_format": "d/m/yy"})
            )
            other.write(1 + at, 1, value)
        other.write_formula(4, 1, "=1/0", None, "#DIV/0!")
    assert cells(read_table(path)) == CLEAN
    assert cells(read_table(path, ReadOptions(sheet="Other"))) == {
        "when": [1, 2, 3, 4],
        "y": [1 / 3, 1e-12, 1.234, None],
    }
    with pytest.raises(hatspace.InputError, match="Cover, Data and Other"):
        read_table(path, ReadOptions(sheet="Nope"))


def test_parquet_as_a_file_and_as_a_folder(tmp_path):
    frame = pl.DataFrame(CLEAN)
    frame[:2].write_parquet(tmp_path / "a.parquet")
    frame[2:].write_parquet(tmp_path / "b.parquet")
    assert read_table(tmp_path / "a.parquet").rows == 2
    assert cells(read_table(tmp_path)) == CLEAN


@pytest.mark.parametrize(
    "convert",
    [dict, pd.DataFrame, pl.DataFrame, lambda data: {k: np.array(v) for k, v in data.items()}],
)
def test_frames(convert):
    assert cells(read_table(convert(CLEAN))) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,y\n", "no rows"),
        (b"a,y\n1,2\n3,4,5\n6,7\n", "Row 3"),
        (b'a,y\n1,2\n"3,4\n5,6\n', "quotation mark"),
        (b"PK\x03\x04broken", "damaged"),
        (b"PAR1broken", "Parquet"),
        (bytes(range(256)) * 20, "text"),
        (b"a,b\n1,2\n3,4\n", "no column 'y'"),
    ],
)
def test_a_bad_file_gets_one_plain_message(tmp_path, cli, content, cause):
    (tmp_path / "bad").write_bytes(content)
    code, output, errors = cli("diagnose", tmp_path / "bad", "--target", "y")
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
