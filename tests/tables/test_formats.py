"""Formats beyond plain text, and files that are not what they are called."""

import datetime
import gzip
import zipfile
from pathlib import Path

import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from dask import dataframe as dd

import hatspace
from hatspace import progress
from hatspace.errors import NoRoomError
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table, read_upload, sheet_names
from tests.tables.files import whole

COLUMNS = {"x": [1.5, 2.5, 4.0], "y": [3.0, 1.0, 2.0]}


def test_gzip(saved):
    packed = gzip.compress(b"x;y\n1,5;3\n2,5;1\n4;2\n")
    assert read_table(saved(packed)).head.cells() == COLUMNS
    with pytest.raises(hatspace.InputError, match="cut off"):
        read_table(saved(packed[:-12]))


@pytest.mark.parametrize("writer", ["write_dta", "write_sav", "write_xport"])
def test_statistical_files(tmp_path, writer):
    frame = pd.DataFrame({**COLUMNS, "day": [datetime.date(1970, 1, 3)] * 3, "size": [2, 1, 2]})
    labels = {"size": {1: "small", 2: "large"}, "y": {1: "lowest"}}
    labelled = {} if writer == "write_xport" else {"variable_value_labels": labels}
    getattr(pyreadstat, writer)(frame, tmp_path / "table", **labelled)
    table = read_table(tmp_path / "table")
    assert {name: whole(table, name) for name in ("x", "y", "day")} == {**COLUMNS, "day": [2] * 3}
    assert table.columns["size"].levels == (["small", "large"] if labelled else [])


def test_sas7bdat(saved):
    """pyreadstat cannot write this format, so the file was made with ReadStat's own command."""
    packed = Path(__file__).with_name("made_up.sas7bdat.gz").read_bytes()
    cells = read_table(saved(gzip.decompress(packed))).head.cells()
    assert cells == {**COLUMNS, "day": [3655] * 3, "zip": ["007", "012", None]}
    with pytest.raises(hatspace.InputError, match="SAS data packed with gzip"):
        read_table(saved(packed))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"x": 1, "y": 2}, {"x": 3, "y": 4}]', "JSON"),
        ('{\n  "x": [1, 2]\n}', "JSON"),
        ('<html><body><table border="1"><tr><td>x</td></tr></table>', "HTML"),
        ('\ufeff<table class="a"><tr><td>1</td></tr></table>'.encode("utf-16-le"), "HTML"),
        ("\n<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        ('[\n{"x": 1, "y": 2}]', "JSON"),
        ('<?xml version="1.0"?><Workbook/>', "XML"),
        ("%PDF-1.7", "PDF"),
        ("<stata_dta><header>", "Stata file cannot be read"),
    ],
)
def test_another_format_is_named(saved, content, cause):
    with pytest.raises(hatspace.InputError, match=cause):
        read_table(saved(content, name="table.xls"))


def test_a_parquet_folder_takes_only_its_own_files_and_columns(tmp_path):
    folder = tmp_path / "run=7" / "table"
    frame = pd.DataFrame({**COLUMNS, "site": ["007", "007", "012"]}, index=[5, 3, 9])
    dd.from_pandas(frame, npartitions=1).to_parquet(folder, partition_on="site")
    (folder / "_temporary").mkdir()
    pl.DataFrame(COLUMNS).write_parquet(folder / "_temporary" / "part.parquet")
    (folder / "._part.parquet").write_bytes(b"\0\5\26\7")
    table = read_table(folder)
    assert [name for name in table.columns if name not in table.set_aside] == ["x", "y", "site"]
    assert whole(table, "site") == ["007", "007", "012"]


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_workbook_with_a_hidden_sheet_durations_and_numbers_as_text(tmp_path, from_1904):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"date_1904": from_1904}) as book:
        hidden, sheet = book.add_worksheet("Old"), book.add_worksheet("New")
        for at, row in enumerate([["a", "b"], [1, 2], [3, 4]]):
            hidden.write_row(at, 0, row)
        sheet.activate()
        hidden.hide()
        sheet.write_row(0, 0, ["lap", "shift", "number", "text"])
        for at, name in enumerate(["mm:ss", "[h]:mm"]):
            sheet.write_column(1, at, [0.025, 1.5], book.add_format({"num_format": name}))
        sheet.write_column(1, 2, [854.5, 1.253])
        sheet.write_column(1, 3, [854, "1.253"])
    table = read_table(tmp_path / "book.xlsx", ReadOptions(decimal="comma"))
    assert table.head.cells() == {
        "lap": [0.025, 1.5],
        "shift": [0.025, 1.5],
        "number": [854.5, 1.253],
        "text": [854, 1253],
    }
    assert (table.columns["lap"].unit, table.sheets) == ("duration", ("New", "Old"))
    assert sheet_names(tmp_path / "book.xlsx") == ["Old", "New"]


@pytest.mark.parametrize("far", [(1_000_000, 16_000), (60_000, 1_000)])
def test_a_far_cell_cannot_abort_the_caller(tmp_path, far):
    with xlsxwriter.Workbook(tmp_path / "plain.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(*far, 1)
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "book.xlsx", "w") as quoted,
    ):
        for part in plain.namelist():
            quoted.writestr(part, plain.read(part).replace(b'"', b"'"))
    with pytest.raises(hatspace.InputError, match="20,000,000 cells"):
        read_table(tmp_path / "book.xlsx")


def test_a_note_far_to_the_right_is_passed_over(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for at, (name, cells) in enumerate(COLUMNS.items()):
            sheet.write_column(0, at, [name, *cells])
        sheet.write(1, 1500, "check this")
    assert read_table(tmp_path / "book.xlsx").head.cells() == COLUMNS


def test_an_upload_stops_as_soon_as_it_outgrows_the_room(saved):
    shares = []
    path = saved("a,b\n" + "1,2\n" * 4_000_000)
    with progress.watched_by(lambda *state: shares.append(state)), pytest.raises(NoRoomError):
        read_upload(path, ReadOptions(), room=10_000)
    assert max(share for stage, share in shares if stage == "Reading") < 0.1
