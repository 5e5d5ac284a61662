"""Plays the page's part at publish time, so that the opening scene need not wait for Python."""

import json
from typing import Any

from hatspace.lessons.files import parse_lesson
from hatspace.lessons.library import lessons
from hatspace.palette import THEMES
from hatspace.publishing.in_worker import TAB, Responder, teachers_lessons


class Visitor:
    """Makes the requests that Dash's renderer would, and keeps each with its reply."""

    def __init__(self, responder: Responder) -> None:
        self.responder = responder
        self.callbacks = json.loads(responder.get("_dash-dependencies"))
        self.exchanges: list[dict[str, Any]] = []
        self.shown: dict[str, Any] = {}
        """By `id.property`."""
        self._actions = 0

    def act(self, page: str, action: dict[str, Any]) -> None:
        """As `send` in assets/js/outbox.js does."""
        self._actions += 1
        entry = {"number": self._actions, "page": page, "action": action}
        self.change("outbox.data", {"tab": TAB, "entries": [entry]})

    def start(self, page: str, lesson: str | None = None) -> None:
        """As a new tab that opens on this page."""
        self._actions = 0
        self.shown = {}
        self.act(page, {"type": "start", "lesson": lesson})

    def look(self, source: str, page: str, theme: str = "light") -> None:
        """As `publish` in assets/js/callbacks.js does."""
        view = {"number": self._actions, "page": page, "theme": theme, "tab": TAB}
        self.change(f"{source}.data", view | {"scene": self.shown["scene.data"]})

    def change(self, name: str, value: Any) -> None:
        """Runs the callbacks in Python that listen to this property."""
        self.shown[name] = value
        for callback in self.callbacks:
            listens = name in map(_name_of, callback["inputs"])
            if listens and not callback["clientside_function"]:
                self._call(callback, name)

    def _call(self, callback: dict[str, Any], changed: str) -> None:
        def with_values(places: list[dict[str, Any]]) -> list[dict[str, Any]]:
            return [place | {"value": self.shown.get(_name_of(place))} for place in places]

        names = callback["output"].strip(".").split("...")
        outputs = [dict(zip(("id", "property"), name.split("."), strict=True)) for name in names]
        request = {
            "output": callback["output"],
            "outputs": outputs if callback["output"].startswith("..") else outputs[0],
            "inputs": with_values(callback["inputs"]),
            "state": with_values(callback["state"]),
            "changedPropIds": [changed],
        }
        status, reply = self.responder.callback(json.dumps(request))
        if status != 200:
            raise RuntimeError(f"The callback on {changed} gave status {status}.")
        self.exchanges.append({"request": request, "reply": reply.decode()})
        for component, properties in json.loads(reply)["response"].items():
            self.shown |= {f"{component}.{name}": value for name, value in properties.items()}


def _name_of(place: dict[str, Any]) -> str:
    return f"{place['id']}.{place['property']}"


def rehearse() -> str:
    """As JSON: Dash's page, its layout and callbacks, and the first replies on each page."""
    own = teachers_lessons()
    responder = Responder(own)
    visitor = Visitor(responder)
    offered = lessons() | {name: parse_lesson(text) for name, text in own.items()}
    starts: list[tuple[str, str | None]] = [("explore", None), ("lessons", None)]
    for name, lesson in offered.items():
        # Each student's own numbers are drawn when they come.
        if not any(step.own_numbers for step in lesson.steps):
            starts.append(("lessons", name))
    for page, chosen in starts:
        visitor.start(page, chosen)
        for theme in THEMES:
            visitor.look("scenes-view", page, theme)
    opening = {
        "layout": json.loads(responder.get("_dash-layout")),
        "dependencies": visitor.callbacks,
        "exchanges": visitor.exchanges,
    }
    return json.dumps({"page": responder.get(""), "opening": opening})
