"""Watches the children of a process that a test has started. Linux only."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.crawl import PATIENCE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def children_of(process):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == process.pid:
                found.append(int(stat.parent.name))
    return found


def children_ever(process):
    """Waits for its end."""
    found = set()
    while process.poll() is None:
        found.update(children_of(process))
        time.sleep(0.05)
    return found


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result
