"""A small scene as text for the address bar."""

import base64
import binascii
import zlib

from hatspace import compact_json, limits
from hatspace.errors import InputError
from hatspace.scenes.scene import Scene, plain_scene, scene_from

VERSION = 2
_DAMAGED = "The link is damaged, perhaps cut short when it was copied. Ask for it again."


def version_of(scene: Scene) -> int:
    """The oldest format that holds its models. A reader of 1 would fit them without weights."""
    models = [scene.model, scene.baseline.model] if scene.baseline else [scene.model]
    is_new = any(
        each.variables or each.interactions or each.absorbed or each.weights or each.gaps_as_level
        for each in models
    )
    return 2 if is_new else 1


def link_of(scene: Scene) -> str | None:
    """What follows `#scene=`. None if the scene is private or too large."""
    if scene.data.private or scene.data.rest is not None:
        return None
    packed = zlib.compress(compact_json.dumps(plain_scene(scene)), 9)
    link = f"{version_of(scene)}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"
    return link if len(link) <= limits.LINK_CHARACTERS else None


def scene_from_link(link: str) -> Scene:
    """The inverse of `link_of`. A link never names a table on the server."""
    if len(link) > limits.LINK_CHARACTERS:
        raise InputError(
            f"The link is longer than the limit, {limits.LINK_CHARACTERS:,} characters."
        )
    version, _, text = link.partition(".")
    if not (version.isdecimal() and len(version) < 9):
        raise InputError(_DAMAGED)
    require_known_version(int(version), "link")
    try:
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), limits.MESSAGE_BYTES)
        plain = compact_json.loads(unpacked if unpacker.eof else b"")
    except (binascii.Error, zlib.error, ValueError) as error:
        raise InputError(_DAMAGED) from error
    return scene_from(plain).with_data(rest=None)


def require_known_version(version: int, what: str) -> None:
    if version > VERSION:
        raise InputError(
            f"The {what} has format {version}, from a newer Hatspace. This one reads up to "
            f"{VERSION}: upgrade it."
        )
