"""The functions for scripts and notebooks. Each loads what it needs only when called."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from hatspace.errors import InputError
from hatspace.tables.options import ReadOptions

if TYPE_CHECKING:
    from hatspace.diagnosis.report import Report
    from hatspace.request import Request
    from hatspace.web.launch import RunningApp

Names = str | Iterable[str]


def diagnose(
    data: Any,
    target: Any = None,
    features: Names | None = None,
    *,
    exclude: Names = (),
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    formula: str | None = None,
    weights: str | None = None,
    gaps_as_level: bool = False,
    tests: Names = (),
    **reading: Any,
) -> "Report":
    """Find which columns overlap, in a path, an array, a dict of arrays, or a data frame.

    A fitted statsmodels result is audited with its own names and weights.

    `target` is a name, or its values, or None to screen the features alone. A `formula`
    takes its place, and `tests` are hypotheses such as "a + b = 1". `reading` takes the command
    line's reading options, such as `factors` and `missing`.

    >>> table = {"a": [1, 2, 4, 7, 8], "b": [3, 1, 4, 1, 5], "sum": [4, 3, 8, 8, 13]}
    >>> diagnose(table).findings[0].equation
    'sum = a + b'
    """
    from hatspace.diagnosis.report import make_report

    data, request = _request(
        data, target, features, exclude, intercept, degree, formula, weights, gaps_as_level
    )
    report = make_report(*request.read(data, ReadOptions(**reading)))
    return report.with_tests(_names(tests)).with_rows()


def explore(
    data: Any,
    target: Any = None,
    features: Names | None = None,
    *,
    exclude: Names = (),
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    formula: str | None = None,
    weights: str | None = None,
    gaps_as_level: bool = False,
    port: int = 0,
    browser: bool = True,
    block: bool | None = None,
    **reading: Any,
) -> "RunningApp":
    """Open the app on this data: inline in a notebook, else in the browser until Ctrl+C.

    With `block=False` it returns at once, with the app's `url` and a `stop()`.
    """
    from hatspace.web.launch import launch
    from hatspace.web.opening import Opening

    name = os.path.basename(data) if isinstance(data, str | os.PathLike) else "Your data"
    data, request = _request(
        data, target, features, exclude, intercept, degree, formula, weights, gaps_as_level
    )
    opening = Opening(name, *request.read_to_show(data, ReadOptions(**reading)))
    return launch(opening, port=port, browser=browser, block=block)


def _request(
    data: Any,
    target: Any,
    features: Names | None,
    exclude: Names,
    intercept: bool,
    degree: Mapping[str, int] | None,
    formula: str | None,
    weights: str | None,
    gaps_as_level: bool,
) -> tuple[Any, "Request"]:
    from hatspace.arrays import named
    from hatspace.request import Request

    if not isinstance(weights, str | None):
        raise InputError("weights is the name of a column. Add the values to the table first.")
    data, name = named(data, target)
    chosen = None if features is None else _names(features)
    degrees = [(str(column), power) for column, power in (degree or {}).items()]
    return data, Request(
        name, chosen, _names(exclude), intercept, (*degrees,), formula, weights, gaps_as_level
    )


def _names(given: Names | None) -> tuple[str, ...]:
    if given is None:
        return ()
    return (given,) if isinstance(given, str) else tuple(map(str, given))
