"""One crawl at a time in a state folder.

The lock is an exclusive SQLite transaction, which works on every system and ends with its process.
"""

from __future__ import annotations

import sqlite3
from pathlib import Path

from blogcrawl.store.database import StorageError, storage_errors

_FILE_NAME = "crawl.lock"
_PATIENCE_SECONDS = 0.5  # long enough to outlast an `is_locked`


class FolderInUseError(StorageError):
    pass


def lock(folder: Path) -> sqlite3.Connection:
    """Held until the result is closed."""
    with storage_errors(f"the state folder {folder}"):
        held = _begin(folder, "BEGIN EXCLUSIVE", _PATIENCE_SECONDS)
    if held is None:
        raise FolderInUseError(
            f"another crawl is using the state folder {folder}: wait for it, or name another folder"
        )
    return held


def is_locked(folder: Path) -> bool:
    if not (folder / _FILE_NAME).exists():
        return False
    reader = _begin(folder, "PRAGMA schema_version", 0)
    if reader:
        reader.close()
    return reader is None


def _begin(folder: Path, statement: str, patience: float) -> sqlite3.Connection | None:
    db = sqlite3.connect(folder / _FILE_NAME, timeout=patience, isolation_level=None)
    try:
        db.execute(statement)
    except sqlite3.OperationalError as error:
        db.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return db
