"""The chosen model as a short Python script, zipped with the clean table that it reads."""

import io
import zipfile
from typing import IO

import numpy as np
import polars as pl

from hatspace.models.edits import in_own_units
from hatspace.models.terms import Term
from hatspace.scenes.methods import method_options
from hatspace.scenes.study import Study
from hatspace.tables.batch import Batch, Labels

_HEAD = '''"""Reproduces a model chosen in Hatspace. data.parquet holds its complete rows."""

from pathlib import Path

import numpy as np
import polars as pl

import hatspace
from hatspace.powers import with_exact_powers

table = pl.read_parquet(Path(__file__).with_name("data.parquet"))
data = {name: table[name].to_numpy() for name in table.columns}'''
_TAIL = """for name, value, determined in zip(terms, fit.coefficients, fit.determined):
    print(f"{name}: {value if determined else 'not determined'}")
"""


def write_script(study: Study, file: IO[bytes]) -> None:
    plan = study.plan
    members = (member for _, group in plan.model.combined for member in group)
    wanted = dict.fromkeys((*members, *plan.features, plan.model.target))
    names = [name for name in wanted if name in study.scene.data.columns]

    def as_frame(batch: Batch) -> pl.DataFrame:
        complete = batch.without_gaps(plan.gaps)
        return pl.DataFrame([_series(study, complete, name) for name in names])

    data = io.BytesIO()
    pl.concat(study.table.map(as_frame, "Saving")).write_parquet(data)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("model.py", script_text(study))
        archive.writestr("data.parquet", data.getbuffer())


def script_text(study: Study) -> str:
    """Names enter it only through `repr`, so they stay text."""
    plan, method, lines = study.plan, study.scene.method, [_HEAD]
    if study.scene.data.edited:
        lines.append("# These rows were edited in Hatspace, and differ from the file's.")
    for edit in study.sources.combinations:
        parts = (
            f"{weight!r} * data[{name!r}]" if name else repr(weight)
            for weight, name in in_own_units(edit)
        )
        lines.append(f"data[{edit.column!r}] = {' + '.join(parts)}")
    if plan.model.scaling != "none" and plan.model.intercept:
        numeric = list(dict.fromkeys(term.column for term in plan.terms if term.is_number))
        divided = " / (data[name].std() or 1)" if plan.model.scaling == "standardise" else ""
        lines += [
            f"for name in {numeric!r}:",
            f"    data[name] = (data[name] - data[name].mean()){divided}",
        ]
    lines += [
        "\nterms = {",
        *(
            f"    {name!r}: {_code(term)},"
            for name, term in zip(plan.names, plan.terms, strict=True)
        ),
        "}",
        f"X, y = np.column_stack(list(terms.values())).astype(float), data[{plan.model.target!r}]",
    ]
    if degrees := {plan.places[name][0]: k for name, k in plan.model.degrees if k > 1}:
        lines += [
            "# Powers of a column far from zero lose their digits unless taken about a centre.",
            f"X = with_exact_powers(X, degrees={degrees!r}, intercept={plan.model.intercept})",
        ]
    options = method_options(study.problem, method)
    arguments = "".join(f", {key}={value!r}" for key, value in options.items())
    lines += [f"fit = hatspace.fit(X, y, method={method.name!r}{arguments})\n", _TAIL]
    return "\n".join(lines)


def _code(term: Term) -> str:
    if term.column is None:
        return "np.ones(len(table))"
    column = f"data[{term.column!r}]"
    if term.level is not None:
        return f"{column} == {term.level!r}"
    return f"{column} ** {term.power}" if term.power > 1 else column


def _series(study: Study, batch: Batch, name: str) -> pl.Series:
    column = batch.columns[name]
    if name == study.plan.model.target:
        return pl.Series(name, study.plan.response(batch))
    if not study.table.columns[name].is_text:
        return pl.Series(name, batch.numbers(name))
    if not isinstance(column, Labels):
        return pl.Series(name, [], pl.String)
    levels = {
        column.key(term.level): term.level
        for term in study.plan.terms
        if term.column == name and term.level
    }
    spelt = [levels.get(column.key(label), label) for label in column.names]
    return pl.Series(name, spelt, pl.String).gather(np.asarray(column.codes))
