"""The functions for scripts and notebooks. Each loads what it needs only when called."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from hatspace.tables.options import ReadOptions

if TYPE_CHECKING:
    from hatspace.diagnosis.report import Report
    from hatspace.models.model import Model
    from hatspace.request import Request
    from hatspace.tables.table import Table
    from hatspace.treatment import Pruned, Treatment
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
    weights: Any = None,
    gaps_as_level: bool = False,
    tests: Names = (),
    **reading: Any,
) -> Report:
    """Find which columns overlap, in a path, an array, a dict of arrays, or a data frame.

    A fitted statsmodels result is audited with its own names and weights.

    `target` is a name, or its values, or None to screen the features alone. A `formula`
    takes its place. `weights` is a name or values too, and `tests` are hypotheses such as
    "a + b = 1". `reading` takes the command line's reading options, such as `factors`.

    >>> table = {"a": [1, 2, 4, 7, 8], "b": [3, 1, 4, 1, 5], "sum": [4, 3, 8, 8, 13]}
    >>> diagnose(table).findings[0].equation
    'sum = a + b'
    """
    from hatspace.diagnosis.report import make_report

    model = (target, features, exclude, intercept, degree, formula, weights, gaps_as_level)
    report = make_report(*_read(data, *model, **reading))
    return report.with_tests(_names(tests)).with_rows()


def prune(
    data: Any,
    target: Any = None,
    features: Names | None = None,
    *,
    max_vif: float = 10.0,
    keep: Names = (),
    **options: Any,
) -> Pruned:
    """Drop whole features, worst first, until every VIF is under `max_vif`.

    Those in `keep` stay, and so does a main effect while its interaction does. `options` are the
    model's and the reader's, as for `diagnose`.

    >>> prune({"a": [1, 2, 4, 7, 8], "b": [3, 1, 4, 1, 5], "sum": [4, 3, 8, 8, 13]}).dropped
    ['sum']
    """
    from hatspace.treatment import pruned

    return pruned(*_read(data, target, features, **options), max_vif, _names(keep))


def remedy(
    data: Any,
    target: Any = None,
    features: Names | None = None,
    *,
    as_advised: bool = False,
    drop: Names = (),
    combine: Iterable[Names] = (),
    scaling: Literal["centre", "standardise"] | None = None,
    ridge: float | Literal["auto"] | None = None,
    components: int | Literal["auto"] | None = None,
    **options: Any,
) -> Treatment:
    """Apply the Diagnose page's remedies, and compare the model before and after.

    `combine` is one group of features, or a list of groups. `options` are as for `prune`.
    """
    from hatspace.treatment import Remedies, treated

    groups: list[Any] = [combine] if isinstance(combine, str) else list(combine)
    if groups and all(isinstance(name, str) for name in groups):
        groups = [groups]
    chosen = Remedies(as_advised, _names(drop), (*map(_names, groups),), scaling, ridge, components)
    return treated(*_read(data, target, features, **options), chosen)


def explore(
    data: Any,
    target: Any = None,
    features: Names | None = None,
    *,
    exclude: Names = (),
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    formula: str | None = None,
    weights: Any = None,
    gaps_as_level: bool = False,
    port: int = 0,
    browser: bool = True,
    block: bool | None = None,
    **reading: Any,
) -> RunningApp:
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


def _read(
    data: Any,
    target: Any,
    features: Names | None,
    exclude: Names = (),
    intercept: bool = True,
    degree: Mapping[str, int] | None = None,
    formula: str | None = None,
    weights: Any = None,
    gaps_as_level: bool = False,
    **reading: Any,
) -> tuple[Table, Model]:
    data, request = _request(
        data, target, features, exclude, intercept, degree, formula, weights, gaps_as_level
    )
    return request.read(data, ReadOptions(**reading))


def _request(
    data: Any,
    target: Any,
    features: Names | None,
    exclude: Names,
    intercept: bool,
    degree: Mapping[str, int] | None,
    formula: str | None,
    weights: Any,
    gaps_as_level: bool,
) -> tuple[Any, Request]:
    from hatspace.arrays import named, with_column
    from hatspace.request import Request

    data, name = named(data, target)
    data, weights = with_column(data, weights, "weights")
    chosen = None if features is None else _names(features)
    degrees = [(str(column), power) for column, power in (degree or {}).items()]
    return data, Request(
        name, chosen, _names(exclude), intercept, (*degrees,), formula, weights, gaps_as_level
    )


def _names(given: Names | None) -> tuple[str, ...]:
    if given is None:
        return ()
    return (given,) if isinstance(given, str) else tuple(map(str, given))
