"""A reader's own process is bounded on every system."""

import mmap
import time

import pytest

from hatspace.errors import InputError
from hatspace.limits import MEGABYTE
from hatspace.tables.isolated import run_isolated


def fill_shared_memory(size):
    """Linux leaves this kind out of a process's own cap, as other systems do every kind."""
    block = mmap.mmap(-1, size)
    for at in range(0, size, mmap.PAGESIZE):
        block[at] = 1
    time.sleep(0.5)
    return ["filled"]


def test_memory_is_capped_where_the_system_does_not_cap_it():
    def run(size):
        return list(run_isolated(fill_shared_memory, (size,), 400 * MEGABYTE, "Too much."))

    assert run(10 * MEGABYTE) == ["filled"]
    with pytest.raises(InputError, match="Too much"):
        run(500 * MEGABYTE)
