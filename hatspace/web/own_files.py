"""The files that Hatspace writes for a visitor, and the opening of a lesson file."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from hatspace.lessons.library import read_lesson
from hatspace.lessons.stepping import scene_at
from hatspace.pages.diagnose.comparison import diagnosed
from hatspace.pages.diagnose.saved_report import write_report
from hatspace.pages.site import Site
from hatspace.scenes.files import save_scene
from hatspace.scenes.scene import LessonPlace, plain_scene
from hatspace.scenes.study import Study


def write_model(study: Study, file: IO[bytes]) -> None:
    """A zip of a Python script and the rows that it reads."""
    from hatspace.pages.diagnose.script import write_script  # Slow to import.

    write_script(diagnosed(study), file)


WRITERS: dict[str, Callable[[Study, IO[bytes]], None]] = {
    "scene": lambda study, file: save_scene(study.scene, study.store, file),
    "report": write_report,
    "script": write_model,
}


def is_lesson_name(name: str) -> bool:
    return name.lower().endswith(".toml")


def opened_lesson(site: Site, path: Path, name: str) -> dict[str, Any]:
    """The reply to its upload. The table from before stays, since leaving goes back to that."""
    place = LessonPlace(name, source=read_lesson(path))
    scene = scene_at(site.studies.of(site.opening), place, private=True)
    return {"scene": plain_scene(scene), "reading": {"opened": name}}
