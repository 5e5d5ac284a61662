"""Stata, SPSS and SAS files."""

from pathlib import Path

import polars as pl
import pyreadstat

from hatspace.errors import InputError
from hatspace.tables.frames import as_category, open_frame
from hatspace.tables.header import find_names
from hatspace.tables.options import ReadOptions
from hatspace.tables.survey import Source

_READERS = {
    "Stata": pyreadstat.read_dta,
    "SPSS": pyreadstat.read_sav,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}


def open_statistical(path: Path, program: str, options: ReadOptions) -> Source:
    """`program` is a key of `formats.STATISTICAL`. The file is loaded whole."""
    try:
        frame, described = _READERS[program](
            path, encoding=options.encoding, output_format="polars"
        )  # type: ignore[operator]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The {program} file cannot be read: {error}.") from error
    columns = {column.name: column for column in frame}
    as_numbers = find_names(columns, options.numbers)
    for name, labels in described.variable_value_labels.items():
        values = columns[name].drop_nulls().unique().sort()
        # A column with labels for only some values, such as its ends, still holds amounts.
        if name not in as_numbers and len(values) and all(value in labels for value in values):
            levels = [labels[value] for value in values]
            named = columns[name].replace_strict(values, levels, return_dtype=pl.String)
            columns[name] = as_category(named, levels)
    return open_frame(columns, options)
