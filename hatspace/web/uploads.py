"""A visitor's file: streamed to a private folder, read, and deleted at once."""

import asyncio
import tempfile
import threading
from pathlib import Path
from typing import Any

from fastapi import Request
from starlette.requests import ClientDisconnect

from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.models.plan import default_target
from hatspace.pages.dialogs import reading
from hatspace.pages.site import Site
from hatspace.scenes.files import is_scene_file, open_scene
from hatspace.scenes.scene import plain_scene
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.tables.options import ReadOptions
from hatspace.tables.reader import read_table
from hatspace.web.work import Workers
from hatspace.wording import shortened

_READERS = 2


class Uploads:
    def __init__(self, site: Site, workers: Workers) -> None:
        self._workers = workers
        self._site = site
        self._bytes_on_disk = 0
        self._readers = asyncio.Semaphore(_READERS)

    async def receive(self, request: Request) -> dict[str, Any]:
        size = int(request.headers["content-length"])
        if size > limits.UPLOAD_BYTES:
            raise InputError(reading.TOO_LARGE)
        if self._bytes_on_disk + size > limits.STORED_BYTES:
            raise InputError("The server is busy with other uploads. Try again in a minute.")
        self._bytes_on_disk += size
        try:
            with tempfile.TemporaryDirectory(prefix="hatspace-") as folder:
                # The visitor's name for the file is only ever shown, never used as a path.
                path = Path(folder, "upload")
                with path.open("wb") as file:
                    async for chunk in request.stream():
                        file.write(chunk)
                async with self._readers:
                    return await self._read_unless_cancelled(request, path)
        except ClientDisconnect as error:
            raise InputError("Cancelled.") from error
        finally:
            self._bytes_on_disk -= size

    async def _read_unless_cancelled(self, request: Request, path: Path) -> dict[str, Any]:
        query, cancelled = dict(request.query_params), threading.Event()
        # The only message still to come is that the browser has hung up.
        watcher = asyncio.ensure_future(request.receive())
        watcher.add_done_callback(lambda _: cancelled.set())
        try:
            return await self._workers.run(
                query.get("tab", ""), lambda: self._read(path, query), cancelled
            )
        finally:
            watcher.cancel()

    def _read(self, path: Path, query: dict[str, Any]) -> dict[str, Any]:
        from hatspace.tables.workbook import sheet_names  # Slow to import.

        store, name, sheet = (
            self._site.store,
            shortened(query.get("name", "Your data"), 80),
            query.get("sheet") or None,
        )
        try:
            if is_scene_file(path):
                scene = open_scene(path, store)
                return {
                    "scene": plain_scene(scene),
                    "reading": {"opened": scene.data.name},
                }
            options = ReadOptions(
                sheet, None, query.get("decimal"), query.get("dates"), query.get("repeats")
            )
            table = read_table(path, options)
            scene = scene_of(name, table, Model(default_target(table)), store)
            _ = Study(
                scene, store
            ).problem  # A table that cannot be fitted must not replace one that can.
        except InputError as error:
            return {"reading": reading.refusal(error, sheet_names(path), sheet)}
        return {
            "scene": plain_scene(scene),
            "reading": reading.preview(table, scene, sheet_names(path), sheet),
        }
