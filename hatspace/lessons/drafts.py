"""A lesson that is being written in the page. A draft is plain data, and need not be sound yet."""

from copy import deepcopy
from dataclasses import replace
from secrets import token_hex
from typing import Any, TypedDict

from hatspace import limits
from hatspace.errors import InputError
from hatspace.lessons.files import lesson_text, parse_lesson, plain_lesson
from hatspace.scenes.scene import Scene, brief_scene
from hatspace.scenes.typing_in import typed_number

_LESSON_FIELDS = ("title", "summary", "course")
TYPED_FIELDS = (*_LESSON_FIELDS, "text", "ask", "answer", "goal")
_STEP_FIELDS = ("title", "text", "ask", "answer", "goal", "checks", "beside")


class Draft(TypedDict):
    name: str
    """Tells this draft's own trial run from a lesson that was opened from a link or a file."""
    lesson: dict[str, Any]
    at: int
    """The step that is being edited."""
    typing: str | None
    """The field that the last change typed in, if that is all it did."""
    notice: str | None
    """What the teacher should know about the last change."""


def new_draft(source: str | None = None, replacing: Draft | None = None) -> Draft:
    """From the text of a lesson file, or else empty."""
    lesson = plain_lesson(source) if source else {"title": "My lesson", "summary": "", "steps": []}
    notice = None
    if replacing and replacing["lesson"]["steps"] and lesson_text(replacing["lesson"]) != source:
        title = replacing["lesson"]["title"]
        notice = f"This took the place of your draft “{title}”. Undo brings that back."
    return Draft(name=f"draft-{token_hex(4)}", lesson=lesson, at=0, typing=None, notice=notice)


def changed_draft(draft: Draft, action: dict[str, Any], scene: Scene) -> Draft:
    """`scene` is the one on the page, which a step can take as its own."""
    lesson = deepcopy(draft["lesson"])
    at = draft["at"]
    typing = None
    steps = lesson["steps"]
    notice = None
    match action:
        case {"change": "lesson", "field": field, "value": str(value)} if field in _LESSON_FIELDS:
            lesson[field] = value
            typing = f"lesson {field}"
        case {"change": "add"}:
            steps.append({"title": f"Step {len(steps) + 1}", "text": "", **_set_up(scene)})
            at = len(steps) - 1
        case _ if not steps:
            pass
        case {"change": "step", "field": field, "value": str(value)} if field in _STEP_FIELDS:
            steps[at].pop(field, None)
            steps[at] |= _field(field, value)
            if field == "checks" and not value:
                steps[at].pop("goal", None)
            if field == "goal" and value.strip() and field not in steps[at]:
                notice = "The goal is not yet a number, such as 0.5 or 1/2, so the step has none."
            typing = f"{at} {field}" if field in TYPED_FIELDS else None
        case {"change": "tick", "field": "own_numbers"}:
            steps[at]["own_numbers"] = not steps[at].get("own_numbers")
        case {"change": "tick", "field": "hide_until_revealed"}:
            was_hidden = steps[at].pop("hide_until_revealed", None)
            steps[at] |= {} if was_hidden else {"hide_until_revealed": ["fit"]}
        case {"change": "scene"}:
            steps[at].pop("do", None)
            steps[at] |= _set_up(scene)
        case {"change": "select", "at": int(chosen)} if 0 <= chosen < len(steps):
            at = chosen
        case {"change": "move", "by": int(by)} if 0 <= at + by < len(steps):
            steps.insert(at + by, steps.pop(at))
            at += by
        case {"change": "remove"}:
            del steps[at]
            at = max(at - 1, 0)
    if steps:
        parse_lesson(lesson_text(lesson))  # So that what is saved can be opened again.
    return Draft(name=draft["name"], lesson=lesson, at=at, typing=typing, notice=notice)


def _field(field: str, value: str) -> dict[str, Any]:
    if field != "goal":
        return {field: value} if value or field in ("title", "text") else {}
    try:
        goal = typed_number(value)
    except InputError:
        return {}  # It is only half typed.
    return {} if goal is None else {field: goal}


def _set_up(scene: Scene) -> dict[str, Any]:
    if scene.data.rest is not None:
        raise InputError("A step holds its own data, so it cannot use a table of this many rows.")
    if any(cell is None for cells in scene.data.columns.values() for cell in cells):
        raise InputError("A step's table can have no empty cells. Fill or remove those rows.")
    if len(scene.data.rows) * len(scene.data.columns) > limits.STEP_CELLS:
        raise InputError(f"A step's table can have at most {limits.STEP_CELLS:,} cells.")
    hidden = {"hide_until_revealed": ["fit"]} if scene.view.concealed else {}
    own = replace(scene, lesson=None).with_view(concealed=False, notation="algebra")
    return {**hidden, "scene": brief_scene(own.with_data(private=False, edited=False))}
