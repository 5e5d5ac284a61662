"""The HTTP side of the app: dialogs, downloads and uploads. Each request brings its own scene."""

import tempfile
from collections.abc import Callable, Iterator
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, WebSocket
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse

from hatspace import limits
from hatspace.pages import dialogs
from hatspace.pages.checks import can_check_all_rows, checks_panel
from hatspace.pages.comparison import diagnosed
from hatspace.pages.saved_report import write_report
from hatspace.scenes.files import save_scene
from hatspace.scenes.scene import scene_from
from hatspace.scenes.study import Study
from hatspace.web.live import converse
from hatspace.web.site import Site
from hatspace.web.uploads import Uploads

Plain = Annotated[dict[str, Any], Body()]


def write_model(study: Study, file: IO[bytes]) -> None:
    from hatspace.pages.script import write_script  # Slow to import.

    write_script(diagnosed(study), file)


WRITERS: dict[str, Callable[[Study, IO[bytes]], None]] = {
    "scene": lambda study, file: save_scene(study.scene, study.store, file),
    "report": write_report,
    "script": write_model,
}


def api_routes(site: Site) -> APIRouter:
    router, uploads = APIRouter(), Uploads(site)

    async def on_scene(plain: Any, tab: str, work: Callable[[Study], Any]) -> Any:
        return await site.workers.run(tab, lambda: work(Study(scene_from(plain), site.store)))

    @router.websocket("/socket")
    async def socket(socket: WebSocket) -> None:
        await converse(socket, site)

    @router.post("/upload")
    async def upload(request: Request) -> JSONResponse:
        return JSONResponse(await uploads.receive(request))

    @router.post("/checks")
    async def checks(scene: Plain) -> HTMLResponse:
        return HTMLResponse(
            await on_scene(scene, "", lambda study: checks_panel(study, can_check_all_rows(study)))
        )

    @router.post("/working")
    async def working(scene: Plain) -> HTMLResponse:
        return HTMLResponse(await on_scene(scene, "", dialogs.working))

    @router.post("/share")
    async def share(scene: Plain, address: Annotated[str, Body()]) -> HTMLResponse:
        return HTMLResponse(
            await on_scene(
                scene, "", lambda study: dialogs.share(study.scene, address, site.room_origin)
            )
        )

    @router.post("/files/{kind}")
    async def download(
        kind: Literal["scene", "report", "script"], scene: Plain, tab: str = ""
    ) -> StreamingResponse:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        await on_scene(scene, tab, lambda study: WRITERS[kind](study, file))
        return StreamingResponse(_read_once(file), media_type="application/octet-stream")

    return router


def _read_once(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(limits.MEGABYTE):
            yield block
