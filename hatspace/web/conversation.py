"""One page's drags: messages in and frames out, whatever carries them."""

from typing import Any

from hatspace import compact_json, limits
from hatspace.errors import InputError
from hatspace.pages.explore.frames import answer_drag
from hatspace.pages.site import Site
from hatspace.scenes.scene import scene_from
from hatspace.scenes.study import Study


class Conversation:
    """It remembers the scene at the grab only so that later moves need not send it again."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._study: Study | None = None

    def answer(self, message: dict[str, Any]) -> bytes:
        """A frame, as JSON. A drag's first message has `scene`, and each has `action`."""
        if "scene" in message:
            self._study = None
            self._study = self._site.studies.of(scene_from(message["scene"]))
        if self._study is None or not isinstance(message.get("action"), dict):
            raise InputError("A drag needs a scene and an action. Reload the page.")
        return answer_drag(self._study, message)


def message_in(text: str) -> Any:
    """The JSON of a message, which is refused past the limit on size."""
    if len(text) > limits.MESSAGE_BYTES:
        raise InputError(limits.LARGE_SCENE)
    return compact_json.loads(text)


def refusal(error: InputError) -> bytes:
    """The JSON that the page shows in place of a frame."""
    return compact_json.dumps({"error": str(error)})
