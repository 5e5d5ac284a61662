"""No visitor's file or abandoned work hurts the server or its other visitors."""

import asyncio
import gzip
import json
import os
import signal
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

import hatspace
from hatspace import limits, progress
from hatspace.web import routes
from hatspace.web.work import Workers
from tests.browser.driver import served
from tests.tables.test_large_tables import far_cell
from tests.web.test_server import SCENE, STILL, TABLE, ask, fetch
from tests.web.test_server import socket as websocket

LONG = ("x,y\n" + "".join(f"{at},{at % 7}\n" for at in range(500))).encode()


@pytest.fixture(scope="module")
def url():
    app = hatspace.explore(TABLE, target="y", browser=False, block=False)
    yield app.url
    app.stop()


def upload(url, content, query=""):
    return json.loads(fetch(f"{url}api/upload?{query}", content)[1])


def begun(url, path, body, length=None):
    """A request whose connection the caller holds open, or drops."""
    place = urlsplit(url)
    line = socket.create_connection((place.hostname, place.port), timeout=20)
    head = f"POST /api/{path} HTTP/1.1\r\nHost: {place.netloc}\r\nContent-Type: application/json"
    line.sendall(f"{head}\r\nContent-Length: {length or len(body)}\r\n\r\n".encode() + body)
    return closing(line)


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Endless:
    """Work that goes on until it is stopped."""

    def __init__(self):
        self.started, self.stopped = threading.Event(), threading.Event()

    def __call__(self, *_):
        self.started.set()
        try:
            while True:
                progress.report("Fitting", 0.5)
                time.sleep(0.01)
        finally:
            self.stopped.set()


def test_a_workbook_that_aborts_its_library_leaves_the_server_up(url, tmp_path):
    far_cell(tmp_path / "far.xlsx")
    assert "too large" in upload(url, (tmp_path / "far.xlsx").read_bytes())["reading"]["problem"]
    assert "scene" in upload(url, LONG)


def test_stalled_uploads_block_nobody_and_time_out(url, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 2)
    with ExitStack() as lines:
        stalled = [
            lines.enter_context(begun(url, "upload", b"x,y\n", limits.UPLOAD_BYTES))
            for _ in range(5)
        ]
        assert "scene" in upload(url, LONG)
        assert [line.recv(12) for line in stalled] == [b"HTTP/1.1 408"] * 5


def test_work_stops_when_its_visitor_hangs_up(url, monkeypatch):
    monkeypatch.setitem(routes.WRITERS, "report", work := Endless())
    with begun(url, "files/report", json.dumps(SCENE).encode()):
        assert work.started.wait(20)
        assert not work.stopped.wait(0.2)
    assert work.stopped.wait(20)


def test_work_stops_at_the_time_limit(url, monkeypatch):
    monkeypatch.setitem(routes.WRITERS, "report", work := Endless())
    monkeypatch.setattr(limits, "WORK_SECONDS", 0.3)
    with begun(url, "files/report", json.dumps(SCENE).encode()) as line:
        assert line.recv(12) == b"HTTP/1.1 400"
        assert work.stopped.wait(20)


def test_a_busy_tab_keeps_no_other_waiting_and_newer_work_replaces_older():
    async def visit():
        workers, older = Workers(), Endless()
        replaced = asyncio.create_task(workers.run("busy", older, "report"))
        others = [asyncio.create_task(workers.run("busy", Endless())) for _ in range(40)]
        await asyncio.sleep(0.05)
        assert await workers.run("other", lambda: 7) == 7
        others.append(asyncio.create_task(workers.run("busy", Endless(), "report")))
        with pytest.raises(hatspace.InputError, match="Cancelled"):
            await replaced
        assert not any(task.done() for task in others)

    asyncio.run(asyncio.wait_for(visit(), 20))


def test_a_tabs_next_upload_frees_its_last_and_no_other(url, monkeypatch):
    def is_held(scene):
        with websocket(url) as connection:
            return "error" not in ask(connection, scene=scene, action=STILL)

    first, others = (upload(url, LONG, f"tab={tab}")["scene"] for tab in ("one", "other"))
    assert "scene" not in upload(url, b"x,y\n", "tab=one")
    assert is_held(first)
    second = upload(url, LONG, "tab=one")["scene"]
    assert [*map(is_held, (first, second, others))] == [False, True, True]
    monkeypatch.setattr(limits, "STORED_BYTES", 10_000)
    assert "does not fit" in upload(url, LONG, "tab=third")["reading"]["problem"]


def test_a_large_scene_is_refused_in_words(url):
    with websocket(url) as connection:
        scene = SCENE | {"data": SCENE["data"] | {"name": "x" * limits.MESSAGE_BYTES}}
        assert "more than 4 MB" in ask(connection, scene=scene, action=STILL)["error"]
    essays = "".join(f"{at},{at % 7},{at}{'word ' * 9000}\n" for at in range(100))
    data = upload(url, f"x,y,essay\n{essays}".encode())["scene"]["data"]
    assert (list(data["columns"]), list(data["set_aside"])) == (["x", "y"], ["essay"])
    labels = "".join(f"{at},{at % 7},{at % 2}{'word ' * 9000}\n" for at in range(100))
    assert "more than 4 MB" in upload(url, f"x,y,label\n{labels}".encode())["reading"]["problem"]


def test_a_table_with_too_many_terms_or_too_large_a_number_opens(url):
    rows = (f"{f'L{at % 200},' * 6}{at}e200,{at % 7}\n" for at in range(400))
    scene = upload(url, f"a,b,c,d,e,f,huge,y\n{''.join(rows)}".encode())["scene"]
    assert scene["model"]["features"] == list("abcdef")


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT"])
def test_a_signal_ends_a_busy_server_and_leaves_no_upload(tmp_path, name):
    slow = gzip.compress(b"x,y\n") + gzip.compress(b"1,2\n" * 2**22) * 100
    options = {"env": {**os.environ, "TMPDIR": str(tmp_path)}, "stderr": subprocess.PIPE}

    def restore_signals():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with (
        served(preexec_fn=restore_signals, **options) as server,
        begun(server.url, "upload", slow),
        begun(server.url, "upload", b"x,y\n", 1000),
    ):
        until(lambda: len(list(tmp_path.glob("*/upload"))) == 2)
        server.send_signal(getattr(signal, name))
        assert server.wait(10) == 0
        assert "Traceback" not in server.stderr.read()
    assert not list(tmp_path.iterdir())
