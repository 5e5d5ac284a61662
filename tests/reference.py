"""Outside answers, which stay outside the project."""

import json
import os
import re
from pathlib import Path

import pytest

FOLDER = os.environ.get("HATSPACE_REFERENCE_DIR")
needed = pytest.mark.skipif(not FOLDER, reason="HATSPACE_REFERENCE_DIR is not set")


def path(*parts):
    return Path(FOLDER, *parts)


def cases(kind):
    if not FOLDER:
        return [pytest.param(None, marks=needed)]
    listed = json.loads(path(kind, "cases.json").read_text())
    return [pytest.param(case, id=f"{case['file']}-{at}") for at, case in enumerate(listed)]


def nist(name):
    """The rows as text, response first, with the certified coefficients and standard errors."""
    lines = path("nist", f"{name}.dat").read_text().splitlines()
    certified = [line.split()[1:3] for line in lines[:60] if re.match(r"\s*B\d+\s", line)]
    return [line.split() for line in lines[60:] if line.strip()], certified
