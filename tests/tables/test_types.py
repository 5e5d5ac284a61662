"""A column is read as it was meant, or the reader asks."""

import datetime
from decimal import Decimal

import dask
import numpy as np
import pandas as pd
import polars as pl
import pytest
from dask import dataframe as dd

import hatspace
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table
from tests import reference
from tests.tables.files import answered, beside_counts, whole


def days(*dates):
    return [(datetime.date.fromisoformat(date) - datetime.date(1970, 1, 1)).days for date in dates]


def seconds(*counts):
    return [count / 86_400 for count in counts]


AMOUNTS = {
    "accounting": ([" $ -   ", " $ 1,411.51 ", "$ (2.50)", "- €"], [0, 1411.51, -2.5, 0]),
    "accounting with no currency": ([" -   ", " 1,411.51 ", "-"], [0, 1411.51, None]),
    "a bare number among millions": (["1.2 M", "3 M", "4 M", "900000"], [1.2, 3, 4, None]),
    "a digit among three decimals": (["3.125", "4", "2.875"], [3.125, 4, 2.875]),
    "a bare zero among per cent": (["0", "50%", "25%"], [0, 0.5, 0.25]),
    "flags": (["1.5 p", "2.5", "3.5e", "4.5*", "5.5 (b)", ": c"], [1.5, 2.5, 3.5, 4.5, 5.5, None]),
    "a flag on every value": (["1.5 p", "2.5 e", "3.5 (est)"], [1.5, 2.5, 3.5]),
    "plural units": (["1 day", "2 days"], [1, 2]),
    "scaled money": (["$1.2 M", "$900 K", "$3 M", "$4 M"], [1.2, None, 3, 4]),
    "fractions": (["1/2", "1 3/4", "2", "2½", "-1/8"], [0.5, 1.75, 2, 2.5, -0.125]),
    "stray words": (["1", "2", "tbc", "1", "2", "tbc", "3"], [1, 2, None, 1, 2, None, 3]),
    "unlisted words": (
        ["1.5", "lost", "2.5", "7", "wet", "4", "9"],
        [1.5, None, 2.5, 7, None, 4, 9],
    ),
    "another unit": (["1 kg", "2 kg", "3 lb", "4 kg"], [1, 2, None, 4]),
    "both decimal marks": (["1,5", "2.25", "1.234,5"], [1.5, 2.25, 1234.5]),
    "three decimals": (["1.250", "12.375", "3.000"], [1.25, 12.375, 3]),
    "padded with a sign": (["03", "-05", "12"], [3, -5, 12]),
    "clock": (["0:59:59", "25:00:00", "1:02:03.5"], seconds(3599, 90_000, 3723.5)),
    "stopwatch": (["59:10", "1:02:03", "12:30"], seconds(3550, 3723, 750)),
    "laps": (["1:23.45", "0:59.10"], seconds(83.45, 59.1)),
    "times of day": (["9:30 AM", "12:15 am", "1:00 pm"], seconds(34_200, 900, 46_800)),
    "pandas": (["1 days 02:00:00", "-1 days +23:00:00"], seconds(93_600, -3600)),
    "worded": (["1h 30m", "45m", "2 hours", "PT1H2S"], seconds(5400, 2700, 7200, 3602)),
    "months": (["Jan-21", "Feb-21", "Dec-99"], days("2021-01-01", "2021-02-01", "1999-12-01")),
    "months in full": (["March 2021", "04/2021"], days("2021-03-01", "2021-04-01")),
    "birthdays": (
        ["25/03/58", "14/07/99", "30/01/03"],
        days("1958-03-25", "1999-07-14", "2003-01-30"),
    ),
    "mixed styles": (
        ["2021-01-31", "20210201", "02Feb2021"],
        days("2021-01-31", "2021-02-01", "2021-02-02"),
    ),
    "dotted, then slashed": (
        ["13.01.1970", "02.01.1970", "01/14/1970", "01/03/1970"],
        [12, 1, 13, 2],
    ),
    "dotted, month first": (["12.25.2020", "01.02.2021"], days("2020-12-25", "2021-01-02")),
}
LABELS = {
    "leading zeros": ["01067", "10115"],
    "answer lists": ["1", "1,2", "2,3"],
    "long answer lists": ["1", "1,2,3", "2,3"],
    "codes with letters": ["101", "102", "A17"],
    "grades": ["K", "1", "2"],
    "days of the year": ["12/25", "1/2", "11/30"],
    "pressures": ["120/80", "130/85"],
    "seasons": ["2019/20", "2020/21"],
    "month names": ["Jan", "Feb"],
    "sizes": ["10m", "20m"],
    "none": ["None", "Brick"],
    "genotypes": ["AA", "Aa", "aa"],
}


@pytest.mark.parametrize(("cells", "values"), AMOUNTS.values(), ids=AMOUNTS)
def test_amounts_as_people_write_them(saved, cells, values):
    assert whole(read_table(saved(beside_counts(cells))), "a") == values


@pytest.mark.parametrize("levels", LABELS.values(), ids=LABELS)
def test_labels_that_look_like_amounts(saved, levels):
    cells = levels * 6
    assert whole(read_table(saved(beside_counts(cells, x=[1.5] * len(cells)))), "a") == cells


def test_a_run_of_two_digit_years_is_not_split(saved):
    for years in (range(1925, 2000), range(2020, 2050)):
        table = read_table(saved(beside_counts([f"25/03/{year % 100}" for year in years])))
        assert whole(table, "a") == days(*(f"{year}-03-25" for year in years))
        assert f"{years[0]} to {years[-1]}" in table.notes[0]


AGES = ["31", "45", "27", "58", "40"]
YEAR_FIRST = [f"21-03-{day}" for day in range(13, 29)]
QUESTIONS = {
    "854 beside 1.250": (["854", "1.250"], "'1.250'", {"point": [854, 1.25], "comma": [854, 1250]}),
    "0 beside 1.253": (["0", "1.253"], "beside '0'", {"comma": [0, 1253]}),
    "a third decimal that is always 0": (["1.250", "75.000"], "'1.250'", {"comma": [1250, 75_000]}),
    "1.253 far below other decimals": (
        ["854.5", "2300.25", "1.253"],
        "'1.253' in row 4",
        {"point": [854.5, 2300.25, 1.253], "comma": [854.5, 2300.25, 1253]},
    ),
    "-1": ([*AGES, "-1", "-1"], "-1 in row 7", {"missing": [31, 45, 27, 58, 40, None, None]}),
    "-9": ([*AGES, "-9", "-9"], "-9 in row 7", {}),
    "NA beside one code": (["EU", "NA", "Asia"], "'NA' in row 3", {}),
    "several rarer cases": (["AaBb"] * 20 + ["aabb", "AAbb"] * 3, "differ only in case", {}),
    "two thousands marks": (["1,250", "2.500"], "'1,250'", {"none": [1250, 2500]}),
    "-99": (
        [*AGES, "-99"],
        "-99 in row 7",
        {"missing": [31, 45, 27, 58, 40, None], "not_missing": [31, 45, 27, 58, 40, -99]},
    ),
    "9999": ([*AGES, "9999.0"], "9999 in row 7", {"missing": [31, 45, 27, 58, 40, None]}),
    "the only negative": (
        ["5", "90000", "70", "800", "-999"],
        "-999",
        {"missing": [5, 90000, 70, 800, None]},
    ),
    "NA": (
        ["EMEA", "NA", "APAC"],
        "'NA' in row 3",
        {"not_missing": ["EMEA", "NA", "APAC"], "missing": ["EMEA", None, "APAC"]},
    ),
    "98 beside 99": (
        ["1", "2", "3", "2", "98", "99"],
        "99 in row 7.*from 1 to 3, apart from 98",
        {},
    ),
    "sodium": (["K", "Na", "Ca"], "'Na' in row 3", {"not_missing": ["K", "Na", "Ca"]}),
    "case": (["AaBb", "aabb"] * 3, "'AaBb'", {"keep": ["AaBb", "aabb"] * 3, "merge": ["aabb"] * 6}),
    "list or decimal": (["1", "1,2"], "'1,2'", {"factors": ["1", "1,2"], "numbers": [1, 1.2]}),
    "a rare code": (
        ["7", "8"] * 9 + ["7B"],
        "'7B'",
        {"factors": ["7", "8"] * 9 + ["7B"], "numbers": [7, 8] * 9 + [None]},
    ),
    "hours or minutes": (
        ["1:00:00", "2:00"],
        "'2:00'",
        {"h:mm": seconds(3600, 7200), "m:ss": seconds(3600, 120)},
    ),
    "dates in both orders": (
        ["13/01/1970", "01/14/1970", "01/02/1970"],
        "changes style",
        {"day-first": [12, 13, 31]},
    ),
    "year first": (
        YEAR_FIRST,
        "'21-03-13'",
        {"year-first": days(*(f"20{date}" for date in YEAR_FIRST))},
    ),
}


@pytest.mark.parametrize(("cells", "named", "readings"), QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_names_its_cell_and_each_answer_gives_its_reading(saved, cells, named, readings):
    path = saved(beside_counts(cells))
    with pytest.raises(hatspace.AmbiguousError, match=named) as asked:
        read_table(path)
    for answer, values in readings.items():
        assert whole(answered(path, asked.value, answer), "a") == values


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        ({"a": ["854", "1.250"], "b": ["0,5", "7"]}, [854, 1250]),
        ({"a": ["854", "1,250"], "b": ["0.5", "7"]}, [854, 1250]),
        ({"a": ["854", "1.250", "0.5"], "b": [1, 2, 3]}, [854, 1.25, 0.5]),
        ({"a": ["1", "1,2"], "b": ["0,25", "7"]}, [1, 1.2]),
        ({"a": ["01/02/1970", "01/03/1970"], "b": ["01/30/1970"] * 2}, [1, 2]),
        ({"a": [-99, -120, 40, 80, 7], "b": range(5)}, [-99, -120, 40, 80, 7]),
        ({"a": [99, 199, 299, 499, 999], "b": range(5)}, [99, 199, 299, 499, 999]),
        ({"a": [-1, 0, 1, -1, 2, 3], "b": range(6)}, [-1, 0, 1, -1, 2, 3]),
        ({"a": ["2.000", "3.000"], "b": ["0.125", "1.500"]}, [2, 3]),
        ({"a": ["1", "1,5", "2,5", "5"], "b": ["0,25"] * 4}, [1, 1.5, 2.5, 5]),
        ({"a": ["1", "1,3", "2,7", "4"], "b": ["0,25"] * 4}, [1, 1.3, 2.7, 4]),
        ({"a": ["M", "F", "NA"], "b": range(3)}, ["M", "F", None]),
        ({"a": ["no", "No", "no", "yes"], "b": range(4)}, ["no", "no", "no", "yes"]),
        ({"a": ["True"] * 4 + ["TRUE"] * 3 + ["False"], "b": range(8)}, ["True"] * 7 + ["False"]),
    ],
)
def test_what_the_file_settles_is_not_asked(saved, columns, values):
    assert whole(read_table(saved(columns, "\t")), "a") == values


def test_only_commas_and_spaces_between_cells_vouch_for_a_decimal_point(saved):
    columns = beside_counts(["1.253", "12.375"])
    for separator in ", ":
        assert whole(read_table(saved(columns, separator)), "a") == [1.253, 12.375]
    for source in (saved(columns, "\t"), columns):
        with pytest.raises(hatspace.AmbiguousError, match=r"'1\.253'"):
            read_table(source)


def test_answer_lists_among_decimal_commas_are_asked_about(saved):
    columns = {"a": ["1", "1,2", "2,3", "3"], "b": ["0,25"] * 4}
    with pytest.raises(hatspace.AmbiguousError, match="list of answers"):
        read_table(saved(columns, ";"))


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (
            ["1", "2", "3", "4+"] * 6,
            "mostly numbers, but is read as a factor: it holds '4+' in row 5",
        ),
        (["North"] * 9 + ["north", "South"], "differ only in case or a final stop, read as one"),
    ],
)
def test_a_guess_about_labels_is_noted(saved, cells, note):
    assert note in read_table(saved(beside_counts(cells))).notes[0]


def test_no_question_is_asked_about_a_column_that_the_model_does_not_use(saved):
    path = saved(beside_counts([*AGES, "-99"], y=[1, 4, 2, 8, 5, 7]))
    assert hatspace.diagnose(path, "y", ["n"]).to_dict()["rows_used"] == 6
    assert list(hatspace.diagnose(path, "y", skip="a").to_dict()["vif"]) == ["n"]
    with pytest.raises(hatspace.AmbiguousError):
        hatspace.diagnose(path, "y")


def test_a_code_that_is_a_true_value_elsewhere_is_named_for_its_column_alone(saved):
    path = saved({"a": [1, 2, 3, 2, 99], "b": [120, 99, 80, 70, 60]})
    with pytest.raises(hatspace.AmbiguousError, match="--missing a=99") as asked:
        read_table(path)
    table = answered(path, asked.value, "missing")
    assert (table.columns["a"].missing, table.columns["b"].missing) == (1, 0)


def test_the_user_has_the_last_word(saved):
    columns = {"Zip Code": ["007", "010", "x"], "b": [10.0, 9.0, -1.0], "c": ["u", "v", "?!"]}
    options = ReadOptions(numbers="zip_code", factors="b", missing=[-1, "c=?!"])
    for source in (saved(columns), columns):
        table = read_table(source, options)
        assert table.head.cells() == {
            "Zip Code": [7, 10, None],
            "b": ["10", "9", None],
            "c": ["u", "v", None],
        }
        assert table.columns["b"].levels == ["9", "10"]


COUNTS = [str(1000 + 7 * at) for at in range(300)]
LATE = {
    "thousands marks": ([*COUNTS, "1,250.5", "2,500"], [*map(float, COUNTS), 1250.5, 2500]),
    "letters": (["101", "102"] * 150 + ["A17"] * 40,) * 2,
    "a leading zero": (["10115", "80331"] * 150 + ["01067"],) * 2,
    "a decimal comma": (["1.250"] * 300 + ["1.250,5"], [1250] * 300 + [1250.5]),
    "the order of dates": (["01/02/1970"] * 300 + ["01/13/1970"], [1] * 300 + [12]),
    "a first value": ([""] * 300 + ["red"], [None] * 300 + ["red"]),
}


@pytest.mark.parametrize(("cells", "values"), LATE.values(), ids=LATE)
def test_a_late_cell_counts_as_much_as_an_early_one(saved, small_batches, cells, values):
    for step in (1, -1):
        columns = beside_counts(cells[::step])
        partitioned = dd.from_pandas(pd.DataFrame(columns), npartitions=3)
        for source in (saved(columns), columns, partitioned):
            assert whole(read_table(source), "a") == values[::step]


@pytest.mark.parametrize(
    ("early", "late"),
    [
        *(("1.253", late) for late in ("854", "0", "1e1", "854.5")),
        *((early, "1.250") for early in ("854", "854.5")),
    ],
)
def test_a_late_cell_raises_its_question(saved, small_batches, early, late):
    cells = [early] * 300 + [late]
    with pytest.raises(hatspace.AmbiguousError, match="row 302"):
        read_table(saved(beside_counts(cells)))


@pytest.mark.parametrize("settling", ["150.125", "0.5", "9"])
def test_a_cell_that_settles_a_doubt_does_so_from_any_row(saved, small_batches, settling):
    cells = ["854.5"] * 300 + [settling] + ["854.5"] * 300 + ["1.250"]
    for step in (1, -1):
        assert whole(read_table(saved(beside_counts(cells[::step]))), "a")[::step][-1] == 1.25


def test_a_late_decimal_point_settles_another_column(saved, small_batches):
    table = read_table(saved({"a": ["1,250"] * 301, "b": ["1.125"] * 300 + ["0.5"]}))
    assert whole(table, "a") == [1250] * 301


def test_declared_types_win(tmp_path):
    levels = ["low", "NA", "High", "high"]
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(levels[::-1] * 3, ["unused", *levels]),
            "ward": pd.Categorical([10, 9, 2] * 4),
            "wait": pd.to_timedelta(np.arange(12) ** 2, "h"),
            "span": pd.interval_range(0, 12),
            "tags": [[1, 2]] * 12,
            "y": np.arange(12.0) ** 3,
        }
    )
    frame.to_parquet(tmp_path / "table.parquet")
    partitioned = dd.from_pandas(frame.drop(columns=["span", "tags"]), npartitions=3)
    for source in (frame, tmp_path / "table.parquet", partitioned):
        table = read_table(source)
        assert table.columns["grade"].levels == levels
        assert table.columns["ward"].levels == ["2", "9", "10"]
        assert (table.columns["wait"].unit, whole(table, "wait")[6]) == ("duration", 1.5)
        report = hatspace.diagnose(source, "y").to_dict()
        assert list(report["coefficients"])[1:4] == ["grade[NA]", "grade[High]", "grade[high]"]
        assert source is partitioned or "'tags': its type" in " ".join(report["notes"])


def test_python_objects_keep_their_values():
    table = read_table({"a": [Decimal("1.250"), Decimal(854), None], "b": [1.253, 854, "n/a"]})
    assert table.head.cells() == {"a": [1.25, 854, None], "b": [1.253, 854, None]}
    with dask.config.set({"dataframe.convert-string": False}):
        codes = dd.from_pandas(pd.DataFrame({"a": [7, 8, 7, "A7", "B8", "A7"]}), npartitions=2)
        assert whole(read_table(codes), "a") == ["7", "8", "7", "A7", "B8", "A7"]


def test_a_code_in_single_precision():
    columns = {"a": np.array([1, 2, 3, 4, -99.9], np.float32)}
    with pytest.raises(hatspace.AmbiguousError, match=r"=-99\.9 ") as asked:
        read_table(columns)
    assert whole(answered(columns, asked.value, "missing"), "a") == [1, 2, 3, 4, None]
    assert answered(columns, asked.value, "not_missing").columns["a"].missing == 0


def test_polars_types():
    table = read_table(
        pl.DataFrame(
            {
                "size": pl.Series(["L", "S", "M"], dtype=pl.Enum(["S", "M", "L"])),
                "at": [datetime.time(6), datetime.time(12), None],
                "raw": [b"a", b"b", b"c"],
            }
        )
    )
    assert table.columns["size"].levels == ["S", "M", "L"]
    assert whole(table, "at") == [0.25, 0.5, None]
    assert "Binary" in table.why_unusable("raw")


@reference.needed
def test_clean_files_ask_nothing_and_need_no_note():
    folders = ("real", "published", "formulas", "hard")
    paths = [path for folder in folders for path in reference.path(folder).glob("*.csv")]
    assert {path.name: read_table(path).notes for path in paths} == {x.name: () for x in paths}
