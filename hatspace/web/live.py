"""The socket that carries actions. It remembers the last scene only to save sending it again."""

import asyncio
import time
from contextlib import suppress
from secrets import token_hex
from typing import Any

import orjson
from fastapi import WebSocket, WebSocketDisconnect

from hatspace.errors import InputError
from hatspace.lessons.library import ALL_ACTIONS
from hatspace.pages.explore import render
from hatspace.scenes.actions import apply
from hatspace.scenes.links import scene_from_link
from hatspace.scenes.scene import scene_from
from hatspace.scenes.study import Study
from hatspace.web.site import Site
from hatspace.web.work import faults_explained

_QUICK_SECONDS = 0.008
_HUNG_UP = (WebSocketDisconnect, RuntimeError)
"""The second is what a send raises once the socket has closed."""


class Conversation:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._study: Study | None = None
        self._cost = float("inf")

    def is_quick(self, message: dict[str, Any]) -> bool:
        """A small frame takes less time than a hand-over to a busy thread would."""
        return (
            bool(message.get("live") and message.get("unchanged")) and self._cost < _QUICK_SECONDS
        )

    def answer(self, message: dict[str, Any]) -> bytes:
        start, live = time.thread_time(), bool(message.get("live"))
        self._study = study = self._base(message)
        if action := message.get("action"):
            study = study.of(apply(study, action, ALL_ACTIONS))
        reply = render(study, str(message.get("page")), live)
        if not live:
            self._study = study
        self._cost = time.thread_time() - start
        return orjson.dumps(reply, default=str, option=orjson.OPT_SERIALIZE_NUMPY)

    def _base(self, message: dict[str, Any]) -> Study:
        if message.get("unchanged") and self._study is not None:
            return self._study
        if "link" in message:
            return Study(scene_from_link(str(message["link"])), self._site.store)
        scene = scene_from(message["scene"]) if "scene" in message else self._site.opening
        return Study(scene, self._site.store)


async def converse(socket: WebSocket, site: Site) -> None:
    await socket.accept()
    conversation, tab = Conversation(site), socket.query_params.get("tab") or token_hex()
    outbox: asyncio.Queue[Any] = asyncio.Queue()

    async def tell_progress() -> None:
        with suppress(*_HUNG_UP):
            while True:
                await socket.send_json({"progress": await outbox.get()})

    site.workers.listeners[tab] = outbox.put_nowait
    teller = asyncio.create_task(tell_progress())
    try:
        with suppress(*_HUNG_UP):
            async for text in socket.iter_text():
                await socket.send_text((await _reply(conversation, text, site, tab)).decode())
    finally:
        teller.cancel()
        if site.workers.listeners.get(tab) == outbox.put_nowait:
            del site.workers.listeners[tab]


async def _reply(conversation: Conversation, text: str, site: Site, tab: str) -> bytes:
    try:
        with faults_explained():
            message = orjson.loads(text)
            if conversation.is_quick(message):
                return conversation.answer(message)
        return await site.workers.run(tab, lambda: conversation.answer(message))
    except InputError as error:
        return orjson.dumps({"error": str(error)})
