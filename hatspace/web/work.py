"""Slow work runs in threads, so that the event loop stays free to carry drags."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from hatspace import progress
from hatspace.errors import InputError

Result = TypeVar("Result")

_REPORT_SECONDS = 0.25
_SILENT_SECONDS = 0.7


class Workers:
    def __init__(self) -> None:
        self.listeners: dict[str, Callable[[Any], None]] = {}
        """By tab: what to call, on the loop, with its progress."""

    async def run(
        self, tab: str, work: Callable[[], Result], cancelled: threading.Event | None = None
    ) -> Result:
        loop, last_report, shown = asyncio.get_running_loop(), time.monotonic(), False

        def tell(state: Any) -> None:
            nonlocal shown
            shown = True
            if listener := self.listeners.get(tab):
                listener(state)

        def report(stage: str, share: float) -> None:
            nonlocal last_report
            if cancelled is not None and cancelled.is_set():
                raise InputError("Cancelled.")
            if time.monotonic() - last_report > _REPORT_SECONDS:
                last_report = time.monotonic()
                loop.call_soon_threadsafe(tell, [stage, share])

        def break_silence() -> None:
            """Work that takes no pass over the rows reports nothing, but may still be slow."""
            if not shown:
                tell(["Working", None])

        waiting = loop.call_later(_SILENT_SECONDS, break_silence)
        try:
            with progress.watched_by(report), faults_explained():
                return await asyncio.to_thread(work)
        finally:
            waiting.cancel()
            if shown:
                tell(None)


@contextmanager
def faults_explained() -> Iterator[None]:
    """A fault of ours is logged, and reaches the visitor as a sentence, with their scene intact."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        logging.getLogger("hatspace").exception("A request failed")
        raise InputError("Hatspace could not work that out. Your scene is unchanged.") from error
