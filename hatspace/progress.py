"""Long work reports here, and whichever interface started it decides how to show that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_latest: ContextVar[tuple[str, float]] = ContextVar("latest", default=("Working", 0.0))


def report(stage: str, share: float) -> None:
    if listener := _listener.get():
        _latest.set((stage, share))
        listener(stage, share)


def pause() -> None:
    """Lets the listener cancel, partway through a step that has no news."""
    report(*_latest.get())


@contextmanager
def watched_by(listener: Listener) -> Iterator[None]:
    """A listener may raise to cancel the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
