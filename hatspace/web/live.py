"""The socket that carries the frames of a drag, and news of slow work."""

import asyncio
import time
from contextlib import suppress
from secrets import token_hex
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from hatspace import compact_json, limits
from hatspace.errors import InputError
from hatspace.pages.explore.frames import answer_drag
from hatspace.pages.site import Site
from hatspace.scenes.scene import scene_from
from hatspace.scenes.study import Study
from hatspace.web.work import Workers, faults_explained

_QUICK_SECONDS = 0.008
_HUNG_UP = (WebSocketDisconnect, RuntimeError)
"""The second is what a send raises once the socket has closed."""


class Conversation:
    """It remembers the scene at the grab only so that later moves need not send it again."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._study: Study | None = None
        self._cost = float("inf")

    def is_quick(self, message: dict[str, Any]) -> bool:
        """A small frame takes less time than a hand-over to a busy thread would."""
        return "scene" not in message and self._cost < _QUICK_SECONDS

    def answer(self, message: dict[str, Any]) -> bytes:
        start = time.thread_time()
        if "scene" in message:
            self._study = None
            self._study = self._site.studies.of(scene_from(message["scene"]))
        if self._study is None or not isinstance(message.get("action"), dict):
            raise InputError("A drag needs a scene and an action. Reload the page.")
        reply = answer_drag(self._study, message)
        self._cost = time.thread_time() - start
        return reply


async def converse(socket: WebSocket, site: Site, workers: Workers) -> None:
    await socket.accept()
    conversation, tab = Conversation(site), socket.query_params.get("tab") or token_hex()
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


async def _reply(conversation: Conversation, text: str, workers: Workers, tab: str) -> bytes:
    try:
        if len(text) > limits.MESSAGE_BYTES:
            raise InputError(limits.LARGE_SCENE)
        with faults_explained():
            message = compact_json.loads(text)
            if conversation.is_quick(message):
                return conversation.answer(message)
        return await workers.run(tab, lambda: conversation.answer(message))
    except InputError as error:
        return compact_json.dumps({"error": str(error)})
