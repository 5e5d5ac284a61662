"""Keeps other web sites out of the app, and the app's pages from calling other hosts."""

import ipaddress
import socket
from collections.abc import Iterable
from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hatspace import limits

POLICY = (
    "default-src 'self' 'unsafe-inline' data: blob:; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval'; form-action 'none'"
)


class Guard:
    def __init__(self, app: ASGIApp, allow_hosts: Iterable[str], secret: str | None) -> None:
        """With a `secret` prefix, that alone admits a request, under whatever name a proxy has."""
        self._secret = secret
        self._app = app
        self._named = {name.lower() for name in allow_hosts}
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own}.local", *self._named}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            status, cause = refusal
            return await JSONResponse({"error": cause}, status)(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = POLICY
                headers["x-content-type-options"] = "nosniff"
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        return await self._app(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        if self._secret is None:
            if refusal := self._foreign(headers):
                return refusal
        elif not compare_digest(scope["path"][: len(self._secret)].encode(), self._secret.encode()):
            return 404, "There is nothing here."
        if scope.get("method") != "POST":
            return None
        if not (size := headers.get("content-length", "")).isdecimal():
            return 411, "The request must state its length."
        if int(size) > limits.REQUEST_BYTES and not scope["path"].endswith("/api/upload"):
            return 413, f"The request is over {limits.REQUEST_BYTES // limits.MEGABYTE} MB."
        return None

    def _foreign(self, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        origin = headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
            source = urlsplit(origin or "")
        except ValueError:
            return 400, "The Host or Origin header is malformed."
        # Another site can point a name of its own at this machine, but never an address.
        if name not in self._names and not _is_address(name):
            return 403, "This host name is not allowed. Start Hatspace with --allow-host NAME."
        if origin and source.netloc != host and source.hostname not in self._named:
            return 403, "Requests from other sites are refused."
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
