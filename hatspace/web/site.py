"""What one running server holds."""

from dataclasses import dataclass, field

from hatspace.scenes.scene import Scene
from hatspace.scenes.store import Store
from hatspace.web.work import Workers


@dataclass(frozen=True)
class Site:
    store: Store
    opening: Scene
    room_origin: str | None = None
    """Where other devices reach it, if it is open to them."""
    workers: Workers = field(default_factory=Workers)
