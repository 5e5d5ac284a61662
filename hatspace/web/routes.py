"""The HTTP side of the app: the socket, downloads and uploads."""

import tempfile
from collections.abc import Iterator
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, WebSocket
from fastapi.responses import JSONResponse, StreamingResponse

from hatspace import limits
from hatspace.pages.site import Site
from hatspace.scenes.scene import scene_from
from hatspace.web.live import converse
from hatspace.web.own_files import WRITERS
from hatspace.web.uploads import Uploads
from hatspace.web.work import Workers

Plain = Annotated[dict[str, Any], Body()]


def api_routes(site: Site, workers: Workers) -> APIRouter:
    router = APIRouter()
    uploads = Uploads(site, workers)

    @router.websocket("/socket")
    async def socket(socket: WebSocket) -> None:
        await converse(socket, site, workers)

    @router.post("/upload")
    async def upload(request: Request) -> JSONResponse:
        return JSONResponse(await uploads.receive(request))

    @router.post("/files/{kind}")
    async def download(
        kind: Literal["scene", "report", "script"], scene: Plain, tab: str = ""
    ) -> StreamingResponse:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        await workers.run(tab, lambda: WRITERS[kind](site.studies.of(scene_from(scene)), file))
        return StreamingResponse(_read_once(file), media_type="application/octet-stream")

    return router


def _read_once(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(limits.MEGABYTE):
            yield block
