"""The page cache: the last answer from each address, compressed, in an SQLite file of its own."""

from __future__ import annotations

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from blogcrawl.model import Resource
from blogcrawl.store.database import StorageError, storage_errors

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMAT = 1
FILE_NAME = "cache.sqlite"
_CHECKS_PER_LIMIT = 50  # how often the size is looked at while the limit's worth is written
_COLUMNS = "url, status, fetched, headers, body"
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS pages (
        url TEXT NOT NULL UNIQUE,
        status INTEGER NOT NULL,
        fetched REAL NOT NULL,
        checked REAL NOT NULL,
        headers BLOB NOT NULL,
        body BLOB NOT NULL
    );
    CREATE INDEX IF NOT EXISTS pages_by_age ON pages (checked);
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class Cached(NamedTuple):
    resource: Resource
    checked: float  # when its server last confirmed it, in epoch seconds


class PageCache:
    """Past `max_bytes` (0 is no limit), the answers confirmed longest ago make room."""

    def __init__(self, folder: Path | str, max_bytes: int = 0, *, readonly: bool = False) -> None:
        self.path = Path(folder).absolute() / FILE_NAME
        self._max_bytes = max_bytes
        self._written_since_check = max_bytes
        with self._reporting():
            self._db = self._connect(readonly)

    def get(self, url: str) -> Resource | None:
        cached = self.lookup(url)
        return cached.resource if cached else None

    def lookup(self, url: str) -> Cached | None:
        with self._reporting():
            query = f"SELECT checked, {_COLUMNS} FROM pages WHERE url = ?"
            row = self._db.execute(query, (url,)).fetchone()
            return Cached(_resource(*row[1:]), row[0]) if row else None

    def put(self, resource: Resource) -> None:
        body, fetched = zstd.compress(resource.body, level=1), resource.fetched.timestamp()
        headers = orjson.dumps(dict(resource.headers))
        row = (resource.url, resource.status, fetched, headers, body, time.time())
        with self._reporting():
            self._db.execute(f"REPLACE INTO pages ({_COLUMNS}, checked) VALUES (?,?,?,?,?,?)", row)
            self._keep_within_limit(len(resource.url) + len(headers) + len(body))

    def confirm(self, url: str) -> None:
        """Note that the server has just said that the answer still holds."""
        with self._reporting():
            self._db.execute("UPDATE pages SET checked = ? WHERE url = ?", (time.time(), url))

    def __iter__(self) -> Iterator[Resource]:
        """Every answer, redirects and 404s among them, oldest first."""
        with self._reporting():
            for row in self._db.execute(f"SELECT {_COLUMNS} FROM pages ORDER BY rowid"):
                yield _resource(*row)

    def close(self) -> None:
        self._db.close()

    def _connect(self, readonly: bool) -> sqlite3.Connection:
        if not readonly:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        address = f"{self.path.as_uri()}?mode={'ro' if readonly else 'rwc'}"
        if readonly and not self.path.exists():
            address = ":memory:"  # nothing was crawled here: an empty cache
        db = sqlite3.connect(address, uri=True, isolation_level=None, timeout=30)
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            db.close()
            raise StorageError(f"{self.path} was written by a newer blogcrawl: upgrade to use it")
        if version == 0:
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(_SCHEMA)
        # With WAL this survives a kill whole, and a power cut costs only the last pages.
        db.execute("PRAGMA synchronous = NORMAL")
        return db

    def _keep_within_limit(self, written: int) -> None:
        self._written_since_check += written
        headroom = self._max_bytes // _CHECKS_PER_LIMIT
        if not self._max_bytes or self._written_since_check < headroom:
            return
        self._written_since_check = 0
        evict = "DELETE FROM pages WHERE rowid = (SELECT rowid FROM pages ORDER BY checked LIMIT 1)"
        with self._db:
            self._db.execute("BEGIN")
            while self._bytes_in_use() > self._max_bytes - headroom:
                if not self._db.execute(evict).rowcount:
                    break

    def _bytes_in_use(self) -> int:
        pages, free, size = (
            int(self._db.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("page_count", "freelist_count", "page_size")
        )
        return (pages - free) * size

    def _reporting(self) -> AbstractContextManager[None]:
        """No page is to blame for these errors, so they end a crawl."""
        return storage_errors(f"the page cache {self.path}", zstd.ZstdError)


def _resource(url: str, status: int, fetched: float, headers: bytes, body: bytes) -> Resource:
    when = datetime.fromtimestamp(fetched, UTC)
    return Resource(url, zstd.decompress(body), orjson.loads(headers), when, status)
