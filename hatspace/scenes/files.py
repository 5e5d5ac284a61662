"""A scene of any size as a file: a zip archive of `scene.json` and any stored rows."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from hatspace import compact_json, limits, progress
from hatspace.errors import InputError, NoRoomError
from hatspace.scenes.links import require_known_version, version_of
from hatspace.scenes.scene import Data, Rest, Scene, plain_scene, scene_from
from hatspace.scenes.store import Store
from hatspace.scenes.tables import stored_rows
from hatspace.tables.batch import Batch, Labels
from hatspace.tables.formats import ZIP_START
from hatspace.tables.table import Table
from solvers.arrays import Array

_BLOCK_CELLS = 2**20


def save_scene(scene: Scene, store: Store, file: IO[bytes]) -> None:
    """Stored rows go in as little-endian float64, row by row, with labels as their codes."""
    rest = stored_rows(scene.data, store)
    profiles = rest.columns if rest else {}
    levels = {name: profile.levels for name, profile in profiles.items() if profile.is_text}
    record = {
        "version": version_of(scene),
        "scene": plain_scene(scene.with_data(rest=None)),
        "levels": levels,
    }

    def as_numbers(batch: Batch) -> Array:
        columns: list[Array] = [batch.rows.astype(np.float64)]
        for name in scene.data.columns:
            if isinstance(column := batch.columns[name], Labels):
                places = {column.key(level): at for at, level in enumerate(levels[name])}
                codes = [places.get(column.key(label), np.nan) for label in column.names]
                column = np.array([*codes, np.nan])[column.codes]
            columns.append(column)
        return np.column_stack(columns).astype("<f8")

    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("scene.json", compact_json.dumps(record), zipfile.ZIP_DEFLATED)
        if rest is not None:
            with archive.open("rows.f64", "w", force_zip64=True) as rows:
                for block in rest.map(as_numbers, "Saving"):
                    rows.write(block.tobytes())


def is_scene_file(path: Path) -> bool:
    """By its first entry's name, which a file that was cut short still has."""
    with path.open("rb") as file:
        start = file.read(40)
    return start.startswith(ZIP_START) and (start.endswith(b"scene.json") or _lists_scene(path))


def _lists_scene(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "scene.json").exists()


def open_scene(path: Path, store: Store, owner: str | None = None) -> Scene:
    """Any stored rows go into `store`, as the upload of the tab `owner`."""
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
            if sizes["scene.json"] > limits.MESSAGE_BYTES:
                raise InputError(limits.LARGE_SCENE)
            if sizes.get("rows.f64", 0) > store.room(owner):
                raise NoRoomError
            record = compact_json.loads(archive.read("scene.json"))
            require_known_version(record["version"], "scene file")
            scene = scene_from(record["scene"]).with_data(rest=None)
            if not (size := sizes.get("rows.f64")):
                return scene
            with archive.open("rows.f64") as rows:
                rest = Table.of(_batches(rows, scene.data, record["levels"], size))
            return scene.with_data(rest=Rest(store.add(rest, owner=owner)))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError("The scene file is damaged. Save it again.") from error


def _batches(
    file: IO[bytes], data: Data, levels: dict[str, list[str]], size: int
) -> Iterator[Batch]:
    names = list(data.columns)
    width = len(names) + 1
    while block := file.read(8 * width * (_BLOCK_CELLS // width)):
        progress.report("Reading", file.tell() / size)
        rows, *numbers = np.frombuffer(block, "<f8").reshape(-1, width).T.copy()
        batch = Batch(rows.astype(np.intp), dict(zip(names, numbers, strict=True)))
        for name, labels in levels.items():
            codes = np.nan_to_num(batch.numbers(name), nan=-1).astype(np.intp)
            if not -1 <= codes.min() <= codes.max() < len(labels):
                raise ValueError("a label is out of range")
            # The stored rows may lack a level, which must still keep its place in the order.
            batch.columns[name] = Labels.of([*map(str, labels), None], data.levels.get(name))[codes]
        yield batch
