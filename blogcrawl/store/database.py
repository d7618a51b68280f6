"""Opening the store's SQLite file, writing to it, and saying what went wrong with it."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson

from blogcrawl.errors import BlogcrawlError

FORMAT = 1
FILE_NAME = "store.db"
_BUSY_SECONDS = 30
# All that the state folder keeps, apart from outputs.
_OWN_FILES = re.compile(
    r"[^/]*(?:\.db|\.sqlite|-wal|-shm|\.lock)|(?:rules|engines|dates)\.toml|pauses-\d+\.json"
    r"|interface-seeds\.txt|interface-crawl\.log|models/(?:in-use\.json|[^/]*\.model)",
    re.I,
)


class StorageError(BlogcrawlError):
    """The state folder or the output cannot be read or written."""


@contextmanager
def storage_errors(what: object, *others: type[Exception]) -> Iterator[None]:
    kinds: tuple[type[Exception], ...] = (sqlite3.Error, OSError, *others)
    try:
        yield
    except kinds as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"cannot use {what}: {cause}") from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Inside another transaction it is part of that one."""
    if db.in_transaction:
        yield
        return
    with storage_errors("the store"), db:
        db.execute("BEGIN IMMEDIATE")
        yield


def connect(folder: Path, readonly: bool) -> sqlite3.Connection:
    """A reader of a folder without a store gets an empty one, and creates nothing."""
    path = folder / FILE_NAME
    with storage_errors(f"the state folder {folder}"):
        if not readonly:
            folder.mkdir(parents=True, exist_ok=True)
        db = _open(path if not readonly or path.exists() else ":memory:")
        found = _format_of(db)
        if found > FORMAT:
            db.close()
            raise StorageError(
                f"the state folder {folder} has format {found} and this version reads {FORMAT}:"
                " upgrade blogcrawl, or name another folder"
            )
        if found == 0:
            if readonly:
                db.close()
                db = _open(":memory:")
            _create(db)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute(f"PRAGMA query_only = {readonly}")
    return db


def check_is_no_state_file(output: Path, folder: Path) -> None:
    """Either the output or the folder's own file may be a link."""
    folder = folder.resolve()
    for path in (output.resolve(), output.parent.resolve() / output.name):
        if folder in path.parents and _OWN_FILES.fullmatch(path.relative_to(folder).as_posix()):
            raise StorageError(f"{output} belongs to the state folder: name another file")


def to_json(value: Any) -> str:
    return orjson.dumps(value).decode()


def _open(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(
        path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    schema = files("blogcrawl.store").joinpath("schema.sql").read_text("utf-8")
    try:
        db.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT}; COMMIT")
    except sqlite3.OperationalError:
        db.rollback()
        if _format_of(db) != FORMAT:  # else another process has just created it
            raise
