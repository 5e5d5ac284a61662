"""Thirty clients dragging at once over the real socket, and one dragging beside a 200 MB upload."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from websockets.asyncio.client import connect

from benchmarks.command_line import write_table
from benchmarks.timing import shown
from hatspace import compact_json
from tests.browser.driver import served

UPLOAD = """
import os, sys, urllib.request
with open(sys.argv[2], "rb") as file:
    size = {"Content-Length": os.path.getsize(sys.argv[2])}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert b'"scene"' in direct.open(urllib.request.Request(sys.argv[1], file, size)).read()
"""


async def student(url, keep_going):
    """Sends the next move as soon as the last is answered, as the page does at full speed."""
    random, trips, replies = np.random.default_rng(), [], []
    async with connect(url.replace("http", "ws") + "api/socket", proxy=None) as socket:
        mark = float(random.integers(1000)) / 500
        columns = {"x": [-1, 1, 2], "y": [0, 4, mark]}
        data = {"name": "A student's", "columns": columns, "rows": [1, 2, 3]}
        scene = {"data": data, "model": {"target": "y"}}
        await socket.send(json.dumps({"scene": scene, "action": {"type": "look", "value": "home"}}))
        while (await socket.recv()).startswith('{"progress"'):
            pass
        while keep_going():
            action = {
                "type": "drag_sample",
                "sample": 0,
                "to": random.uniform(-0.9, 0.9, 2).tolist(),
            }
            start = time.perf_counter()
            await socket.send(compact_json.dumps({"action": action}).decode())
            while (reply := await socket.recv()).startswith('{"progress"'):
                pass
            replies.append(reply)
            trips.append(time.perf_counter() - start)
    return trips, replies, mark


def is_wrong(text, mark):
    """Against numpy on the reply's own table, which must hold this client's mark."""
    reply = compact_json.loads(text)
    if "error" in reply:
        return True
    x, y = (column["values"] for column in reply["contents"]["samples"]["columns"][:2])
    rss = float(re.search(r'"rss","data-value":"(.*?)"', text)[1])
    return y[2] != mark or not np.isclose(
        rss, np.sum((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2)
    )


async def measure(label, url, clients, keep_going):
    found = await asyncio.gather(*(student(url, keep_going) for _ in range(clients)))
    trips = [trip for each, _, _ in found for trip in each]
    wrong = sum(is_wrong(reply, mark) for _, replies, mark in found for reply in replies)
    figures = " | ".join(map(shown, np.percentile(trips, [50, 95, 100])))
    print(f"| {label} | {len(trips):,} | {figures} | {wrong} |", flush=True)


def for_seconds(seconds):
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end


if __name__ == "__main__":
    with served() as server, tempfile.TemporaryDirectory() as name:
        asyncio.run(measure("One client", server.url, 1, for_seconds(3)))
        asyncio.run(measure("30 clients", server.url, 30, for_seconds(10)))
        path = write_table(Path(name, "large.csv"), 10**6)
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", UPLOAD, server.url + "api/upload", path]
        ) as upload:
            label = f"One client beside a {path.stat().st_size / 1e6:.0f} MB upload"
            asyncio.run(measure(label, server.url, 1, lambda: upload.poll() is None))
        assert upload.returncode == 0
        print(f"The upload was read and fitted within {shown(time.perf_counter() - start)}.")
