"""The page cache: the last response from each URL, compressed, in an SQLite file of its own.

A page that is replaced stays as that URL's former page, in case the new one is only a notice.
"""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from blogcrawl.model import Resource
from blogcrawl.store.compression import zstd
from blogcrawl.store.database import StorageError, scrub, storage_errors

FORMAT = 2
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
    CREATE TABLE IF NOT EXISTS former_pages (
        url TEXT NOT NULL UNIQUE,
        status INTEGER NOT NULL,
        fetched REAL NOT NULL,
        headers BLOB NOT NULL,
        body BLOB NOT NULL
    );
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_SET_ASIDE = f"""
    INSERT OR IGNORE INTO former_pages
    SELECT {_COLUMNS} FROM pages WHERE url = ? AND status = 200 AND body != ?
"""
_TABLES = ("former_pages", "pages")


class Cached(NamedTuple):
    resource: Resource
    checked: float  # when its server last confirmed it, in epoch seconds


class PageCache:
    """Past `max_bytes` (0 is no limit), the pages confirmed longest ago make room."""

    def __init__(self, folder: Path | str, max_bytes: int = 0, *, readonly: bool = False) -> None:
        self.path = Path(folder).absolute() / FILE_NAME
        self._max_bytes = max_bytes
        self._compressor = zstd.ZstdCompressor(level=1)
        self._written_since_check = max_bytes
        with self._reporting():
            self._db = self._connect(readonly)
            self.was_empty = not self._db.execute("SELECT 1 FROM pages LIMIT 1").fetchone()

    def get(self, url: str) -> Resource | None:
        cached = self.lookup(url)
        return cached.resource if cached else None

    def lookup(self, url: str) -> Cached | None:
        with self._reporting():
            query = f"SELECT checked, {_COLUMNS} FROM pages WHERE url = ?"
            row = self._db.execute(query, (url,)).fetchone()
            return Cached(_resource(*row[1:]), row[0]) if row else None

    def put(self, resource: Resource) -> None:
        body = self._compressor.compress(resource.body, zstd.ZstdCompressor.FLUSH_FRAME)
        headers, fetched = orjson.dumps(dict(resource.headers)), resource.fetched.timestamp()
        row = (resource.url, resource.status, fetched, headers, body, time.time())
        with self._reporting(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute(_SET_ASIDE, (resource.url, body))
            self._db.execute(f"REPLACE INTO pages ({_COLUMNS}, checked) VALUES (?,?,?,?,?,?)", row)
            self._keep_within_limit(len(resource.url) + len(headers) + len(body))

    def confirm(self, url: str) -> None:
        """Note that the server has just said that the response still holds."""
        with self._reporting():
            self._db.execute("UPDATE pages SET checked = ? WHERE url = ?", (time.time(), url))

    def has_former(self, url: str) -> bool:
        with self._reporting():
            query = "SELECT 1 FROM former_pages WHERE url = ?"
            return bool(self._db.execute(query, (url,)).fetchone())

    def drop_former(self, url: str) -> None:
        if self.has_former(url):
            with self._reporting():
                self._db.execute("DELETE FROM former_pages WHERE url = ?", (url,))

    def versions(self, url: str) -> Iterator[Resource]:
        return self._all("url = ?", url)

    def urls(self) -> list[str]:
        with self._reporting():
            return [url for (url,) in self._db.execute("SELECT url FROM pages")]

    def delete(self, urls: Iterable[str]) -> None:
        with self._reporting(), self._db:
            self._db.execute("PRAGMA secure_delete = ON")
            self._db.execute("BEGIN IMMEDIATE")
            for url in urls:
                self._delete(url)

    def scrub(self) -> None:
        with self._reporting():
            scrub(self._db)

    def __iter__(self) -> Iterator[Resource]:
        """Every response, redirects and 404s among them: the former pages, then oldest first."""
        return self._all("1")

    def close(self) -> None:
        self._db.close()

    def _all(self, condition: str, *values: str) -> Iterator[Resource]:
        with self._reporting():
            for table in _TABLES:
                query = f"SELECT {_COLUMNS} FROM {table} WHERE {condition} ORDER BY rowid"
                for row in self._db.execute(query, values):
                    yield _resource(*row)

    def _delete(self, url: str) -> None:
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {table} WHERE url = ?", (url,))

    def _connect(self, readonly: bool) -> sqlite3.Connection:
        if not readonly:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        # Where nothing was crawled, a reader gets an empty cache.
        place = ":memory:" if readonly and not self.path.exists() else self.path
        db = sqlite3.connect(place, isolation_level=None, timeout=30)
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            db.close()
            raise StorageError(f"{self.path} was written by a newer blogcrawl: upgrade to use it")
        if version < FORMAT:  # format 1 only lacks a table
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(_SCHEMA)
        # With WAL this survives a kill whole, and a power cut costs only the last pages.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(f"PRAGMA query_only = {readonly}")
        return db

    def _keep_within_limit(self, written: int) -> None:
        self._written_since_check += written
        headroom = self._max_bytes // _CHECKS_PER_LIMIT
        if not self._max_bytes or self._written_since_check < headroom:
            return
        self._written_since_check = 0
        while self._bytes_in_use() > self._max_bytes - headroom:
            oldest = self._db.execute("SELECT url FROM pages ORDER BY checked LIMIT 1").fetchone()
            if not oldest:
                break
            self._delete(oldest[0])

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
