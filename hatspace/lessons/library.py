"""The lessons on offer: ours, in `texts/`, and those in a teacher's folder."""

import re
from functools import cache
from pathlib import Path

from hatspace import limits
from hatspace.errors import InputError
from hatspace.lessons.files import Lesson, Step, decoded, parse_lesson
from hatspace.scenes.scene import LessonPlace, Scene

OUR_FOLDER = Path(__file__).parent / "texts"


def lesson_files(folder: Path) -> list[Path]:
    """In order, with 2 before 10."""

    def order(file: Path) -> list[str]:
        return [
            part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", file.name)
        ]

    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = [f for f in folder.iterdir() if f.suffix.lower() == ".toml" and f.name[0] != "."]
    if not files:
        raise InputError(f"{folder} has no lesson files. Their names end in .toml.")
    return sorted(files, key=order)


def read_lesson(file: Path) -> str:
    """The file's text, once it is known to parse."""
    try:
        with file.open("rb") as stream:
            # No character takes more than four bytes, so what is left unread is over the limit.
            content = stream.read(4 * limits.LESSON_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    if len(content) > 4 * limits.LESSON_CHARACTERS:
        raise InputError(f"A lesson may have at most {limits.LESSON_CHARACTERS:,} characters.")
    text = decoded(content)
    parse_lesson(text)
    return text


def read_folder(folder: Path) -> dict[str, str]:
    """Each lesson's text, by its file's name."""
    texts = {}
    for file in lesson_files(folder):
        try:
            texts[file.stem] = read_lesson(file)
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from error
    return texts


@cache
def lessons() -> dict[str, Lesson]:
    """Ours. A file's name is its place, a hyphen, and the name that links use."""
    texts = read_folder(OUR_FOLDER)
    return {name.partition("-")[2]: parse_lesson(text) for name, text in texts.items()}


def lesson_at(place: LessonPlace) -> Lesson | None:
    """A teacher's lesson travels in the place itself. Ours are found by name."""
    return parse_lesson(place.source) if place.source else lessons().get(place.name)


def current_step(scene: Scene) -> Step | None:
    """None outside a lesson, and for a link that names a step which does not exist."""
    lesson = scene.lesson and lesson_at(scene.lesson)
    if not scene.lesson or not lesson or scene.lesson.step >= len(lesson.steps):
        return None
    return lesson.steps[scene.lesson.step]


def has_own_numbers(scene: Scene) -> bool:
    """Whether any step of the scene's lesson draws numbers from a student's seed."""
    lesson = scene.lesson and current_step(scene) and lesson_at(scene.lesson)
    return bool(lesson and any(step.own_numbers for step in lesson.steps))


def all_steps() -> list[tuple[str, int]]:
    """The name and index of each step of our own lessons, in teaching order."""
    return [(name, at) for name, lesson in lessons().items() for at in range(len(lesson.steps))]
