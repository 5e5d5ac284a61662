"""A fitted statsmodels result as a table and a model. statsmodels itself is never imported."""

import re
from dataclasses import replace
from itertools import combinations, groupby, product
from typing import Any

import numpy as np

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.model import Model, Powers
from hatspace.models.summary import block_rows
from hatspace.models.untargeted import NO_TARGET, without_target
from hatspace.tables.batch import Batch, Column, Labels
from hatspace.tables.header import distinct
from hatspace.tables.table import Table
from hatspace.wording import counted
from solvers.arrays import Array

_KINDS = ("OLS", "WLS", "GLM", "Logit", "Probit", "Poisson")
_DUMMY = re.compile(r"([^:]+)\[([^\[\]]+)\]")
_BASE_LEVEL = "the base level"


def is_fitted(data: Any) -> bool:
    return type(data).__module__.startswith("statsmodels.")


def read_fitted(result: Any) -> tuple[Table, Model]:
    """Only a least-squares fit keeps its target. Of any other, we can tell the overlap alone."""
    kind = _kind(result)
    fitted = result.model
    columns, intercept = _features(fitted.exog_names, np.asarray(fitted.exog, dtype=np.float64))
    interactions = _take_interactions(columns) if intercept else {}
    features = (*columns, *interactions)
    model = Model(NO_TARGET, features, intercept, interactions=(*interactions.items(),))
    if kind in ("OLS", "WLS"):
        model = replace(model, target=distinct(str(fitted.endog_names), set(columns)))
        columns[model.target] = np.asarray(fitted.endog, dtype=np.float64)
    if kind != "OLS":
        name = distinct("weights" if kind == "WLS" else "the fit", set(columns))
        columns[name] = np.ones(len(fitted.exog)) * _weights(result, kind)
        model = replace(model, weights=name)
    rows = Batch(np.arange(len(fitted.exog)) + 1, columns)
    table = Table.of(rows.split(block_rows(len(columns))), [])
    table = replace(table, notes=_notes(result, kind), is_design_matrix=True)
    return (without_target(table) if model.target == NO_TARGET else table), model


def _kind(result: Any) -> str:
    """Subclasses are other estimators, such as a GAM, so the name must be the very one."""
    if not hasattr(result, "params") or not hasattr(result, "model"):
        raise InputError("Pass the result of the model's fit(), not the model.")
    kind = type(result.model).__name__
    if not hasattr(result, "cov_type") or type(result).__name__.startswith("L1"):
        kind = f"penalised {kind}" if kind in _KINDS else kind
    if kind not in _KINDS:
        raise InputError(
            f"A {kind} fit cannot be audited, only one of {', '.join(_KINDS)}. "
            "To screen its features, pass result.model.exog."
        )
    if np.ndim(result.params) != 1:
        raise InputError("This fit has several targets. Pass a fit of one.")
    return kind


def _weights(result: Any, kind: str) -> Array:
    """Beyond least squares they are Fisher scoring's, at the final coefficients, as in R's glm."""
    fitted = result.model
    if kind == "WLS":
        return np.asarray(fitted.weights)
    if kind == "GLM":
        return np.asarray(fitted.hessian_factor(np.asarray(result.params), 1.0, observed=False))
    if kind == "Poisson":
        return np.asarray(result.predict())
    linear = np.asarray(result.predict(which="linear"))
    variance = fitted.cdf(linear) * fitted.cdf(-linear)
    return np.asarray(fitted.pdf(linear) ** 2 / np.where(variance > 0, variance, np.inf))


def _features(names: list[Any], matrix: Array) -> tuple[dict[str, Column], bool]:
    """With each formula's run of dummies as one factor again. And whether there is an intercept."""

    def owner(at: int) -> str | int:
        dummy = _DUMMY.fullmatch(str(names[at]))
        return dummy[1] if dummy else at

    ones = np.flatnonzero((matrix == 1).all(axis=0))[:1].tolist()
    others = (at for at in range(len(names)) if at not in ones)
    columns: dict[str, Column] = {}
    for name, run in groupby(others, owner):
        places = list(run)
        spans_constant = bool(ones) or any(isinstance(c, Labels) for c in columns.values())
        levels = [str(names[at]).rpartition("[")[2][:-1] for at in places]
        if isinstance(name, str) and (factor := _factor(levels, matrix[:, places], spans_constant)):
            columns[distinct(name, set(columns))] = factor
            continue
        for at in places:
            columns[distinct(str(names[at]), set(columns))] = matrix[:, at]
    return columns, bool(ones)


def _take_interactions(columns: dict[str, Column]) -> dict[str, Powers]:
    """Takes out of `columns` each product that has all its main effects, to be one feature again.

    Hatspace then makes the very same columns, under the same names.
    """
    mains = {name: _dummies(name, column) for name, column in columns.items() if ":" not in name}
    owners = {term: name for name, terms in mains.items() for term in terms}
    crossed = ([owners.get(part) for part in name.split(":")] for name in columns if ":" in name)
    candidates = dict.fromkeys((*filter(None, parts),) for parts in crossed if None not in parts)
    found: dict[str, Powers] = {}
    for variables in sorted(candidates, key=len):
        margins = {frozenset(dict(powers)) for powers in found.values()}
        under = map(frozenset, combinations(variables, len(variables) - 1))
        if len(set(variables)) < len(variables) or (variables[2:] and set(under) - margins):
            continue
        cells = product(*(mains[variable].items() for variable in variables))
        made = {
            ":".join(name for name, _ in cell): np.prod([values for _, values in cell], axis=0)
            for cell in cells
        }
        if all(_is_close(columns.get(name), values) for name, values in made.items()):
            found[":".join(variables)] = tuple((variable, 1) for variable in variables)
            for name in made:
                del columns[name]
    return found


def _dummies(name: str, column: Column) -> dict[str, Array]:
    """A main effect's columns of X, by name."""
    if not isinstance(column, Labels):
        return {name: column}
    levels = enumerate(column.names[1:], 1)
    return {f"{name}[{level}]": 1.0 * (column.codes == code) for code, level in levels}


def _is_close(column: Column | None, values: Array) -> bool:
    return isinstance(column, np.ndarray) and np.allclose(column, values, rtol=1e-14, atol=0)


def _factor(levels: list[str], dummies: Array, has_base: bool) -> Labels | None:
    """None unless Hatspace would code the factor as these very columns."""
    if has_base:
        levels = [_BASE_LEVEL, *levels]
        dummies = np.column_stack([1 - dummies.sum(axis=1), dummies])
    is_partition = np.isin(dummies, (0, 1)).all() and (dummies.sum(axis=1) == 1).all()
    if not (is_partition and dummies.any(axis=0).all() and len(levels) <= limits.LEVELS):
        return None
    return Labels(dummies.argmax(axis=1), (*levels,), declared=True)


def _notes(result: Any, kind: str) -> tuple[str, ...]:
    notes = []
    if kind not in ("OLS", "WLS"):
        notes.append(
            f"This is the overlap in a {kind} fit, under its final working weights. "
            "For the coefficients, see that fit."
        )
    elif result.cov_type != "nonrobust":
        notes.append(
            f"The fit's own standard errors are {result.cov_type}. Those here are the classical."
        )
    if lost := len(getattr(result.model.data, "missing_row_idx", ())):
        notes.append(f"The fit left out {counted(lost, 'row')}, which data rows do not count.")
    return (*notes,)
