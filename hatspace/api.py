"""The functions for scripts and notebooks. Each loads what it needs only when called."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hatspace.models.model import Model
from hatspace.tables.options import ReadOptions

if TYPE_CHECKING:
    from hatspace.diagnosis.report import Report
    from hatspace.web.launch import RunningApp


def diagnose(
    data: Any,
    target: str,
    features: Sequence[str] | None = None,
    *,
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    **reading: Any,
) -> "Report":
    """Find which columns overlap, in a path, a dict of arrays, or a pandas, polars or Dask frame.

    `reading` takes the command line's reading options, such as `factors` and `missing`.

    >>> table = {"a": [1, 2, 4, 7, 8], "b": [3, 1, 4, 1, 5], "sum": [4, 3, 8, 8, 13]}
    >>> diagnose({**table, "y": [1, 0, 2, 5, 3]}, "y").findings[0].equation
    'sum = a + b'
    """
    from hatspace.diagnosis.report import make_report
    from hatspace.tables.reader import read_table

    model = _model(target, features, intercept, degree)
    table = read_table(data, ReadOptions(**reading), [model.target, *(model.features or ())])
    return make_report(table, model).with_rows()


def explore(
    data: Any,
    target: str,
    features: Sequence[str] | None = None,
    *,
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    port: int = 0,
    browser: bool = True,
    block: bool | None = None,
    **reading: Any,
) -> "RunningApp":
    """Open the app on this data: inline in a notebook, else in the browser until Ctrl+C.

    With `block=False` it returns at once, with the app's `url` and a `stop()`.
    """
    from hatspace.tables.reader import read_table
    from hatspace.web.launch import launch
    from hatspace.web.opening import Opening

    name = os.path.basename(data) if isinstance(data, str | os.PathLike) else "Your data"
    table = read_table(data, ReadOptions(**reading), [str(target)])
    opening = Opening(name, table, _model(target, features, intercept, degree))
    return launch(opening, port=port, browser=browser, block=block)


def _model(
    target: str, features: Sequence[str] | None, intercept: bool, degree: Mapping[str, int] | None
) -> Model:
    if isinstance(features, str):
        features = [features]
    names = None if features is None else tuple(map(str, features))
    return Model(
        str(target), names, intercept, tuple((str(x), k) for x, k in (degree or {}).items())
    )
