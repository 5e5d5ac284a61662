"""The large tables that the server holds, each under an id that cannot be guessed."""

import secrets
import threading
import time
from dataclasses import dataclass

from hatspace import limits
from hatspace.errors import InputError, NoRoomError
from hatspace.tables.table import Table


@dataclass
class _Entry:
    table: Table
    last_used: float
    owner: str | None
    """The tab that uploaded it. Its next upload replaces this one."""


class Store:
    def __init__(self) -> None:
        self._uploads: dict[str, _Entry] = {}
        self._pinned: dict[str, Table] = {}
        self._lock = threading.Lock()

    def add(self, table: Table, pinned: bool = False, owner: str | None = None) -> str:
        """A pinned table is the one that the server was started on. It never expires."""
        key = secrets.token_urlsafe(24)
        if pinned:
            self._pinned[key] = table
            return key
        self.drop_expired()
        with self._lock:
            if table.size > self._room(owner):
                raise NoRoomError
            self._uploads[key] = _Entry(table, time.monotonic(), owner)
        return key

    def room(self, owner: str | None = None) -> int:
        """The bytes that this tab's next table may take. More would cost another visitor's work."""
        self.drop_expired()
        with self._lock:
            return self._room(owner)

    def release(self, owner: str, keep: str | None) -> None:
        """Free this tab's tables, except the one with the id `keep`."""
        with self._lock:
            self._uploads = {
                key: entry
                for key, entry in self._uploads.items()
                if entry.owner != owner or key == keep
            }

    def get(self, key: str) -> Table:
        """It also restarts the table's time to expiry."""
        if entry := self._uploads.get(key):
            entry.last_used = time.monotonic()
            return entry.table
        if key in self._pinned:
            return self._pinned[key]
        raise InputError(
            "The server no longer holds this table: another file replaced it, it expired, or the "
            "server restarted. Open the file again."
        )

    def holds(self, key: str) -> bool:
        return key in self._uploads or key in self._pinned

    def drop_expired(self) -> None:
        oldest = time.monotonic() - limits.STORED_SECONDS
        with self._lock:
            self._uploads = {k: e for k, e in self._uploads.items() if e.last_used > oldest}

    def _room(self, owner: str | None) -> int:
        others = [e for e in self._uploads.values() if owner is None or e.owner != owner]
        if len(others) >= limits.STORED_TABLES:
            return 0
        return limits.STORED_BYTES - sum(entry.table.size for entry in others)
