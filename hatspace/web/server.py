"""Puts the app together: FastAPI for the socket and files, and Dash for the page."""

import asyncio
import mimetypes
import re
import sys
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, RedirectResponse

from hatspace.errors import InputError
from hatspace.pages.app import create_app
from hatspace.pages.site import Site
from hatspace.scenes.examples import example_scene
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.web.guard import Guard
from hatspace.web.hangups import Hangups
from hatspace.web.opening import Opening
from hatspace.web.routes import api_routes
from hatspace.web.work import Workers

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Windows takes these from its registry, where some installers put text/plain."""
_SWEEP_SECONDS = 60
_NO_TELEMETRY: Any = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)
"""FastAPI would otherwise report requests to any exporter that the environment names."""


def create_server(
    opening: Opening | None = None,
    prefix: str = "/",
    allow_hosts: Iterable[str] = (),
    room_origin: str | None = None,
    prefix_is_secret: bool = False,
    lessons: Mapping[str, str] | None = None,
) -> FastAPI:
    """`room_origin` and `lessons` are as in `Site`, and `prefix_is_secret` as in `Guard`."""
    prefix = tidy_prefix(prefix)
    store = Store()
    scene = example_scene()
    if opening is not None:
        scene = scene_of(opening.name, opening.table, opening.model, store, pinned=True)
        # The first pass comes before the page. If there is no fit, the page says why.
        with suppress(InputError):
            _ = Study(scene, store).problem
    workers = Workers()
    site = Site(store, scene, workers.run, prefix, room_origin, lessons or {})
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(_sweep(site))
        usual = sys.getswitchinterval()
        # numpy gives up the interpreter lock many times a frame. Beside a busy thread, each
        # wait for it would take the usual 5 ms, and a drag would stall.
        sys.setswitchinterval(0.0002)
        yield
        sys.setswitchinterval(usual)
        sweeper.cancel()

    server = FastAPI(openapi_url=None, telemetry=_NO_TELEMETRY, lifespan=lifespan)
    server.state.site = site
    server.include_router(api_routes(site, workers), prefix=f"{prefix}api")

    @server.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    if prefix != "/":
        server.add_api_route(prefix[:-1], lambda: RedirectResponse(prefix))
    server.state.dash = create_app(site, server)
    server.add_middleware(Hangups)
    server.add_middleware(
        Guard, allow_hosts=allow_hosts, secret=prefix if prefix_is_secret else None
    )
    return server


def tidy_prefix(prefix: str) -> str:
    """
    >>> tidy_prefix("maths/hat"), tidy_prefix("")
    ('/maths/hat/', '/')
    """
    if not re.fullmatch(r"[\w./~@-]*", prefix, re.ASCII):
        raise InputError(
            f"The prefix must be a plain URL path, such as /hatspace/, not {prefix!r}."
        )
    return re.sub("/+", "/", f"/{prefix}/")


async def _sweep(site: Site) -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        site.studies.drop_expired()
        site.store.drop_expired()
