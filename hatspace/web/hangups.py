"""Ends a request's work when its visitor hangs up, or stops sending partway."""

import asyncio
from contextlib import suppress

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hatspace import limits

_STALLED = f"Nothing arrived for {limits.STALL_SECONDS} seconds. Try again."


class Hangups:
    """A server tells of a hang-up only to those who listen, and busy handlers do not."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" and scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        inbox: asyncio.Queue[Message] = asyncio.Queue(2)
        has_begun = False
        is_over = False

        async def watched_send(message: Message) -> None:
            nonlocal has_begun, is_over
            has_begun = True
            is_over = message["type"] == "http.response.body" and not message.get("more_body")
            await send(message)

        async def listen() -> None:
            expects_more = scope["type"] == "http"
            while True:
                async with asyncio.timeout(limits.STALL_SECONDS if expects_more else None):
                    message = await receive()
                if message["type"].endswith("disconnect"):
                    return
                expects_more = message.get("more_body", False)
                await inbox.put(message)

        handler = asyncio.ensure_future(self._app(scope, inbox.get, watched_send))
        listener = asyncio.create_task(listen())
        # The server cancels this task only when it stops, and would print that as a fault.
        with suppress(asyncio.CancelledError):
            await asyncio.wait((handler, listener), return_when=asyncio.FIRST_COMPLETED)
        has_stalled = listener.done() and isinstance(listener.exception(), TimeoutError)
        listener.cancel()
        if not is_over:
            handler.cancel()
        with suppress(asyncio.CancelledError):
            await handler
        if scope["type"] == "http" and not has_begun:
            # After a hang-up this goes nowhere, but the server expects some reply.
            status = 408 if has_stalled else 503
            cause = _STALLED if has_stalled else "The server is stopping."
            reply = JSONResponse({"error": cause}, status, {"connection": "close"})
            await reply(scope, receive, send)
        return None
