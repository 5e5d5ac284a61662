"""One tab's scene with its history, and how each of the user's actions changes the two."""

import hashlib
import secrets
import zlib
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from hatspace import compact_json
from hatspace.errors import InputError
from hatspace.lessons.drafts import Draft, changed_draft, new_draft
from hatspace.lessons.files import lesson_text, plain_lesson
from hatspace.lessons.library import has_own_numbers, lessons
from hatspace.lessons.stepping import ALL_ACTIONS, restarted, scene_at
from hatspace.pages.history import Direction, Steps, recorded, travelled
from hatspace.pages.site import Site
from hatspace.scenes.actions import apply
from hatspace.scenes.links import scene_from_link
from hatspace.scenes.scene import Data, LessonPlace, Scene, plain_scene, scene_from, scene_json
from hatspace.wording import shortened

Plain = dict[str, Any]

_UNRECORDED = ("orbit", "look", "set_notation")
_VIEWPOINT = ("camera", "data_camera", "notation")


class Moment(TypedDict):
    """All that Undo brings back. Scenes are in their plain form."""

    scene: Plain
    start: Plain
    """What Reset goes back to."""
    before_lesson: Moment | None
    draft: Draft | None


@dataclass(frozen=True)
class Session:
    now: Moment
    steps: Steps
    go: str | None = None
    """The page that the last action leads to."""

    @classmethod
    def on(cls, scene: Scene) -> Session:
        """A new session, with no history."""
        plain = plain_scene(scene)
        return cls(
            Moment(scene=plain, start=plain, before_lesson=None, draft=None),
            Steps(undo=[], redo=[]),
        )

    @classmethod
    def from_stores(cls, scene: Plain, history: Plain) -> Session:
        now = Moment(
            scene=scene,
            start=history["start"],
            before_lesson=history["before_lesson"],
            draft=history["draft"],
        )
        return cls(now, history["steps"])

    @property
    def history(self) -> Plain:
        """All but the scene, which has a store of its own."""
        now = self.now
        return {name: part for name, part in now.items() if name != "scene"} | {"steps": self.steps}

    @property
    def scene(self) -> Scene:
        return scene_from(self.now["scene"])

    @property
    def can_restore_data(self) -> bool:
        """A scene that was already edited when it was opened has no first values to restore."""
        return bool(self.now["scene"]["data"]["edited"] and not self.now["start"]["data"]["edited"])

    def moved_to(self, now: Moment) -> Session:
        """With one more step for Undo, unless nothing has changed."""
        # The cameras and the notation are no part of the history.
        steps = recorded(self.steps, _without_viewpoint(self.now), _without_viewpoint(now))
        return replace(self, now=now, steps=steps)


def opening_key(site: Site) -> str:
    """The same after a restart on the same table, although that table then has a new id."""
    return hashlib.sha256(scene_json(site.opening.with_data(rest=None))).hexdigest()[:12]


def started(
    site: Site,
    link: str | None,
    kept: Plain | None,
    seed: str | None = None,
    lesson: str | None = None,
) -> Session:
    """On a page load. `kept` is what this tab's history holds from before a reload."""
    if kept and (kept["link"] == link if link else kept["opening"] == opening_key(site)):
        return _reconnected(Session.from_stores(kept["scene"], kept["history"]), site.opening, site)
    if lesson and not link:
        return replace(Session.on(_seeded(_first_step(lesson, site), site, seed)), go="lessons")
    return Session.on(_seeded(scene_from_link(link), site, seed) if link else site.opening)


def after(session: Session, action: Plain, page: str, site: Site) -> Session:
    """`page` is where the user was when they acted."""
    arguments = {name: value for name, value in action.items() if name not in ("go", "dialog")}
    moved = _after(replace(session, go=action.get("go")), arguments, page, site)
    if arguments["type"] == "set_notation" or "link" in arguments:
        return moved
    # The notation is the reader's choice, so it outlasts any change of scene.
    notation = {"notation": session.now["scene"]["view"]["notation"]}
    return replace(moved, now={**moved.now, "scene": _with_view(moved.now["scene"], notation)})


def _after(session: Session, arguments: Plain, page: str, site: Site) -> Session:
    now = session.now
    match arguments:
        case {"type": "open_lesson", "name": name} if name in site.lessons:
            return _opened(session, _first_step(name, site), site)
        case {"type": str(kind)} if "draft" in kind or kind == "edit_lesson":
            return _written(session, arguments, site)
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
            return _opened(session, scene_from_link(str(link)), site)
        case {"type": "open", "scene": plain}:
            scene = scene_from(plain)
            reconnected = _reconnected(session, scene, site)
            if reconnected is not session:
                return reconnected
            return replace(_opened(session, scene, site), go="lessons" if scene.lesson else None)
    return _applied(session, arguments, page, site)


def _first_step(name: str, site: Site) -> Scene:
    """Of a teacher's lesson by that name, or else of ours."""
    if name in site.lessons:
        place = LessonPlace(name, source=site.lessons[name])
    elif name in lessons():
        place = LessonPlace(name)
    else:
        raise InputError(f"There is no lesson called {shortened(name, 40)}.")
    return scene_at(site.studies.of(site.opening), place)


def _written(session: Session, action: Plain, site: Site) -> Session:
    """The editor's actions."""
    now = session.now
    scene = session.scene
    draft = now["draft"] or new_draft()
    match action["type"]:
        case "discard_draft":
            return session.moved_to({**now, "draft": None})
        case "edit_lesson" if scene.lesson and scene.lesson.name != draft["name"]:
            return session.moved_to({**now, "draft": new_draft(scene.lesson.source, draft)})
        case "undo_draft" if _last_changed_draft(session):
            return _travelled(session, "undo")
        case "undo_draft":
            notice = "The last change was not to the lesson. Undo in the top bar takes it back."
            return replace(session, now={**now, "draft": {**draft, "notice": notice}})
        case "edit_draft":
            changed = changed_draft(draft, action, scene)
            moment = _with_trial_of(changed, session, site)
            is_same_field = changed["typing"] and changed["typing"] == draft["typing"]
            if is_same_field and _last_changed_draft(session):
                # One step of Undo takes back all that was typed in a field.
                return _travelled(session, "undo").moved_to(moment)
            return session.moved_to(moment)
        case "try_draft" | "show_draft_step" as kind:
            if not draft["lesson"]["steps"]:
                raise InputError("The lesson has no steps yet.")
            at = draft["at"] if kind == "show_draft_step" else 0
            scene = _trial(draft, at, site)
            return _opened(
                session, scene if kind == "try_draft" else replace(scene, lesson=None), site
            )
    return session.moved_to({**now, "draft": draft})


def _trial(draft: Draft, at: int, site: Site, seed: int | None = None) -> Scene:
    place = LessonPlace(draft["name"], at, source=lesson_text(draft["lesson"]), seed=seed)
    # Its steps may hold the teacher's own data, so it enters no link unasked.
    return scene_at(site.studies.of(site.opening), place, private=True)


def _last_changed_draft(session: Session) -> bool:
    return any("draft" in step.get("within", ()) for step in session.steps["undo"][-1:])


def _with_trial_of(draft: Draft, session: Session, site: Site) -> Moment:
    """The lesson on the page follows its draft, so that no link holds an older version."""
    place = session.scene.lesson
    was = session.now["draft"]
    steps = draft["lesson"]["steps"]
    moment: Moment = {**session.now, "draft": draft}
    if not (place and place.source and was and steps) or draft["lesson"] == was["lesson"]:
        return moment
    if place.name != draft["name"] and plain_lesson(place.source) != was["lesson"]:
        return moment
    scene = _trial(draft, min(place.step, len(steps) - 1), site, place.seed)
    plain = plain_scene(_seeded(scene, site))
    return {**moment, "scene": plain, "start": plain}


def _applied(session: Session, action: Plain, page: str, site: Site) -> Session:
    old = session.scene
    kind = action.get("type")
    if kind in ("open_example", "go_to_step"):
        # These need nothing of the old scene, whose table may be gone.
        return _opened(session, apply(site.studies.of(site.opening), action, ALL_ACTIONS), site)
    new = apply(site.studies.of(old), action, ALL_ACTIONS)
    if kind in _UNRECORDED:
        return replace(session, now={**session.now, "scene": plain_scene(new)})
    if old.lesson and not new.lesson:
        return _out_of_lesson(session, site)
    if _step_of(new) != _step_of(old):
        return _opened(session, new, site)

    if new.data is not old.data:
        first = scene_from(session.now["start"]).data
        new = new.with_data(edited=first.edited or _values(new.data) != _values(first))
    if page != "lessons" and (new.data, new.model, new.method) != (old.data, old.model, old.method):
        # The scene is now the user's own, and the step's words may not be true of it.
        new = replace(new, lesson=None)
    if (refusal := _why_unfit(new, site)) and not _why_unfit(old, site):
        raise refusal
    return session.moved_to({**session.now, "scene": plain_scene(new)})


def _seeded(scene: Scene, site: Site, name: str | None = None) -> Scene:
    """A student's own numbers come from the name in their link, or else by chance."""
    if (
        not scene.lesson
        or not has_own_numbers(scene)
        or (scene.lesson.seed is not None and not name)
    ):
        return scene
    seed = zlib.crc32(name.encode()) if name else secrets.randbits(32)
    return restarted(site.studies.of(scene), seed=seed)


def _opened(session: Session, scene: Scene, site: Site) -> Session:
    now = session.now
    plain = plain_scene(_seeded(scene, site))
    before_lesson = (
        now["before_lesson"]
        if now["scene"]["lesson"]
        else {**now, "before_lesson": None, "draft": None}
    )
    return session.moved_to(
        Moment(
            scene=plain,
            start=plain,
            before_lesson=before_lesson if scene.lesson else None,
            draft=now["draft"],
        )
    )


def _out_of_lesson(session: Session, site: Site) -> Session:
    before = session.now["before_lesson"] or Session.on(site.opening).now
    return session.moved_to({**before, "draft": session.now["draft"]})


def _travelled(session: Session, direction: Direction) -> Session:
    steps, then = travelled(session.steps, _without_viewpoint(session.now), direction)
    cameras = {name: session.now["scene"]["view"][name] for name in _VIEWPOINT}
    return replace(session, now=then | {"scene": _with_view(then["scene"], cameras)}, steps=steps)


def _with_view(scene: Plain, changes: Plain) -> Plain:
    return scene | {"view": scene["view"] | changes}


def _without_viewpoint(moment: Moment) -> Moment:
    view = {key: value for key, value in moment["scene"]["view"].items() if key not in _VIEWPOINT}
    return {**moment, "scene": moment["scene"] | {"view": view}}


def _with_first_values(session: Session) -> Scene:
    scene = session.scene
    first = scene_from(session.now["start"]).data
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
    text = compact_json.dumps([session.now, session.steps])
    now, steps = compact_json.loads(
        text.replace(lost.rest.id.encode(), fresh.data.rest.id.encode())
    )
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
