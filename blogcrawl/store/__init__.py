"""The state folder's database. Any number of processes may read it while a crawl writes."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

import orjson

from blogcrawl.store.database import StorageError, connect, to_json, transaction
from blogcrawl.store.filters import PostFilter
from blogcrawl.store.lock import is_locked
from blogcrawl.store.posts import Posts
from blogcrawl.store.progress import Progress
from blogcrawl.store.sites import Blog, Fate, Sites

__all__ = ["Blog", "Fate", "PostFilter", "Progress", "StorageError", "Store"]


class Store:
    """One connection: use it from one thread at a time."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        self.posts = Posts(db)
        self.sites = Sites(db)

    @classmethod
    def open(cls, folder: Path | str, readonly: bool = False) -> Self:
        return cls(Path(folder), connect(Path(folder), readonly))

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)

    @contextmanager
    def durable_transaction(self) -> Iterator[None]:
        """It waits for the disk, and so it and all before it outlast a power cut."""
        self.db.execute("PRAGMA synchronous = FULL")
        try:
            with self.transaction():
                yield
        finally:
            self.db.execute("PRAGMA synchronous = NORMAL")

    def note(self, name: str) -> Any:
        """The JSON value last set under `name`, or None."""
        found = self.db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return orjson.loads(found[0]) if found else None

    def set_note(self, name: str, value: Any) -> None:
        with self.transaction():
            self.db.execute("REPLACE INTO notes VALUES (?, ?)", (name, to_json(value)))

    def is_crawling(self) -> bool:
        return is_locked(self.folder)

    def progress(self) -> Progress | None:
        """That of the latest crawl. One that was killed shows as stopped."""
        was_crawling = self.is_crawling()
        if not (noted := self.note("progress")):
            return None
        progress = Progress(**noted)
        if progress.state == "running" and not was_crawling and not self.is_crawling():
            progress.state, progress.message = "stopped", "its process ended without a word"
        return progress

    def set_progress(self, progress: Progress) -> None:
        self.set_note("progress", progress)
