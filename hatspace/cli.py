"""The `hatspace` command."""

import csv
import gc
import inspect
import io
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from typer import Argument, Option

from hatspace import progress
from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.tables import options

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help="Least squares as a projection you can drag, and a debugger for collinear features.",
)

File = Annotated[Path, Argument(metavar="FILE", help="CSV, xlsx, Parquet, Stata, SPSS or SAS.")]
Features = Annotated[
    str | None, Option(metavar="A,B,...", help="By default, every usable column but the target.")
]
NoIntercept = Annotated[bool, Option("--no-intercept", help="Fit through the origin.")]
Degrees = Annotated[list[str] | None, Option(metavar="COL=K", help="Use COL, COL^2, ... COL^K.")]


def _names(help_text: str) -> Any:
    return Annotated[list[str] | None, Option(metavar="A,B,...", help=help_text)]


def _codes(help_text: str) -> Any:
    return Annotated[list[str] | None, Option(metavar="[COL=]CODE", help=help_text)]


_READING = {
    "factors": _names("Read these columns as factors."),
    "numbers": _names("Read these as numbers. Their other cells count as missing."),
    "skip": _names("Leave these out of the default model."),
    "missing": _codes("A code for a missing value, as in --missing=-99."),
    "not_missing": _codes("A true value that looks like such a code."),
    "sheet": Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet.")],
    "header": Annotated[int | None, Option(metavar="ROW", help="The row of names, or 0 for none.")],
    "encoding": Annotated[str | None, Option(metavar="NAME", help="Such as utf-8 or cp1250.")],
    "decimal": Annotated[options.Decimal | None, Option(help="Settles values such as 1,234.")],
    "dates": Annotated[options.DateOrder | None, Option(help="Settles dates such as 01/02/2024.")],
    "durations": Annotated[options.Clock | None, Option(help="Settles times such as 1:30.")],
    "repeats": Annotated[options.Repeats | None, Option(help="Settles repeated column names.")],
    "case": Annotated[options.Case | None, Option(help="Settles labels that differ in case.")],
    "extra": Annotated[options.Extra | None, Option(help="Settles rows longer than the header.")],
    "series": Annotated[options.Series | None, Option(help="Where each variable lies.")],
    "totals": Annotated[options.Totals | None, Option(help="Settles rows called Total.")],
}
_QUIET_SECONDS = 0.7


def _with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer takes a command's options from its signature, so they replace `**reading` there."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _READING.items()
    ]
    command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    command.__annotations__ |= _READING
    return command


@app.command()
@_with_reading_options
def serve(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to open.")] = None,
    target: Annotated[
        str | None, Option(metavar="COL", help="By default, the last numbers.")
    ] = None,
    features: Features = None,
    no_intercept: NoIntercept = False,
    degree: Degrees = None,
    host: Annotated[str, Option(help="0.0.0.0 opens it to your network.")] = "127.0.0.1",
    port: Annotated[int | None, Option(min=0, max=65535, help="8050, or else a free one.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    prefix: Annotated[str, Option(metavar="/PATH/", help="Serve under this URL path.")] = "/",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A host name that visitors will use.")
    ] = None,
    lessons: Annotated[
        Path | None, Option(metavar="FOLDER", help="Offer the lesson files in this folder.")
    ] = None,
    **reading: Any,
) -> None:
    """Open the app."""
    # Modules hold no garbage, and searching them for it slows the start.
    gc.disable()
    from hatspace.lessons.library import read_folder
    from hatspace.models.plan import default_target
    from hatspace.tables.reader import read_table
    from hatspace.web.launch import launch
    from hatspace.web.opening import Opening

    gc.freeze()
    gc.enable()
    texts = read_folder(lessons) if lessons else None
    opening = None
    if file is not None:
        with _progress_bar():
            table = read_table(file, options.ReadOptions(**reading), [target] if target else None)
            model = _model(target or default_target(table), features, no_intercept, degree)
            opening = Opening(file.name, table, model)
        del table
    elif target or features or degree or no_intercept:
        raise InputError("A model needs a FILE, as in: hatspace serve data.csv --target price")
    launch(
        opening,
        host,
        port,
        prefix,
        allow_host or [],
        browser=not no_browser,
        block=True,
        lessons=texts,
    )


@app.command()
@_with_reading_options
def diagnose(
    file: File,
    target: Annotated[str, Option(metavar="COL", help="The column to explain.")],
    features: Features = None,
    no_intercept: NoIntercept = False,
    degree: Degrees = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    fitted: Annotated[bool, Option("--fitted", help="Add figures by row to --json.")] = False,
    html: Annotated[Path | None, Option(metavar="OUT", help="Write an HTML report.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on Dask.")] = None,
    **reading: Any,
) -> None:
    """Say which columns overlap, and whether it matters."""
    from hatspace.diagnosis.report import make_report
    from hatspace.tables.reader import read_table

    if fitted and not as_json:
        raise InputError("--fitted goes with --json.")
    if html and as_json:
        raise InputError("Choose one of --json and --html.")
    if html and html.exists() and file.exists() and html.samefile(file):
        raise InputError("--html names the data file, which would be overwritten.")
    model = _model(target, features, no_intercept, degree)
    used = [model.target, *(model.features or ())]
    with _progress_bar(), ExitStack() as cluster:
        table = read_table(file, options.ReadOptions(**reading), used)
        if scheduler:
            from hatspace.tables.cluster import on_cluster

            table = cluster.enter_context(on_cluster(table, scheduler))
        report = make_report(table, model).with_rows()
        record = report.to_dict(fitted) if as_json else None
    if as_json:
        print(json.dumps(record, allow_nan=False))
    elif html:
        try:
            html.write_text(report.to_html(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {html}: {error.strerror}.") from error
        print(f"Wrote {html}", file=sys.stderr)
    else:
        from hatspace.diagnosis.terminal import print_report

        print_report(report, Console(width=None if sys.stdout.isatty() else 120))


lesson_commands = typer.Typer(rich_markup_mode=None, help="Work with lesson files.")
app.add_typer(lesson_commands, name="lessons")


@lesson_commands.command("check")
def check_lessons(folder: Annotated[Path, Argument(metavar="FOLDER")]) -> None:
    """Run every step and claim. Exits with 1 if any has a fault."""
    from hatspace.lessons.checking import folder_faults

    found = folder_faults(folder)
    for name, faults in found.items():
        for line in faults or ["no faults"]:
            print("".join(filter(str.isprintable, f"{name}: {line}")))
    if any(found.values()):
        raise typer.Exit(1)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Some terminals cannot show ᵀ or Chinese.
    try:
        app(arguments, prog_name="hatspace")
    except InputError as error:
        print("".join(filter(str.isprintable, f"hatspace: {error}")), file=sys.stderr)
        sys.exit(2)


def _model(
    target: str, features: str | None, no_intercept: bool, degrees: list[str] | None
) -> Model:
    powers = []
    for entry in degrees or []:
        name, _, power = entry.rpartition("=")
        if not name or not power.strip().isdecimal():
            raise InputError(f"--degree takes COL=K, such as x=3, not {entry!r}.")
        powers.append((name, int(power)))
    # Read as a CSV row, so that a name with a comma can be quoted.
    names = None if features is None else next(csv.reader([features], skipinitialspace=True))
    return Model(target, None if names is None else (*names,), not no_intercept, (*powers,))


@contextmanager
def _progress_bar() -> Iterator[None]:
    """On standard error, and only once the work has proved slow."""
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=sys.stderr.isatty())
    task, start = bar.add_task(""), time.monotonic()

    def show(stage: str, share: float) -> None:
        bar.update(task, description=stage, completed=100 * share)
        if time.monotonic() - start > _QUIET_SECONDS:
            bar.start()

    try:
        with progress.watched_by(show):
            yield
    finally:
        if bar.live.is_started:
            bar.stop()
