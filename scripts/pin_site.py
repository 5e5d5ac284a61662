"""Rewrites the hashes in hatspace/publishing/pins.txt, after its versions have been edited."""

import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

from hatspace.publishing.fetching import PINS, PIP_DOWNLOAD

if __name__ == "__main__":
    text = PINS.read_text()
    with tempfile.TemporaryDirectory() as folder:
        wanted = re.findall(r"^\S+==\S+", text, re.MULTILINE)
        subprocess.run([*PIP_DOWNLOAD, "--dest", folder, *wanted], check=True)
        for wheel in Path(folder).iterdir():
            name, version, *_ = wheel.name.lower().split("-")
            pin = f"{name}=={version}"
            line = f"{pin} --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}"
            text = re.sub(rf"^{re.escape(pin)}.*", line, text, flags=re.MULTILINE)
    PINS.write_text(text)
