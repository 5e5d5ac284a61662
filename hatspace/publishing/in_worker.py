"""What stands in for the server in a visitor's browser. browser/worker.js calls it."""

import inspect
import io
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

from dash import Dash
from flask import Flask
from werkzeug.test import Client

from hatspace import compact_json
from hatspace.errors import InputError
from hatspace.pages.app import create_app
from hatspace.pages.site import INSTALLED_APP, Site
from hatspace.scenes.examples import example_scene
from hatspace.scenes.files import is_scene_file, open_scene
from hatspace.scenes.scene import plain_scene, scene_from
from hatspace.scenes.store import Store
from hatspace.web.conversation import Conversation, message_in, refusal
from hatspace.web.own_files import WRITERS, is_lesson_name, opened_lesson
from hatspace.web.work import faults_explained
from hatspace.wording import shortened

PREFIX = "/published/"
"""Dash needs a path from the root. In the published pages a relative one takes its place."""
TAB = "only"
"""Each tab has a worker to itself."""
TEACHERS_LESSONS = Path(__file__).with_name("lessons.json")

Reply = tuple[int, bytes]
"""An HTTP status and a body."""


def teachers_lessons() -> dict[str, str]:
    """The text of each by its name, as publishing stored them."""
    return compact_json.loads(TEACHERS_LESSONS.read_bytes())


class _UnthreadedDash(Dash):
    """Flask would give each `async` callback a thread, and a browser's Python has none."""

    def callback(self, *arguments: Any, **options: Any) -> Callable[..., Any]:
        register = super().callback(*arguments, **options)
        return lambda function: register(_run_at_once(function))


def _run_at_once(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def run(*arguments: Any) -> Any:
        outcome = function(*arguments)
        if not inspect.iscoroutine(outcome):
            return outcome
        try:
            outcome.send(None)
        except StopIteration as end:
            return end.value
        raise RuntimeError("A callback may await only `site.run`.")

    return run


async def _work_here(tab: str, work: Callable[[], Any], purpose: str | None = None) -> Any:
    return _done(work)


def _done(work: Callable[[], Any]) -> Any:
    with faults_explained():
        try:
            return work()
        except ModuleNotFoundError as error:
            if error.name != "scipy":  # Only large absorbed factors ask for it.
                raise
            raise InputError(f"This model needs {INSTALLED_APP}") from error


def _answered(work: Callable[[], bytes]) -> Reply:
    try:
        return 200, _done(work)
    except InputError as error:
        return 400, refusal(error)


class Responder:
    def __init__(self, lessons: Mapping[str, str]) -> None:
        self._site = Site(
            Store(), example_scene(), _work_here, PREFIX, lessons=lessons, is_published=True
        )
        self._conversation = Conversation(self._site)
        server = Flask("hatspace")
        create_app(self._site, server, _UnthreadedDash)
        self._client = Client(server, use_cookies=False)

    def get(self, path: str) -> str:
        """One of Dash's own routes, such as `_dash-layout`."""
        return self._client.get(PREFIX + path).text

    def callback(self, request: str) -> Reply:
        """`request` is the JSON that Dash's renderer would post."""
        response = self._client.post(
            f"{PREFIX}_dash-update-component", data=request, content_type="application/json"
        )
        return response.status_code, response.data

    def drag(self, text: str) -> Reply:
        """`text` is a message that the socket would carry."""
        return _answered(lambda: self._conversation.answer(message_in(text)))

    def save(self, kind: str, scene: str) -> Reply:
        """The scene file or the report, by `kind`, of a scene in JSON."""

        def written() -> bytes:
            file = io.BytesIO()
            WRITERS[kind](self._site.studies.of(scene_from(compact_json.loads(scene))), file)
            return file.getvalue()

        return _answered(written)

    def open(self, path: str, name: str) -> Reply:
        """As an upload of a scene or a lesson. `name` is the visitor's name for the file."""
        return _answered(lambda: compact_json.dumps(self._opened(Path(path), name)))

    def _opened(self, path: Path, name: str) -> dict[str, Any]:
        if is_lesson_name(name):
            return opened_lesson(self._site, path, shortened(name, 80))
        if not is_scene_file(path):
            raise InputError(f"That is no scene or lesson. Opening a table needs {INSTALLED_APP}")
        store = self._site.store
        scene = open_scene(path, store, TAB)
        store.release(TAB, keep=scene.data.rest.id if scene.data.rest else None)
        return {"scene": plain_scene(scene), "reading": {"opened": scene.data.name}}
