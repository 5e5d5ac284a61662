"""Runs a reader in a process of its own, under a cap on memory.

A library that aborts, or asks for more than the cap, takes only that process with it. Cancelling
ends the process at once, wherever it is. The process sends back progress, then its results.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from hatspace import progress
from hatspace.errors import InputError

_PATIENCE_SECONDS = 0.1
_MOST_THREADS = 4
"""Each thread's stack and buffers count against the cap."""
_START = "import sys; sys.path[:] = sys.argv[1:]; from hatspace.tables.isolated import main; main()"


def run_isolated(
    work: Callable[..., Iterable[Any]], arguments: tuple[Any, ...], memory: int | None, crash: str
) -> Generator[Any]:
    """What `work(*arguments)` yields. `crash` is the message if the process dies instead."""
    import psutil

    threads = str(min(os.cpu_count() or 1, _MOST_THREADS))
    environment = {"POLARS_MAX_THREADS": threads, **os.environ, "OPENBLAS_NUM_THREADS": "1"}
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )
    assert child.stdin and child.stdout
    messages: queue.Queue[tuple[str, Any]] = queue.Queue(2)
    listener = threading.Thread(target=_listen, args=(child.stdout, messages), daemon=True)
    listener.start()
    state = ("Opening", 0.0)
    reader = None
    try:
        pickle.dump(memory, child.stdin)
        pickle.dump((work, arguments), child.stdin)
        child.stdin.flush()
        while True:
            progress.report(*state)
            with suppress(psutil.NoSuchProcess):  # The listener will say how it ended.
                if memory and reader and reader.memory_info().rss > memory:
                    raise InputError(crash)
            try:
                kind, content = messages.get(timeout=_PATIENCE_SECONDS)
            except queue.Empty:
                continue
            if kind == "started":
                # On Windows the child may be only a launcher, with the reader under it.
                with suppress(psutil.NoSuchProcess):
                    reader = psutil.Process(content)
            elif kind == "progress":
                state = content
            elif kind == "result":
                yield content
            elif kind == "done":
                return
            else:
                raise content or InputError(crash)
    finally:
        child.kill()
        while listener.is_alive():
            with suppress(queue.Empty):
                messages.get(timeout=0.005)
        child.__exit__(None, None, None)


def _listen(pipe: IO[bytes], messages: queue.Queue[tuple[str, Any]]) -> None:
    try:
        while True:
            messages.put(pickle.load(pipe))
    except EOFError, pickle.UnpicklingError:
        messages.put(("error", None))


def main() -> None:
    """The reader's process: it takes its cap and its work on stdin, and replies on stdout."""
    requests = sys.stdin.buffer
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not fall among the replies.

    def send(kind: str, content: Any = None) -> None:
        pickle.dump((kind, content), replies, protocol=5)
        replies.flush()

    _cap_memory(pickle.load(requests))
    work, arguments = pickle.load(requests)
    send("started", os.getpid())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with progress.watched_by(lambda *state: send("progress", state)):
            for result in work(*arguments):
                send("result", result)
        send("done")
    except InputError as error:
        send("error", error)
    except MemoryError:
        send("error")
    except Exception as error:
        send("error", RuntimeError(f"The reader failed: {error!r}"))


def _end_with_parent() -> None:
    """The pipe closes when the parent goes, however it goes."""
    os.read(0, 1)
    os._exit(1)


def _cap_memory(most: int | None) -> None:
    """Linux refuses the memory at once. On other systems the parent's watch has to do."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if most is not None:
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
