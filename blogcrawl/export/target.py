"""Where an export goes: standard output, a device, or a file that appears only when whole."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from blogcrawl.store.database import check_is_no_state_file, storage_errors
from blogcrawl.writing import whole_file

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))


@contextmanager
def open_target(target: Path, state_folder: Path) -> Iterator[BinaryIO]:
    if target in STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with storage_errors(target):
        check_is_no_state_file(target, state_folder)
        is_device = target.exists() and not target.is_file()
        with target.open("wb") if is_device else whole_file(target.resolve()) as out:
            yield out
