"""Batches kept for later passes: in memory up to a budget, and beyond it on disk."""

import math
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import IO, ClassVar

from hatspace.errors import NoRoomError
from hatspace.limits import MEGABYTE
from hatspace.tables.batch import Batch

_MEMORY_BYTES = 256 * MEGABYTE


class Spool:
    most_bytes: ClassVar[float] = math.inf
    """A process that reads one upload sets this to the room that the server has left."""

    def __init__(self) -> None:
        self._kept: list[Batch | int] = []
        """A batch, or its offset in the file."""
        self._size = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def append(self, batch: Batch) -> None:
        """Raises `NoRoomError` once the batches outgrow `most_bytes`."""
        self._size += batch.size
        if self._size > self.most_bytes:
            raise NoRoomError
        if self._size <= _MEMORY_BYTES:
            self._kept.append(batch)
            return
        if self._file is None:
            # It has no name, so nobody else can open it, and it goes when the process does.
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._kept.append(self._file.tell())
        pickle.dump(batch, self._file, protocol=5)

    def __iter__(self) -> Iterator[Batch]:
        return (kept if isinstance(kept, Batch) else self._load(kept) for kept in self._kept)

    def _load(self, offset: int) -> Batch:
        assert self._file is not None
        with self._lock:
            self._file.seek(offset)
            batch: Batch = pickle.load(self._file)
        return batch
