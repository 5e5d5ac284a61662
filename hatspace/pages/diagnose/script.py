"""The chosen model as a short Python script, zipped with the clean table that it reads."""

import io
import zipfile
from typing import IO

import numpy as np
import polars as pl

from hatspace.models.edits import in_own_units
from hatspace.models.exporting import scales
from hatspace.models.expressions import is_factor, spelt, tree_of
from hatspace.models.terms import GAP_LEVEL, Term
from hatspace.scenes.methods import method_options
from hatspace.scenes.study import Study
from hatspace.tables.batch import Batch, Labels

_HEAD = '''"""Reproduces a model chosen in Hatspace. data.parquet holds the rows that it uses."""

from pathlib import Path

import numpy as np
import polars as pl

import hatspace
from hatspace.powers import as_fitted

table = pl.read_parquet(Path(__file__).with_name("data.parquet"))
data = {name: table[name].to_numpy() for name in table.columns}'''
_TAIL = """for name, value, determined in zip(terms, fit.coefficients, fit.determined):
    print(f"{name}: {value if determined else 'not determined'}")
"""


def write_script(study: Study, file: IO[bytes]) -> None:
    """A zip of model.py and data.parquet, which holds only the rows and columns in use."""
    plan = study.plan
    members = (member for _, group in plan.model.combined for member in group)
    wanted = dict.fromkeys((*members, *plan.columns))
    names = [name for name in wanted if name in study.scene.data.columns]

    def as_frame(batch: Batch) -> pl.DataFrame:
        complete = plan.selection.of(batch)
        return pl.DataFrame([_series(study, complete, name) for name in names])

    data = io.BytesIO()
    pl.concat(study.table.map(as_frame, "Saving")).write_parquet(data)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("model.py", script_text(study))
        archive.writestr("data.parquet", data.getbuffer())


def script_text(study: Study) -> str:
    """Names enter it only through `repr`, so they stay text."""
    plan = study.plan
    method = study.scene.method
    lines = [_HEAD]
    model = plan.model
    if study.scene.data.edited:
        lines.append("# These rows were edited in Hatspace, and differ from the file's.")
    for edit in study.sources.combinations:
        parts = (
            f"{weight!r} * data[{name!r}]" if name else repr(weight)
            for weight, name in in_own_units(edit)
        )
        lines.append(f"data[{edit.column!r}] = {' + '.join(parts)}")
    if model.weights:
        lines.append(f"weights = {_column(model.weights)}")
    if model.absorbed:
        groups = (", ".join(map(_column, model.variables_in(name))) for name in model.absorbed)
        lines.append(f"absorbed = [{', '.join(f'[{group}]' for group in groups)}]")
    if sources := {name: source for name in plan.variables if (source := model.source(name))}:
        made = (f"    {name!r}: {_variable(source)}," for name, source in sources.items())
        lines += ["data |= {", *made, "}"]
    for name, (centre, unit) in scales(plan, study.problem).items():
        lines.append(f"{_column(name)} = ({_column(name)} - {centre!r}) / {unit!r}")
    lines += [
        "\nterms = {",
        *(
            f"    {name!r}: {_code(term)},"
            for name, term in zip(plan.names, plan.terms, strict=True)
        ),
        "}",
        f"X, y = np.column_stack(list(terms.values())).astype(float), {_column(model.target)}",
    ]
    degrees = {plan.places[name][0]: k for name, k in model.degrees if k > 1}
    given = [f"{name}={name}" for name in ("weights", "absorbed") if getattr(model, name)]
    if degrees:
        lines.append(
            "# Powers of a column far from zero lose their digits unless taken about a centre."
        )
    if degrees or given:
        settings = ", ".join([f"degrees={degrees!r}", f"intercept={model.intercept}", *given])
        lines.append(f"X, y = as_fitted(X, y, {settings})")
    options = method_options(study.problem, method)
    arguments = "".join(f", {key}={value!r}" for key, value in options.items())
    lines += [f"fit = hatspace.fit(X, y, method={method.name!r}{arguments})\n", _TAIL]
    return "\n".join(lines)


def _column(name: str) -> str:
    return f"data[{name!r}]"


def _variable(source: str) -> str:
    tree = tree_of(source)
    return spelt(tree.parts[0] if is_factor(tree) else tree, _column, "np.", "**")


def _code(term: Term) -> str:
    if term.parts:
        return " * ".join(f"({_code(part)})" if part.level else _code(part) for part in term.parts)
    if term.column is None:
        return "np.ones(len(table))"
    column = _column(term.column)
    if term.level is None:
        return f"{column} ** {term.power}" if term.power > 1 else column
    if term.source is None:
        return f"{column} == {term.level!r}"
    return (
        f"np.isnan({column})" if term.level == GAP_LEVEL else f"{column} == {float(term.level)!r}"
    )


def _series(study: Study, batch: Batch, name: str) -> pl.Series:
    column = batch.columns[name]
    if name == study.plan.model.target:
        return pl.Series(name, study.plan.response(batch))
    if not study.table.columns[name].is_text:
        return pl.Series(name, batch.numbers(name))
    if not isinstance(column, Labels):
        return pl.Series(name, [GAP_LEVEL] * len(column), pl.String)
    levels = {column.key(level): level for level in study.plan.profiles[name].levels}
    labels = [*(levels.get(column.key(label), label) for label in column.names), GAP_LEVEL]
    return pl.Series(name, labels, pl.String).gather(np.asarray(column.codes))
