"""The socket that carries the frames of a drag, and news of slow work."""

import asyncio
import time
from contextlib import suppress
from secrets import token_hex
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from hatspace.errors import InputError
from hatspace.pages.site import Site
from hatspace.web.conversation import Conversation, message_in, refusal
from hatspace.web.work import Workers, faults_explained

_QUICK_SECONDS = 0.008
_HUNG_UP = (WebSocketDisconnect, RuntimeError)
"""The second is what a send raises once the socket has closed."""


class _TimedConversation(Conversation):
    _cost = float("inf")

    def is_quick(self, message: dict[str, Any]) -> bool:
        """A small frame takes less time than a hand-over to a busy thread would."""
        return "scene" not in message and self._cost < _QUICK_SECONDS

    def answer(self, message: dict[str, Any]) -> bytes:
        start = time.thread_time()
        reply = super().answer(message)
        self._cost = time.thread_time() - start
        return reply


async def converse(socket: WebSocket, site: Site, workers: Workers) -> None:
    await socket.accept()
    conversation = _TimedConversation(site)
    tab = socket.query_params.get("tab") or token_hex()
    outbox: asyncio.Queue[Any] = asyncio.Queue()

    async def tell_progress() -> None:
        with suppress(*_HUNG_UP):
            while True:
                await socket.send_json({"progress": await outbox.get()})

    workers.listeners[tab] = outbox.put_nowait
    teller = asyncio.create_task(tell_progress())
    try:
        with suppress(*_HUNG_UP):
            async for text in socket.iter_text():
                await socket.send_text((await _reply(conversation, text, workers, tab)).decode())
    finally:
        teller.cancel()
        if workers.listeners.get(tab) == outbox.put_nowait:
            del workers.listeners[tab]


async def _reply(conversation: _TimedConversation, text: str, workers: Workers, tab: str) -> bytes:
    try:
        with faults_explained():
            message = message_in(text)
            if conversation.is_quick(message):
                return conversation.answer(message)
        return await workers.run(tab, lambda: conversation.answer(message))
    except InputError as error:
        return refusal(error)
