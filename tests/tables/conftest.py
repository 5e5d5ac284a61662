import pytest

from hatspace.tables import frames, lines
from tests.tables.files import as_csv


@pytest.fixture
def saved(tmp_path):
    """Writes columns, text or bytes to a file, and gives its path."""

    def write(content, separator=",", name="table.csv"):
        content = as_csv(content, separator) if isinstance(content, dict) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def small_batches(monkeypatch):
    """So that what comes late in a short file is in a later batch."""
    monkeypatch.setattr(lines, "_FIRST_BLOCK", 400)
    monkeypatch.setattr(lines, "_BLOCK", 700)
    monkeypatch.setattr(frames, "_FEWEST_BATCH_ROWS", 50)
    monkeypatch.setattr(frames, "_BATCH_CELLS", 1)
