"""What one running app holds, apart from any visitor's scene."""

import hashlib
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from hatspace.scenes.scene import Scene, scene_json
from hatspace.scenes.store import Store
from hatspace.scenes.study import Study

INSTALLED_APP = "the installed app: get Hatspace’s source, and run “python run.py” in it."
"""Ends the sentence that says what a published site cannot do."""
_STUDIES_KEPT = 32
_STUDY_SECONDS = 5


class Run(Protocol):
    def __call__(
        self, tab: str, work: Callable[[], Any], purpose: str | None = None
    ) -> Awaitable[Any]:
        """Does work without holding up drags, and tells the tab how far it has come.

        It stops the tab's earlier work for the same purpose.
        """


class RecentStudies:
    """The callbacks that follow one action share its study, and so its fit and its report."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[bytes, tuple[Study, float]] = {}
        self._lock = threading.Lock()

    def of(self, scene: Scene) -> Study:
        if scene.data.rest is not None:
            self._store.get(scene.data.rest.id)  # A kept study must not outlive its table.
        key = hashlib.sha256(scene_json(scene)).digest()
        with self._lock:
            study = self._kept.pop(key)[0] if key in self._kept else Study(scene, self._store)
            self._kept[key] = study, time.monotonic()
            if len(self._kept) > _STUDIES_KEPT:
                del self._kept[next(iter(self._kept))]
        return study

    def drop_expired(self) -> None:
        oldest = time.monotonic() - _STUDY_SECONDS
        with self._lock:
            self._kept = {key: kept for key, kept in self._kept.items() if kept[1] > oldest}


@dataclass
class Site:
    store: Store
    opening: Scene
    run: Run
    prefix: str = "/"
    room_origin: str | None = None
    """Where other devices reach it, if it is open to them."""
    lessons: Mapping[str, str] = field(default_factory=dict)
    """A teacher's own, as the text of each by its name."""
    is_published: bool = False
    """Whether it runs in the visitor's browser, which has no polars to read tables with."""
    studies: RecentStudies = field(init=False)

    def __post_init__(self) -> None:
        self.studies = RecentStudies(self.store)

    def path_of(self, page: str) -> str:
        if self.is_published:
            return published_name(page)
        return self.prefix if page == "explore" else self.prefix + page


def published_name(page: str) -> str:
    """The pages are files side by side, so that one relative address serves them all."""
    return "index.html" if page == "explore" else f"{page}.html"
