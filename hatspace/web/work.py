"""Slow work runs in threads, so that the event loop stays free to carry drags."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from hatspace import limits, progress
from hatspace.errors import InputError

_REPORT_SECONDS = 0.25
_SILENT_SECONDS = 0.7
_THREADS = 16
_THREADS_A_TAB = 4
"""So that one visitor cannot take them all."""


class _StoppedError(Exception):
    """Raised in a thread, at its next report of progress, once nobody waits for it."""


class Workers:
    def __init__(self) -> None:
        self.listeners: dict[str, Callable[[Any], None]] = {}
        """By tab: what to call, on the loop, with its progress."""
        self._threads = asyncio.Semaphore(_THREADS)
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._latest: WeakValueDictionary[tuple[str, str], threading.Event] = WeakValueDictionary()

    async def run[Result](
        self, tab: str, work: Callable[[], Result], purpose: str | None = None
    ) -> Result:
        """It stops if its task is cancelled, or if the tab asks again with the same purpose."""
        loop = asyncio.get_running_loop()
        stop = threading.Event()
        last_report = time.monotonic()
        shown = False
        if purpose is not None:
            if earlier := self._latest.get((tab, purpose)):
                earlier.set()
            self._latest[tab, purpose] = stop

        def tell(state: Any) -> None:
            nonlocal shown
            shown = True
            if (listener := self.listeners.get(tab)) and (state is None or not stop.is_set()):
                listener(state)

        def report(stage: str, share: float) -> None:
            nonlocal last_report
            if stop.is_set():
                raise _StoppedError
            if time.monotonic() - last_report > _REPORT_SECONDS:
                last_report = time.monotonic()
                loop.call_soon_threadsafe(tell, [stage, share])

        def break_silence() -> None:
            """Work that takes no pass over the rows reports nothing, but may still be slow."""
            if not shown:
                tell(["Working", None])

        def watched() -> Result:
            with progress.watched_by(report), faults_explained():
                report("Working", 0)
                return work()

        waiting = loop.call_later(_SILENT_SECONDS, break_silence)
        try:
            async with asyncio.timeout(limits.WORK_SECONDS):
                return await self._in_thread(tab, watched)
        except TimeoutError:
            raise InputError(
                f"The server stopped this after {limits.WORK_SECONDS // 60} minutes, its limit. "
                "Use fewer columns, or the command line: hatspace diagnose FILE."
            ) from None
        finally:
            stop.set()
            waiting.cancel()
            if shown:
                tell(None)

    async def _in_thread[Result](self, tab: str, work: Callable[[], Result]) -> Result:
        """Unlike a pool's threads, these do not hold up the end of the process."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Result] = loop.create_future()
        share = self._shares.setdefault(tab, asyncio.Semaphore(_THREADS_A_TAB))

        def finish(settle: Callable[[Any], None], content: Any) -> None:
            # Abandoned work keeps its place until it really ends.
            self._threads.release()
            share.release()
            if not outcome.done():
                settle(content)

        def carry_out() -> None:
            ending: tuple[Callable[[Any], None], Any]
            try:
                ending = outcome.set_result, work()
            except InputError as error:
                ending = outcome.set_exception, error
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(finish, *ending)

        await share.acquire()
        try:
            await self._threads.acquire()
        except asyncio.CancelledError:
            share.release()
            raise
        threading.Thread(target=carry_out, daemon=True).start()
        return await outcome


@contextmanager
def faults_explained() -> Iterator[None]:
    """A fault of ours is logged, and reaches the visitor as a sentence, with their scene intact."""
    try:
        yield
    except InputError:
        raise
    except _StoppedError:
        raise InputError("Cancelled.") from None
    except BaseException as error:  # A panic in a Rust library is no Exception.
        logging.getLogger("hatspace").exception("A request failed")
        raise InputError("Hatspace could not work that out. Your scene is unchanged.") from error
