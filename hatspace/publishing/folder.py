"""Writes a site into a folder, and touches no file there that publishing did not write."""

import json
from contextlib import suppress
from pathlib import Path

from hatspace.errors import InputError
from hatspace.publishing.bundles import Files, write_files

RECORD = "hatspace-site.json"


def files_of_last_time(folder: Path) -> set[str]:
    """Refuses a folder that holds anything but an earlier site."""
    if not folder.exists():
        return set()
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder.")
    if not any(folder.iterdir()):
        return set()
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        names = set(json.loads((folder / RECORD).read_bytes())["files"])
        if all(_lies_in(folder, name) for name in names):
            return names
    raise InputError(
        f"{folder} holds files that Hatspace did not publish. Name a new or empty folder."
    )


def replace_site(folder: Path, files: Files) -> None:
    """Files that the teacher has added, such as a CNAME, stay."""
    old = files_of_last_time(folder)
    for name in sorted(files.keys() - old):
        if (folder / name).exists() or not _lies_in(folder, name):
            raise InputError(f"{folder / name} was not published by Hatspace. Move it away first.")
    # In this order, a run that breaks off leaves a site that works, and that can be replaced.
    pages = {name: content for name, content in files.items() if "/" not in name}
    _record(folder, old | files.keys())
    write_files(folder, {name: content for name, content in files.items() if name not in pages})
    write_files(folder, pages)
    for name in old - files.keys():
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # It is not empty.
                (folder / parent).rmdir()
    _record(folder, set(files))


def _lies_in(folder: Path, name: str) -> bool:
    """And is reached through no link."""
    place = (folder / name).resolve()
    return folder.resolve() in place.parents and place == folder.resolve() / name


def _record(folder: Path, names: set[str]) -> None:
    about = "Written by `hatspace publish`, which replaces these files and no others."
    record = json.dumps({"about": about, "files": sorted(names)}, indent=1)
    write_files(folder, {RECORD: record.encode()})
