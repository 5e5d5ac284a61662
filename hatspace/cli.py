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
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.console import Console
from typer import Argument, Option

from hatspace import progress
from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.tables import options

if TYPE_CHECKING:
    from hatspace.request import Request
    from hatspace.tables.table import Table
    from hatspace.treatment import Treatment

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help="Least squares as a projection you can drag, and a debugger for collinear features.",
)

File = Annotated[Path, Argument(metavar="FILE", help="CSV, xlsx, Parquet, Stata, SPSS or SAS.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on Dask.")]


def _names(help_text: str) -> Any:
    return Annotated[list[str] | None, Option(metavar="A,B,...", help=help_text)]


def _codes(help_text: str) -> Any:
    return Annotated[list[str] | None, Option(metavar="[COL=]CODE", help=help_text)]


_MODEL = {
    "target": Annotated[str | None, Option(metavar="COL", help="The column to explain.")],
    "features": Annotated[
        str | None,
        Option(metavar="A,B,...", help="By default, every usable column but the target."),
    ],
    "exclude": _names("Leave these columns out."),
    "no_intercept": Annotated[
        bool | None, Option("--no-intercept", help="Fit through the origin.")
    ],
    "degree": Annotated[
        list[str] | None, Option(metavar="COL=K", help="Use COL, COL^2, ... COL^K.")
    ],
    "formula": Annotated[
        str | None,
        Option(metavar="TEXT", help="The model as in R: 'log(y) ~ a * b + C(c) | firm + year'."),
    ],
    "weights": Annotated[str | None, Option(metavar="COL", help="Fit by weighted least squares.")],
    "gaps_as_level": Annotated[
        bool | None, Option("--gaps-as-level", help="Keep a factor's gaps as a level of their own.")
    ],
}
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


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer takes a command's options from its signature, so they replace `**shared` there."""
    file, *own, _ = inspect.signature(command).parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    model, reading = (
        [inspect.Parameter(name, keyword, default=None, annotation=it) for name, it in kind.items()]
        for kind in (_MODEL, _READING)
    )
    parameters = [file, *model, *(each.replace(kind=keyword) for each in own), *reading]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ |= _MODEL | _READING
    return command


@app.command()
@_with_shared_options
def serve(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to open.")] = None,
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
    **shared: Any,
) -> None:
    """Open the app. The target is by default the last column of numbers."""
    # Modules hold no garbage, and searching them for it slows the start.
    gc.disable()
    from hatspace.lessons.library import read_folder
    from hatspace.web.launch import launch
    from hatspace.web.opening import Opening

    gc.freeze()
    gc.enable()
    texts = read_folder(lessons) if lessons else None
    opening = None
    if file is not None:
        with _progress_bar():
            opening = Opening(file.name, *_request(shared).read_to_show(file, _reading(shared)))
    elif any(shared[name] for name in _MODEL):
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
@_with_shared_options
def diagnose(
    file: File,
    as_json: AsJson = False,
    fitted: Annotated[bool, Option("--fitted", help="Add figures by row to --json.")] = False,
    html: Annotated[Path | None, Option(metavar="OUT", help="Write an HTML report.")] = None,
    test: Annotated[
        list[str] | None,
        Option(metavar="HYPOTHESIS", help="An F test, as in 'a, b' or 'a + b = 1'."),
    ] = None,
    export: Annotated[
        Literal["statsmodels", "r"] | None,
        Option(help="Print the code that fits this model there."),
    ] = None,
    fail_on: Annotated[
        str | None, Option(metavar="LEVEL", help="Exit with 1 at this level or a worse one.")
    ] = None,
    scheduler: Scheduler = None,
    **shared: Any,
) -> None:
    """Say which columns overlap, and whether it matters. With no target, among features alone."""
    from hatspace.diagnosis.report import make_report
    from hatspace.diagnosis.verdict import level_named

    if fitted and not as_json:
        raise InputError("--fitted goes with --json.")
    if sum(map(bool, (as_json, html, export))) > 1:
        raise InputError("Choose one of --json, --html and --export.")
    if html and html.exists() and file.exists() and html.samefile(file):
        raise InputError("--html names the data file, which would be overwritten.")
    failing = None if fail_on is None else level_named(fail_on)
    with _opened(file, shared, scheduler) as (table, model):
        report = make_report(table, model).with_tests(test or ()).with_rows()
        record = report.to_dict(fitted) if as_json else None
    if as_json:
        print(json.dumps(record, allow_nan=False))
    elif export:
        print(report.exported(export).call)
    elif html:
        try:
            html.write_text(report.to_html(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {html}: {error.strerror}.") from error
        print(f"Wrote {html}", file=sys.stderr)
    else:
        from hatspace.diagnosis.rendering.terminal import print_report

        print_report(report, _console())
    if failing and report.reaches(failing):
        raise typer.Exit(1)


@app.command()
def publish(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="New, empty, or published to before.")],
    lessons: Annotated[
        Path | None, Option(metavar="FOLDER", help="Offer the lesson files in this folder.")
    ] = None,
) -> None:
    """Write the app as plain files for any web host."""
    from hatspace.lessons.library import read_folder
    from hatspace.publishing.site import publish as write_site

    texts = read_folder(lessons) if lessons else {}
    size = write_site(folder, texts, lambda stage: print(f"{stage}…", file=sys.stderr))
    print(f"Published {size / 1e6:.0f} MB in {folder}. To try it, run this there:")
    print("python -m http.server --bind 127.0.0.1")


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


@app.command()
@_with_shared_options
def prune(
    file: File,
    max_vif: Annotated[float, Option(metavar="LIMIT", help="Stop once all are under it.")] = 10.0,
    keep: Annotated[list[str] | None, Option(metavar="A,B,...", help="Never drop these.")] = None,
    as_json: AsJson = False,
    scheduler: Scheduler = None,
    **shared: Any,
) -> None:
    """Drop whole features, worst first, until every VIF is under a limit."""
    from hatspace.treatment import pruned

    with _opened(file, shared, scheduler) as (table, model):
        show = _prepared(pruned(table, model, max_vif, _split(keep)), as_json)
    show()


@app.command()
@_with_shared_options
def remedy(
    file: File,
    as_advised: Annotated[bool, Option("--as-advised", help="Drop what the report says.")] = False,
    drop: Annotated[list[str] | None, Option(metavar="A,B,...", help="Drop these.")] = None,
    combine: Annotated[
        list[str] | None, Option(metavar="A,B,...", help="Use the mean of their z-scores.")
    ] = None,
    scaling: Annotated[
        Literal["centre", "standardise"] | None, Option(help="Rescale the features.")
    ] = None,
    ridge: Annotated[str | None, Option(metavar="auto|PENALTY", help="Shrink by ridge.")] = None,
    components: Annotated[
        str | None, Option(metavar="auto|COUNT", help="Keep so many principal components.")
    ] = None,
    as_json: AsJson = False,
    scheduler: Scheduler = None,
    **shared: Any,
) -> None:
    """Apply remedies for overlap, and compare the model before and after."""
    from hatspace.treatment import Remedies, treated

    groups = tuple(_split([group]) for group in combine or ())
    remedies = Remedies(as_advised, (*_split(drop),), groups, scaling, ridge, components)
    with _opened(file, shared, scheduler) as (table, model):
        show = _prepared(treated(table, model, remedies), as_json)
    show()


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


@contextmanager
def _opened(
    file: Path, shared: dict[str, Any], scheduler: str | None
) -> Iterator[tuple[Table, Model]]:
    with _progress_bar(), ExitStack() as cluster:
        table, model = _request(shared).read(file, _reading(shared))
        if scheduler:
            from hatspace.tables.cluster import on_cluster

            table = cluster.enter_context(on_cluster(table, scheduler))
        yield table, model


def _prepared(treatment: Treatment, as_json: bool) -> Callable[[], None]:
    """Its passes run now, while the cluster is there. It prints later, once the bar has gone."""
    record = treatment.to_dict()
    if as_json:
        return lambda: print(json.dumps(record, allow_nan=False))
    return lambda: treatment.print_to(_console())


def _reading(shared: dict[str, Any]) -> options.ReadOptions:
    return options.ReadOptions(**{name: shared[name] for name in _READING})


def _request(shared: dict[str, Any]) -> Request:
    from hatspace.request import Request

    degrees = []
    for entry in shared["degree"] or []:
        name, _, power = entry.rpartition("=")
        if not name or not power.strip().isdecimal():
            raise InputError(f"--degree takes COL=K, such as x=3, not {entry!r}.")
        degrees.append((name, int(power)))
    features = None if shared["features"] is None else _split([shared["features"]])
    excluded = _split(shared["exclude"])
    return Request(
        shared["target"],
        features,
        excluded,
        not shared["no_intercept"],
        degrees,
        shared["formula"],
        shared["weights"],
        bool(shared["gaps_as_level"]),
    )


def _split(entries: list[str] | None) -> list[str]:
    """Each is read as a CSV row, so that a name with a comma can be quoted."""
    return [name for row in csv.reader(entries or [], skipinitialspace=True) for name in row]


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else 120)


@contextmanager
def _progress_bar() -> Iterator[None]:
    """On standard error, and only once the work has proved slow."""
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=sys.stderr.isatty())
    task = bar.add_task("")
    start = time.monotonic()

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
