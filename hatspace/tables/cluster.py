"""Passes over a table, run on Dask. Only small results come back from the workers."""

import copy
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import Any

from hatspace.errors import InputError
from hatspace.tables.batch import Batch
from hatspace.tables.cleaner import Cleaner
from hatspace.tables.frames import frame_columns, named
from hatspace.tables.header import name_columns
from hatspace.tables.options import ReadOptions
from hatspace.tables.profile import Profiles, add_profiles, profile_batch
from hatspace.tables.table import HEAD_ROWS, Table

_BATCHES_IN_FLIGHT = 8


def read_dask_frame(frame: Any, options: ReadOptions) -> Table:
    """Each partition is a batch, cleaned where it lives."""
    import dask

    header = name_columns(dict(enumerate(map(str, frame.columns))), options)
    first_rows = frame.head(10 * HEAD_ROWS, npartitions=-1)
    if not len(first_rows):
        raise InputError("The table has no rows.")
    decided = Cleaner(options)
    head = decided.clean(named(header, frame_columns(first_rows)[1]))
    partitions = frame.to_delayed()

    def clean(partition: Any, rows_before: int) -> Batch:
        cleaner = copy.deepcopy(decided)
        cleaner.rows = rows_before
        return cleaner.clean(named(header, frame_columns(partition)[1]))

    def survey(partition: Any) -> tuple[int, Profiles]:
        return len(partition), profile_batch(clean(partition, 0))

    surveys = dask.compute(*map(dask.delayed(survey), partitions))
    starts = list(itertools.accumulate((rows for rows, _ in surveys), initial=0))

    def run(work: Callable[[Batch], Any]) -> Iterator[Any]:
        task = dask.delayed(lambda partition, start: work(clean(partition, start)))
        return iter(dask.compute(*map(task, partitions, starts)))

    columns = reduce(add_profiles, (profiles for _, profiles in surveys))
    return Table(columns, head.take(slice(HEAD_ROWS)), run, (*decided.notes(),), header.set_aside)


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
