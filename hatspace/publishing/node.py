"""Runs Pyodide under Node.js, for what only the browser's version of Python can do."""

import json
import tempfile
from pathlib import Path

from hatspace.publishing.bundles import Files, read_files, unzipped, write_files, zipped
from hatspace.publishing.fetching import program, run

BROWSER = Path(__file__).with_name("browser")

_COMPILE = """
import importlib.util, marshal, zipfile

# The flag says that no source need be looked for.
header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
with zipfile.ZipFile("given") as sources, zipfile.ZipFile("result", "w") as compiled:
    for name in sources.namelist():
        code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize={level})
        compiled.writestr(name + "c", header + marshal.dumps(code))
"""


def in_pyodide(task: str, pyodide: Files, code: str, given: bytes, bundles: list[bytes]) -> bytes:
    """`code` reads the file `given` and writes the file `result`. It can import the bundles."""
    names = [f"{at}.bin" for at in range(len(bundles))]
    files = pyodide | read_files(BROWSER, "python.js", "under-node.js")
    files |= dict(zip(names, bundles, strict=True))
    files["package.json"] = json.dumps({"type": "module"}).encode()
    files["task.py"] = code.encode()
    files["given"] = given
    with tempfile.TemporaryDirectory(prefix="hatspace-") as name:
        folder = Path(name)
        write_files(folder, files)
        run(task, program("node"), "under-node.js", *names, folder=folder)
        return (folder / "result").read_bytes()


def compiled(files: Files, pyodide: Files, keep_docstrings: bool) -> Files:
    """With bytecode in place of each Python source."""
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    code = _COMPILE.format(level=0 if keep_docstrings else 2)
    bytecode = unzipped(in_pyodide("Compiling", pyodide, code, zipped(sources), []))
    return {name: content for name, content in files.items() if name not in sources} | bytecode
