"""A lesson file: TOML that is only ever data. docs/lessons.md describes it for teachers."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from hatspace import limits
from hatspace.errors import InputError
from hatspace.scenes.overlays import Overlay
from hatspace.scenes.scene import Scene

FORMAT = 1

Layer = Literal["y", "axes", "columns", "plane", "fit", "residual", "path", "corner"]
Actions = Annotated[tuple[dict[str, Any], ...], Field(max_length=limits.STEP_ACTIONS)]
Claims = Annotated[tuple[str, ...], Field(max_length=limits.STEP_ACTIONS)]
Line = Annotated[str, Field(max_length=limits.LESSON_LINE)]
Words = Annotated[str, Field(max_length=limits.LESSON_PARAGRAPH)]


@dataclass(frozen=True)
class Step:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    title: Line
    text: Words
    ask: Words = ""
    answer: Words = ""
    formula: Words = ""
    claims: Claims = ()
    """What the text assumes, as comparisons of facts. It is shown only while they hold."""
    answer_claims: Claims = ()
    """The same for the answer."""
    checks: Line = ""
    """The fact that the student must type, or drag to `goal`."""
    goal: Annotated[float, Field(allow_inf_nan=False)] | None = None
    within: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 0.01
    own_numbers: bool = False
    """Whether each student's seed fills the table with small integers of their own."""
    scene: Scene | None = None
    """Where the step starts. Without one, it starts where the last step ended."""
    do: Actions = ()
    on_reveal: Actions = ()
    gesture: Actions = ()
    """A drag of the kind that the text invites, for the check to replay."""
    expect: Claims = ()
    """What the check should find after `on_reveal` and `gesture`."""
    hide: tuple[Layer, ...] = ()
    hide_until_revealed: tuple[Layer, ...] = ()
    shadows: bool = False
    """Whether to draw the shadow on each column."""
    overlay: Overlay = ""
    second_picture: Literal["data", "valley", "solutions"] = "data"
    beside: Literal["", "samples", "fit", "checks"] = ""

    @property
    def has_question(self) -> bool:
        return bool(self.ask or self.answer or self.checks)

    @property
    def takes_typing(self) -> bool:
        """Whether the student types the answer, as opposed to dragging to a goal."""
        return bool(self.checks) and self.goal is None

    @property
    def panel(self) -> str:
        """Students who have numbers of their own must be able to read them."""
        return self.beside or ("samples" if self.own_numbers else "")

    def hidden(self, revealed: bool) -> set[str]:
        """The layers to leave out. The fit would give a typed answer away, so it waits."""
        if revealed:
            return set(self.hide)
        return {*self.hide, *self.hide_until_revealed, *(["fit"] if self.takes_typing else [])}


@dataclass(frozen=True)
class Lesson:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    title: Line
    summary: Line
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=limits.LESSON_STEPS)]
    course: Line = ""
    format: Annotated[int, Field(ge=1)] = FORMAT


_LESSON = TypeAdapter(Lesson)


def plain_lesson(text: str) -> dict[str, Any]:
    """The TOML as dicts and lists, within the size limit but not yet validated."""
    if len(text) > limits.LESSON_CHARACTERS:
        raise InputError(f"A lesson may have at most {limits.LESSON_CHARACTERS:,} characters.")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The lesson is not valid TOML: {error}.") from error


@lru_cache(maxsize=64)
def parse_lesson(text: str) -> Lesson:
    """Raises `InputError` with the step and field of the first fault."""
    plain = plain_lesson(text)
    if isinstance(version := plain.get("format"), int) and version > FORMAT:
        raise InputError(
            f"The lesson has format {version}, from a newer Hatspace. "
            f"This one reads up to {FORMAT}: upgrade it."
        )
    try:
        return _LESSON.validate_python(plain)
    except ValidationError as error:
        raise InputError(_first_fault(error)) from error


def lesson_text(plain: dict[str, Any]) -> str:
    """The inverse of `plain_lesson`, with the format's version at the top."""
    import tomli_w  # Only the editor needs it.

    return tomli_w.dumps({"format": FORMAT} | plain, multiline_strings=True)


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("The lesson is not in UTF-8. Save it in that encoding.") from error


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = list(fault["loc"])
    step = ""
    if len(place) > 1 and place[0] == "steps":
        step = f"Step {int(place[1]) + 1}: "
        place = place[2:]
    field = ".".join(map(str, place))[:80]
    if fault["type"] == "unexpected_keyword_argument":
        return f"{step}{field!r} is not a field of a lesson."
    if field == "steps" and fault["type"] in ("too_short", "missing"):
        return "The lesson has no [[steps]]."
    return f"{step}{field}: {fault['msg']}."
