"""Starts the server, from a terminal, a script or a notebook."""

import ipaddress
import signal
import socket
import threading
import time
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import uvicorn

from hatspace import limits
from hatspace.errors import InputError
from hatspace.web import notebooks
from hatspace.web.opening import Opening
from hatspace.web.server import create_server, tidy_prefix

USUAL_PORT = 8050
_DOCUMENTATION_ADDRESS = ("192.0.2.1", 9)
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@dataclass(frozen=True)
class RunningApp:
    url: str
    _server: uvicorn.Server = field(repr=False)
    _thread: threading.Thread = field(repr=False)

    def stop(self) -> None:
        """Returns once the server has ended."""
        self._server.should_exit = True
        self._thread.join()


def launch(
    opening: Opening | None,
    host: str = "127.0.0.1",
    port: int | None = None,
    prefix: str = "/",
    allow_hosts: Sequence[str] = (),
    *,
    browser: bool = True,
    block: bool | None = None,
    lessons: Mapping[str, str] | None = None,
) -> RunningApp:
    """In a terminal it serves until Ctrl+C, and in a notebook it shows a frame and returns.

    `block` overrides that. With no `port`, it takes the usual one, or any that is free.
    """
    listener = _listen(host, port)
    prefix = tidy_prefix(prefix)
    bound, port = listener.getsockname()[:2]
    is_inline = notebooks.in_notebook() and not block
    on_hub = notebooks.hub_prefix(port) if is_inline else None
    prefix = on_hub or prefix
    address = ipaddress.ip_address(bound)
    own = _origin(_LOOPBACK_OF.get(bound, bound), port)
    room = None
    if not address.is_loopback:
        room = _origin(_own_address() if address.is_unspecified else bound, port)
    try:
        application = create_server(opening, prefix, [*allow_hosts], room, bool(on_hub), lessons)
    except InputError:
        listener.close()
        raise
    config = uvicorn.Config(
        application,
        log_level="warning",
        ws_max_size=limits.REQUEST_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while not server.started and thread.is_alive():
        time.sleep(0.005)
    app = RunningApp(own + prefix, server, thread)

    if is_inline:
        notebooks.show(app.url, on_hub)
        return app
    if block is not False:
        _end_on_signals()
    print(f"Hatspace is at {app.url}", flush=True)
    if room:
        print(_exposure(room + prefix, opening), flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(app.url,), daemon=True).start()
    if block is not False:
        print("Press Ctrl+C to stop.", flush=True)
        _wait(app, thread)
    return app


def _end_on_signals() -> None:
    """A closed terminal or a request to terminate acts as Ctrl+C, so no upload is left behind."""
    if threading.current_thread() is threading.main_thread():
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, signal.default_int_handler)


def _wait(app: RunningApp, thread: threading.Thread) -> None:
    with suppress(KeyboardInterrupt):
        while thread.is_alive():
            time.sleep(0.2)
    app.stop()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def _origin(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _own_address() -> str:
    """Connecting a UDP socket sends nothing. It only asks which interface would be used."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(_DOCUMENTATION_ADDRESS)
        return str(probe.getsockname()[0])
    return f"{socket.gethostname()}.local"


def _exposure(url: str, opening: Opening | None) -> str:
    shown = f" They can see and download all of {opening.name!r}." if opening else ""
    return (
        f"The room can reach it at {url}\n"
        "Anyone on this network can use it and upload tables, with no password and no encryption."
        f"{shown} They cannot see each other's work or other files on this computer."
    )
