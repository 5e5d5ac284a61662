"""Passes over a table, run on Dask. Only small results come back from the workers."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from hatspace.errors import InputError
from hatspace.tables.batch import Batch
from hatspace.tables.frames import as_text, frame_columns, grid_of
from hatspace.tables.header import name_columns
from hatspace.tables.options import ReadOptions
from hatspace.tables.survey import Converter, Grid, Source, Survey
from hatspace.tables.table import HEAD_ROWS, Table, longer_head

_BATCHES_IN_FLIGHT = 8
_LINES_A_PARTITION = 2**40
"""A partition cannot know how many rows come before it, so each has its own range of lines."""


def open_dask_frame(frame: Any, options: ReadOptions) -> Source:
    """Each partition is a batch, read where it lives."""
    import dask

    header = name_columns(dict(enumerate(map(str, frame.columns))), options)
    first_rows = frame.head(10 * HEAD_ROWS, npartitions=-1)
    if not len(first_rows):
        raise InputError("The table has no rows.")
    partitions = frame.to_delayed()
    lines_before: list[int] = []

    def grid(partition: Any, place: int) -> Grid:
        columns = frame_columns(partition)[1]
        for at, dtype in enumerate(partition.dtypes):
            # Objects may be all numbers in this partition, and codes in the next.
            if dtype == np.dtype(object) and isinstance(columns[at], np.ndarray):
                columns[at] = as_text(partition.iloc[:, at].tolist())
        return grid_of(header, columns, place * _LINES_A_PARTITION)

    def sweep(converter: Converter) -> tuple[Table, Survey]:
        converter.survey(grid(first_rows, 0))  # A first pass takes its guess from these.
        decided = replace(converter, guess=None)

        def survey(partition: Any, place: int) -> tuple[int, Batch, Survey]:
            batch, found = decided.survey(grid(partition, place))
            return len(partition), batch.take(np.arange(min(len(batch), HEAD_ROWS))), found

        places = range(len(partitions))
        results = dask.compute(*map(dask.delayed(survey), partitions, places, strict=True))
        sizes, heads, surveys = zip(*results, strict=True)
        lines_before[:] = itertools.accumulate(sizes, initial=0)
        starts = list(itertools.accumulate((found.rows for found in surveys), initial=0))
        filled = [place for place in places if surveys[place].rows]

        def run(work: Callable[[Batch], Any]) -> Iterator[Any]:
            def task(partition: Any, place: int) -> Any:
                return work(decided.batch(grid(partition, place), starts[place]))

            return iter(dask.compute(*(dask.delayed(task)(partitions[at], at) for at in filled)))

        whole = sum(surveys, Survey())
        return Table(whole.profiles, reduce(longer_head, (heads[at] for at in filled)), run), whole

    def place_of(line: int) -> str:
        partition, row = divmod(line, _LINES_A_PARTITION)
        return f"row {(lines_before[partition] if partition else 0) + row:,}"

    return Source(header, sweep, place_of)


@contextmanager
def on_cluster(table: Table, address: str) -> Iterator[Table]:
    """The same table, with its batches sent to workers, which need no access to the file."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. Install Hatspace with its [dask] extra."
        ) from error
    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}.") from error

    def run(work: Callable[[Batch], Any]) -> Iterator[Any]:
        # A task carries its batch, so the scheduler can rerun it if a worker dies.
        pending: deque[Any] = deque()
        for future in table.run(lambda batch: client.submit(work, batch, pure=False)):
            pending.append(future)
            if len(pending) >= _BATCHES_IN_FLIGHT:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)

    with client:
        try:
            client.wait_for_workers(1, timeout=10)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {address} has no workers.") from error
        yield replace(table, run=run)
