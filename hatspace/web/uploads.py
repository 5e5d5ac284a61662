"""A visitor's file: streamed to a private folder, read apart from the server, and deleted."""

import asyncio
import tempfile
from dataclasses import fields
from pathlib import Path
from typing import Any

from fastapi import Request
from starlette.datastructures import QueryParams

from hatspace import limits, progress
from hatspace.errors import InputError
from hatspace.pages.dialogs import reading
from hatspace.pages.site import Site
from hatspace.scenes.files import is_scene_file, open_scene
from hatspace.scenes.scene import Scene, plain_scene
from hatspace.scenes.tables import first_model, scene_of
from hatspace.tables.options import LISTS, ReadOptions
from hatspace.tables.reader import options_for, read_upload, sheet_names
from hatspace.web.own_files import is_lesson_name, opened_lesson
from hatspace.web.work import Workers
from hatspace.wording import shortened

_READERS = 3


class Uploads:
    def __init__(self, site: Site, workers: Workers) -> None:
        self._workers = workers
        self._site = site
        self._bytes_on_disk = 0
        self._readers = asyncio.Semaphore(_READERS)

    async def receive(self, request: Request) -> dict[str, Any]:
        if int(request.headers["content-length"]) > limits.UPLOAD_BYTES:
            raise InputError(reading.TOO_LARGE)
        query = request.query_params
        size = 0
        try:
            with tempfile.TemporaryDirectory(
                prefix="hatspace-", ignore_cleanup_errors=True
            ) as folder:
                # The visitor's name for the file is only ever shown, never used as a path.
                path = Path(folder, "upload")
                with path.open("wb") as file:
                    # Only bytes that have come count, so a stalled upload holds no room.
                    async for chunk in request.stream():
                        size += len(chunk)
                        self._bytes_on_disk += len(chunk)
                        if self._bytes_on_disk > limits.STORED_BYTES:
                            raise InputError("The server is busy with uploads. Try again shortly.")
                        file.write(chunk)
                async with self._readers:
                    return await self._workers.run(
                        query.get("tab", ""), lambda: self._read(path, query)
                    )
        finally:
            self._bytes_on_disk -= size

    def _read(self, path: Path, query: QueryParams) -> dict[str, Any]:
        tab = query.get("tab") or None
        name = shortened(query.get("name", "Your data"), 80)
        try:
            if is_lesson_name(query.get("name", "")):
                return opened_lesson(self._site, path, name)
            if is_scene_file(path):
                scene = open_scene(path, self._site.store, tab)
                return self._opened(scene, {"opened": scene.data.name}, tab)
        except InputError as error:
            return {"reading": {"problem": str(error)}}
        return self._read_table(path, name, query, tab)

    def _read_table(
        self, path: Path, name: str, query: QueryParams, tab: str | None
    ) -> dict[str, Any]:
        store = self._site.store
        options = ReadOptions()
        try:
            options = _options(query)
            table = read_upload(path, options, store.room(tab))
        except InputError as error:
            refusal = reading.refusal(error, sheet_names(path), options, options_for(path))
            return {"reading": refusal}
        shown = reading.preview(table, name, options, options_for(path))
        try:
            model = first_model(table, query.get("target"), [*options.factors, *options.numbers])
            return self._opened(scene_of(name, table, model, store, owner=tab), shown, tab)
        except InputError as error:
            # With the preview, the visitor can switch a column to numbers.
            return {"reading": shown | {"problem": str(error)}}

    def _opened(self, scene: Scene, shown: reading.Reading, tab: str | None) -> dict[str, Any]:
        progress.report("Opening", 1)  # A cancelled upload stops here, and replaces nothing.
        if tab:
            self._site.store.release(tab, keep=scene.data.rest.id if scene.data.rest else None)
            self._site.studies.drop_expired()
        return {"scene": plain_scene(scene), "reading": shown}


def _options(query: QueryParams) -> ReadOptions:
    given: dict[str, Any] = {
        field.name: query.getlist(field.name) if field.name in LISTS else query[field.name]
        for field in fields(ReadOptions)
        if query.get(field.name)
    }
    if row := given.get("header"):
        given["header"] = int(row) if row.isdecimal() and len(row) < 10 else -1  # Which is refused.
    # A column with too many levels to be a factor can then still be absorbed.
    given["identifiers"] = set(given.get("factors", ())) - set(given.get("skip", ()))
    return ReadOptions(**given)
