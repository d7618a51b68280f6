"""Writing a file without harm to the one that is there."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO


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


def check_is_writable(path: Path) -> None:
    """Better known now than after a day of work. An old file stays as it is."""
    if path.is_file() or path.is_dir():
        path.open("ab").close()
    elif not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
