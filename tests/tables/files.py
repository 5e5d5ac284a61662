"""Tables written as files, and read back whole."""

import csv
import io

import numpy as np

from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table


def as_csv(columns, separator=","):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def whole(table, name):
    return [cell for part in table.run(lambda batch: batch.cells()[name]) for cell in part]


def beside_counts(cells, **others):
    """As column a, beside whole numbers, which settle nothing."""
    return {"a": cells, "n": (np.arange(len(cells)) * 7 % 11).tolist(), **others}


def answered(source, question, meaning_or_value, **options):
    (answer,) = (one for one in question.answers if meaning_or_value in (one.option, one.value))
    return read_table(source, ReadOptions(**options, **{answer.option: answer.value}))
