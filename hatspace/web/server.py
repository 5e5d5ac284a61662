"""Puts the app together: FastAPI for the socket and files, and Dash for the page."""

import asyncio
import hashlib
import re
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

import orjson
import plotly
from dash import Dash, Input, html
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from markupsafe import Markup

from hatspace import limits
from hatspace.errors import InputError
from hatspace.markup import page
from hatspace.pages import diagnose, solvers
from hatspace.pages.dash_page import DashPage, in_browser
from hatspace.palette import INKS, theme_css
from hatspace.scenes.examples import EXAMPLES, example_scene
from hatspace.scenes.scene import plain_scene
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study
from hatspace.scenes.tables import scene_of
from hatspace.static import ASSETS, PLOTLY_JS
from hatspace.web.guard import Guard
from hatspace.web.opening import Opening
from hatspace.web.routes import api_routes
from hatspace.web.site import Site
from hatspace.web.uploads import TOO_LARGE

_PLOTLY_PATH = f"plotly-{plotly.__version__}.js"
_SWEEP_SECONDS = 60
_NO_TELEMETRY: Any = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)
"""FastAPI would otherwise report requests to any exporter that the environment names."""


def create_server(
    opening: Opening | None = None,
    prefix: str = "/",
    allow_hosts: Iterable[str] = (),
    room_origin: str | None = None,
) -> FastAPI:
    prefix, store, scene = tidy_prefix(prefix), Store(), example_scene()
    if opening is not None:
        scene = scene_of(opening.name, opening.table, opening.model, store, pinned=True)
        _ = Study(scene, store).problem  # The first pass, and any error, come before the page.
    site = Site(store, scene, room_origin)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeper, usual = asyncio.create_task(_sweep(store)), sys.getswitchinterval()
        # numpy gives up the interpreter lock many times a frame. Beside a busy thread, each
        # wait for it would take the usual 5 ms, and a drag would stall.
        sys.setswitchinterval(0.0002)
        yield
        sys.setswitchinterval(usual)
        sweeper.cancel()

    server = FastAPI(openapi_url=None, telemetry=_NO_TELEMETRY, lifespan=lifespan)
    server.state.site = site
    server.include_router(api_routes(site), prefix=f"{prefix}api")

    @server.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    @server.get(prefix + _PLOTLY_PATH)
    async def plotly_js() -> FileResponse:
        return FileResponse(str(PLOTLY_JS), headers={"cache-control": "max-age=31536000"})

    if prefix != "/":
        server.add_api_route(prefix[:-1], lambda: RedirectResponse(prefix))
    _add_dash(server, site, prefix)
    server.add_middleware(Guard, allow_hosts=allow_hosts)
    return server


def tidy_prefix(prefix: str) -> str:
    """
    >>> tidy_prefix("maths/hat"), tidy_prefix("")
    ('/maths/hat/', '/')
    """
    if not re.fullmatch(r"[\w./~-]*", prefix, re.ASCII):
        raise InputError(
            f"The prefix must be a plain URL path, such as /hatspace/, not {prefix!r}."
        )
    return re.sub("/+", "/", f"/{prefix}/")


def _add_dash(server: FastAPI, site: Site, prefix: str) -> None:
    app = Dash(
        "hatspace",
        server=server,  # type: ignore[arg-type]
        url_base_pathname=prefix,
        assets_folder=str(ASSETS),
        include_assets_files=False,  # They are ES modules, which the shell loads itself.
        index_string=_shell(site, prefix),
        title="Hatspace",
        update_title="",
        suppress_callback_exceptions=True,
        enable_mcp=False,
    )
    # Dash starts once the scenes are up. By then the functions that it calls are defined too.
    app.renderer = (
        'document.addEventListener("drawn", () => setTimeout(() => new DashRenderer(), 50), '
        "{ once: true });"
    )
    pages = [
        module.register(DashPage(app, name, site.store, site.workers.run))
        for name, module in (("diagnose", diagnose), ("solvers", solvers))
    ]
    app.layout = html.Div(pages, "pages")
    app.clientside_callback(in_browser("ready"), Input("pages", "id"))


def _shell(site: Site, prefix: str) -> str:
    slots = ("metas", "css", "app_entry", "config", "scripts", "renderer")
    inks = "".join(f".ink-{name}{{color:var(--{name})}}" for name in INKS)
    opening = orjson.dumps(plain_scene(site.opening))
    return str(
        page(
            "shell",
            prefix=prefix,
            plotly=_PLOTLY_PATH,
            opening=hashlib.sha256(opening).hexdigest()[:12],
            dash={slot: f"{{%{slot}%}}" for slot in slots},
            colours=Markup(
                theme_css(":root", "light") + theme_css('[data-theme="dark"]:root', "dark") + inks
            ),
            sheets=sorted(file.name for file in (ASSETS / "css").glob("*.css")),
            modules=sorted(file.name for file in (ASSETS / "js").glob("*.js")),
            examples=EXAMPLES,
            most_bytes=limits.UPLOAD_BYTES,
            too_large=TOO_LARGE,
        )
    )


async def _sweep(store: Store) -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        store.drop_expired()
