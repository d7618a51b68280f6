"""The sites that crawls have met, what became of each, and the links between the blogs."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

import orjson

from blogcrawl.store.database import to_json, transaction


class Fate(StrEnum):
    KEPT = "kept"
    PRUNED = "pruned"
    NOT_A_BLOG = "not a blog"
    FAILED = "failed"
    SCOUTED = "scouted"  # a blog that awaits the ranking


@dataclass(slots=True)
class Blog:
    key: str
    home: str
    fate: Fate = Fate.KEPT
    reason: str | None = None
    title: str | None = None
    engine: str | None = None
    feed: str | None = None
    depth: int | None = None
    is_seed: bool = False
    authority: float | None = None
    hub: float | None = None
    partial: bool = False  # pages failed that the next run will ask for again
    cap: str | None = None  # the limit that cut it short
    problems: dict[str, int] = field(default_factory=dict)  # pages that gave nothing, by reason
    run: str | None = None  # the last run that met it; None where it was imported

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Blog:
        blog = cls(**values)
        blog.fate = Fate(blog.fate)
        return blog


_COLUMNS = [column.name for column in fields(Blog)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM sites"
_REPLACE = f"REPLACE INTO sites ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"


class Sites:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, blogs: Iterable[Blog]) -> None:
        with transaction(self._db):
            self._db.executemany(_REPLACE, map(_row_from, blogs))

    def get(self, key: str) -> Blog | None:
        found = self._db.execute(f"{_SELECT} WHERE key = ?", (key,)).fetchone()
        return _blog_from(found) if found else None

    def all(self, fate: Fate | None = None, run: str | None = None) -> Iterator[Blog]:
        """By falling authority."""
        query = (
            f"{_SELECT} WHERE (?1 IS NULL OR fate = ?1) AND (?2 IS NULL OR run = ?2)"
            " ORDER BY authority DESC, key"
        )
        return map(_blog_from, self._db.execute(query, (fate, run)))

    def fates(self, run: str | None = None) -> Counter[Fate]:
        query = "SELECT fate, count(*) FROM sites WHERE ?1 IS NULL OR run = ?1 GROUP BY fate"
        return Counter({Fate(fate): count for fate, count in self._db.execute(query, (run,))})

    def edges(self) -> Iterator[tuple[str, str]]:
        """The links between blogs, by their keys, as last ranked."""
        return self._db.execute("SELECT source, target FROM edges")

    def replace_edges(self, edges: Iterable[tuple[str, str]]) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM edges")
            self._db.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?)", edges)


def _row_from(blog: Blog) -> dict[str, Any]:
    return {name: getattr(blog, name) for name in _COLUMNS} | {"problems": to_json(blog.problems)}


def _blog_from(found: Sequence[Any]) -> Blog:
    row = dict(zip(_COLUMNS, found, strict=True))
    row.update(
        is_seed=bool(row["is_seed"]),
        partial=bool(row["partial"]),
        problems=orjson.loads(row["problems"]),
    )
    return Blog.from_dict(row)
