"""Files that appear whole or not at all."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from blogcrawl.errors import BlogcrawlError
from blogcrawl.store.database import storage_errors
from blogcrawl.writing import whole_file

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))
_DATABASE_ENDINGS = (".db", ".sqlite", "-wal", "-shm", ".lock")


@contextmanager
def open_target(target: Path, state_folder: Path) -> Iterator[BinaryIO]:
    if target in STANDARD_OUTPUT:
        yield sys.stdout.buffer
        return
    with storage_errors(target):
        path = target.resolve()
        if path.parent == state_folder.resolve() and path.name.endswith(_DATABASE_ENDINGS):
            raise BlogcrawlError(f"{target} belongs to the state folder: name another file")
        is_device = target.exists() and not target.is_file()
        with target.open("wb") if is_device else whole_file(path) as out:
            yield out
