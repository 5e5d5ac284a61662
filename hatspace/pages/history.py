"""Undo and redo on plain JSON values. A step holds only what it changed, so it is small to send."""

from typing import Any, Literal, TypedDict

from hatspace import compact_json, limits

Change = dict[str, Any]
"""Either `{"to": value}`, or `{"within": {key: change}}` for the keys of an object."""
Direction = Literal["undo", "redo"]

UNDO_DEPTH = 200


class Steps(TypedDict):
    undo: list[Change]
    redo: list[Change]


def change_between(start: Any, end: Any) -> Change:
    """
    >>> change_between({"x": [1, 2], "y": [3, 4]}, {"x": [1, 2], "y": [3, 5]})
    {'within': {'y': {'to': [3, 5]}}}
    """
    if isinstance(start, dict) and isinstance(end, dict) and list(start) == list(end):
        keys = (key for key in end if start[key] != end[key])
        return {"within": {key: change_between(start[key], end[key]) for key in keys}}
    return {"to": end}


def changed(value: Any, change: Change) -> Any:
    """A copy of `value` with the change made: `changed(a, change_between(a, b)) == b`."""
    if "to" in change:
        return change["to"]
    return value | {key: changed(value[key], inner) for key, inner in change["within"].items()}


def recorded(steps: Steps, before: Any, after: Any) -> Steps:
    """The oldest steps go when there are too many, or when they are too large to send."""
    if before == after:
        return steps
    undo = [*steps["undo"], change_between(after, before)][-UNDO_DEPTH:]
    while len(undo) > 1 and len(compact_json.dumps(undo)) > limits.MESSAGE_BYTES:
        undo = undo[1:]
    return {"undo": undo, "redo": []}


def travelled(steps: Steps, now: Any, direction: Direction) -> tuple[Steps, Any]:
    """The steps and the value after one undo or redo. With none left, both are as they were."""
    if not steps[direction]:
        return steps, now
    *rest, change = steps[direction]
    then = changed(now, change)
    back = change_between(then, now)
    if direction == "undo":
        return {"undo": rest, "redo": [*steps["redo"], back]}, then
    return {"undo": [*steps["undo"], back], "redo": rest}, then
