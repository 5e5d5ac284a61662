"""From a bare clone, with only Python: set up `.venv`, then open the app or run the tests.

python run.py [ARGS]        the app, with the arguments of `hatspace`
python run.py test [ARGS]   the tests, with the arguments of `pytest`
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def call(*command: object, folder: Path | None = ROOT) -> None:
    if code := subprocess.call([str(part) for part in command], cwd=folder):
        sys.exit(code)


def install(name: str, *requirement: str) -> None:
    """Once, and again whenever the dependencies change."""
    wanted = b"".join((ROOT / file).read_bytes() for file in ("pyproject.toml", "requirements.txt"))
    stamp = ENVIRONMENT / f"{name}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv. This needs the network once.", flush=True)
    if not (ENVIRONMENT / "created").exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        (ENVIRONMENT / "created").touch()
    call(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirement)
    stamp.touch()


def install_browser() -> None:
    browser = os.environ.get("DASH_TEST_CHROMEPATH") or any(
        map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    )
    if browser and (os.environ.get("SE_CHROMEDRIVER") or shutil.which("chromedriver")):
        return
    if not shutil.which("apt-get"):
        sys.exit(
            "The browser tests need Chrome or Chromium and a matching chromedriver. Install both, "
            "and put them on PATH or name them in DASH_TEST_CHROMEPATH and SE_CHROMEDRIVER."
        )
    is_ubuntu = "ubuntu" in Path("/etc/os-release").read_text().lower()
    packages = (
        ["chromium-browser", "chromium-chromedriver"]
        if is_ubuntu
        else ["chromium", "chromium-driver"]
    )
    apt = [
        *["sudo"] * (os.geteuid() != 0),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
    ]
    print(f"Installing {' and '.join(packages)} for the browser tests.", flush=True)
    call(*apt, "update")
    call(*apt, "install", "--yes", "--no-install-recommends", *packages)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("Hatspace needs Python 3.14 or later.")
    if arguments[:1] == ["test"]:
        install("tests", "--requirement", "requirements.txt")
        install_browser()
        call(PYTHON, "-m", "pytest", *arguments[1:])
    else:
        install("app", "--editable", ".")
        command = [str(PYTHON), str(ROOT / "app.py"), *arguments]
        if os.name == "nt":
            call(*command, folder=None)
        else:
            os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
