"""Files that appear whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from blogcrawl.errors import BlogcrawlError
from blogcrawl.store.database import storage_errors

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


@contextmanager
def whole_file(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Written under another name. The old file stays, with its permissions, until this is done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as out:
            if path.is_file():
                shutil.copymode(path, draft)
            yield out
            if durable:
                out.flush()
                os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
