"""One tab's scene with its history, and how each of the user's actions changes the two."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import orjson

from hatspace.errors import InputError
from hatspace.lessons.library import ALL_ACTIONS
from hatspace.pages.history import Direction, Steps, recorded, travelled
from hatspace.pages.site import Site
from hatspace.scenes.actions import apply
from hatspace.scenes.links import scene_from_link
from hatspace.scenes.scene import Data, Scene, plain_scene, scene_from, scene_json

Plain = dict[str, Any]

_UNRECORDED = ("orbit", "look")
_CAMERAS = ("camera", "data_camera")


class Moment(TypedDict):
    """All that Undo brings back. Scenes are in their plain form."""

    scene: Plain
    start: Plain
    """What Reset goes back to."""
    before_lesson: "Moment | None"


@dataclass(frozen=True)
class Session:
    now: Moment
    steps: Steps
    go: str | None = None
    """The page that the last action leads to."""

    @classmethod
    def on(cls, scene: Scene) -> "Session":
        plain = plain_scene(scene)
        return cls(Moment(scene=plain, start=plain, before_lesson=None), Steps(undo=[], redo=[]))

    @classmethod
    def from_stores(cls, scene: Plain, history: Plain) -> "Session":
        now = Moment(scene=scene, start=history["start"], before_lesson=history["before_lesson"])
        return cls(now, history["steps"])

    @property
    def history(self) -> Plain:
        now = self.now
        return {"start": now["start"], "before_lesson": now["before_lesson"], "steps": self.steps}

    @property
    def scene(self) -> Scene:
        return scene_from(self.now["scene"])

    @property
    def can_restore_data(self) -> bool:
        return bool(self.now["scene"]["data"]["edited"] and not self.now["start"]["data"]["edited"])

    def moved_to(self, now: Moment) -> "Session":
        # The camera is no part of the history.
        steps = recorded(self.steps, _without_cameras(self.now), _without_cameras(now))
        return replace(self, now=now, steps=steps)


def opening_key(site: Site) -> str:
    """The same after a restart on the same table, although that table then has a new id."""
    return hashlib.sha256(scene_json(site.opening.with_data(rest=None))).hexdigest()[:12]


def started(site: Site, link: str | None, kept: Plain | None) -> Session:
    """On a page load. `kept` is what this tab's history holds from before a reload."""
    if kept and (kept["link"] == link if link else kept["opening"] == opening_key(site)):
        return _reconnected(Session.from_stores(kept["scene"], kept["history"]), site.opening, site)
    return Session.on(scene_from_link(link) if link else site.opening)


def after(session: Session, action: Plain, page: str, site: Site) -> Session:
    """`page` is where the user was when they acted."""
    arguments = dict(action)
    session = replace(session, go=arguments.pop("go", None))
    now = session.now
    match arguments:
        case {"type": "refresh"}:
            return _reconnected(session, site.opening, site)
        case {"type": "undo" | "redo" as direction}:
            return _travelled(session, direction)
        case {"type": "reset"}:
            return session.moved_to({**now, "scene": now["start"]})
        case {"type": "restore_data"}:
            return session.moved_to({**now, "scene": plain_scene(_with_first_values(session))})
        case {"type": "leave_lesson"}:
            return _out_of_lesson(session, site)
        case {"type": "open", "link": link}:
            return _opened(session, scene_from_link(str(link)))
        case {"type": "open", "scene": plain}:
            scene = scene_from(plain)
            reconnected = _reconnected(session, scene, site)
            if reconnected is not session:
                return reconnected
            return replace(_opened(session, scene), go="lessons" if scene.lesson else None)
    return _applied(session, arguments, page, site)


def _applied(session: Session, action: Plain, page: str, site: Site) -> Session:
    old, kind = session.scene, action.get("type")
    if kind in ("open_example", "go_to_step"):
        # These need nothing of the old scene, whose table may be gone.
        return _opened(session, apply(site.studies.of(site.opening), action, ALL_ACTIONS))
    new = apply(site.studies.of(old), action, ALL_ACTIONS)
    if kind in _UNRECORDED:
        return replace(session, now={**session.now, "scene": plain_scene(new)})
    if old.lesson and not new.lesson:
        return _out_of_lesson(session, site)
    if _step_of(new) != _step_of(old):
        return _opened(session, new)

    if new.data is not old.data:
        first = scene_from(session.now["start"]).data
        new = new.with_data(edited=first.edited or _values(new.data) != _values(first))
    if page != "lessons" and (new.data, new.model, new.method) != (old.data, old.model, old.method):
        # The scene is now the user's own, and the step's words may not be true of it.
        new = replace(new, lesson=None)
    if (refusal := _why_unfit(new, site)) and not _why_unfit(old, site):
        raise refusal
    return session.moved_to({**session.now, "scene": plain_scene(new)})


def _opened(session: Session, scene: Scene) -> Session:
    now, plain = session.now, plain_scene(scene)
    before_lesson = (
        now["before_lesson"] if now["scene"]["lesson"] else {**now, "before_lesson": None}
    )
    return session.moved_to(
        Moment(scene=plain, start=plain, before_lesson=before_lesson if scene.lesson else None)
    )


def _out_of_lesson(session: Session, site: Site) -> Session:
    return session.moved_to(session.now["before_lesson"] or Session.on(site.opening).now)


def _travelled(session: Session, direction: Direction) -> Session:
    steps, then = travelled(session.steps, _without_cameras(session.now), direction)
    cameras = {name: session.now["scene"]["view"][name] for name in _CAMERAS}
    scene = then["scene"] | {"view": then["scene"]["view"] | cameras}
    return replace(session, now=then | {"scene": scene}, steps=steps)


def _without_cameras(moment: Moment) -> Moment:
    view = {key: value for key, value in moment["scene"]["view"].items() if key not in _CAMERAS}
    return {**moment, "scene": moment["scene"] | {"view": view}}


def _with_first_values(session: Session) -> Scene:
    scene, first = session.scene, scene_from(session.now["start"]).data
    weights = scene.data.weights if scene.data.rows == first.rows else None
    data = replace(first, weights=weights, private=scene.data.private)
    return replace(scene, data=data).with_view(framing=None)


def _reconnected(session: Session, fresh: Scene, site: Site) -> Session:
    """If the server has lost this session's table and `fresh` is that table again, use it."""
    now = session.now["before_lesson"] or session.now
    lost = scene_from(now["start"]).data
    if lost.rest is None or fresh.data.rest is None or site.store.holds(lost.rest.id):
        return session
    if replace(lost, name=fresh.data.name, rest=fresh.data.rest) != fresh.data:
        return session
    # An id is a long random token, so it stands nowhere else in the text.
    text = orjson.dumps([session.now, session.steps])
    now, steps = orjson.loads(text.replace(lost.rest.id.encode(), fresh.data.rest.id.encode()))
    return replace(session, now=now, steps=steps)


def _step_of(scene: Scene) -> tuple[str, int] | None:
    return (scene.lesson.name, scene.lesson.step) if scene.lesson else None


def _values(data: Data) -> object:
    return data.columns, data.rows, data.rest and data.rest.edits


def _why_unfit(scene: Scene, site: Site) -> InputError | None:
    try:
        _ = site.studies.of(scene).problem
    except InputError as error:
        return error
    return None
