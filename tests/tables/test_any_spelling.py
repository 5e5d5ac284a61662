"""Random tables, in random spellings, formats and row orders, give one fit or a question."""

import datetime
import gzip

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from dask import dataframe as dd

import hatspace
from hatspace.tables import frames, lines
from tests.tables.files import as_csv

GERMAN = str.maketrans(",.", ".,")
MONEY = [
    "{:.2f}".format,
    "{:,.2f}".format,
    "${:,.2f}".format,
    lambda value: f"{value:,.2f} €".translate(GERMAN),
    lambda value: f"{value:,.2f}".replace(",", "\u202f"),
    lambda value: f"{value:.2f}" + " p" * (int(value) % 3 == 0),
]
COUNTS = [
    str,
    "{:,}".format,
    lambda count: f"{count:,}".translate(GERMAN),
    lambda count: f"{count:,}".replace(",", " "),
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y"]
SPANS = [
    lambda span: f"{span // 3600}:{span // 60 % 60:02}:{span % 60:02}",
    lambda span: f"{span // 3600}h {span // 60 % 60}m {span % 60}s",
    lambda span: str(pd.Timedelta(seconds=span)),
]
LEVELS = [["north", "south", "west"], ["007", "120", "031"], ["EU", "NA", "AS"], ["1", "A2", "30"]]
GAPS = ["", "NA", "n/a", "#N/A", "-", "tbc", "-9999"]
FORMATS = ["csv", "semicolons", "tabs", "gzip", "parquet", "dict", "dask"]


def simulate(random):
    """Columns of text, and the slopes and R² of the numbers that they spell."""
    rows = int(random.choice([25, 60, 240]))
    money = random.uniform(100, 9000, rows).round(2)
    count, span = random.integers(200, 5000, (2, rows))
    count[0] = 854  # Without a whole number among them, 1.253 and 2.417 may be plain decimals.
    day, group = random.integers(-5000, 15_000, rows), np.arange(rows) % 3
    X = np.column_stack([money, count, day, span / 86_400, group == 0, group == 1, np.ones(rows)])
    y = (X @ (random.normal(size=7) / X.max(0)) + random.normal(size=rows) / 9).round(4)
    kept = random.random(rows) > 0.08
    slopes, squares = np.linalg.lstsq(X[kept], y[kept])[:2]

    def pick(choices):
        return choices[random.integers(len(choices))]

    def spelt(values, styles, may_change=True):
        early, late = pick(styles), pick(styles)
        change = rows * 3 // 4 if may_change and random.random() < 0.3 else rows
        return [(early if at < change else late)(x) for at, x in enumerate(values.tolist())]

    def date_style(pattern):
        return lambda day: f"{datetime.date(1970, 1, 1) + datetime.timedelta(day):{pattern}}"

    gap = pick(GAPS)
    columns = {
        "money": spelt(money, MONEY, may_change=False),
        "count": spelt(count, COUNTS),
        "day": spelt(day, [*map(date_style, DATES)]),
        "span": spelt(span, SPANS),
        "group": np.array(pick(LEVELS))[group].tolist(),
        "y": [str(value) if keep else gap for value, keep in zip(y, kept, strict=True)],
    }
    if random.random() < 0.5:
        order = random.permutation(rows)
        columns = {name: [cells[at] for at in order] for name, cells in columns.items()}
    return columns, slopes[:4], 1 - squares[0] / (kept.sum() * y[kept].var())


def stored(columns, kind, path):
    if kind == "dict":
        return columns
    if kind == "dask":
        return dd.from_pandas(pd.DataFrame(columns), npartitions=2)
    if kind == "parquet":
        pl.DataFrame(columns).write_parquet(path)
    elif kind == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, (name, cells) in enumerate(columns.items()):
                sheet.write_column(0, at, [name, *cells])
    else:
        text = as_csv(columns, {"semicolons": ";", "tabs": "\t"}.get(kind, ",")).encode()
        path.write_bytes(gzip.compress(text) if kind == "gzip" else text)
    return path


def outcome(source):
    try:
        report = hatspace.diagnose(source, "y").to_dict()
    except hatspace.AmbiguousError as question:
        return question.answers[0].option
    return [
        *map(report["coefficients"].get, ("money", "count", "day", "span")),
        report["r_squared"],
    ]


def check(seed, folder):
    """Whether it gave a fit."""
    random = np.random.default_rng(seed)
    columns, slopes, r_squared = simulate(random)
    first, second = random.choice(FORMATS, 2, replace=False)
    backwards = {name: cells[::-1] for name, cells in columns.items()}
    found = outcome(stored(columns, "xlsx" if seed % 15 == 0 else first, folder / "first"))
    again = outcome(stored(backwards, second, folder / "second"))
    if isinstance(found, str):
        assert again == found, seed
        return False
    assert found == pytest.approx([*slopes, r_squared], rel=1e-7), seed
    assert again == pytest.approx(found, rel=1e-7), seed
    return True


def test_the_same_fit_or_the_same_question(tmp_path, small_batches, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 8000)
    monkeypatch.setattr(frames, "_FEWEST_BATCH_ROWS", 150)
    fits = [check(seed, tmp_path) for seed in range(24)]
    assert sum(fits) >= 8  # A reader that always asked would pass otherwise.
