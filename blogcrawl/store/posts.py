"""The stored posts: one row for each id."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

import orjson

from blogcrawl.model import Post
from blogcrawl.store.database import to_json, transaction
from blogcrawl.store.filters import ALL_POSTS, PostFilter
from blogcrawl.urls import host_of, page_key

Column = Literal["site", "month", "language", "label", "method"]

# A post takes its place in the graph from its site, so a new ranking rewrites no post.
_SELECT = """
    SELECT record, related_links, sites.depth, sites.authority, sites.hub
    FROM posts JOIN bodies USING (row)
    LEFT JOIN sites ON sites.key = posts.site AND sites.run IS NOT NULL
"""
_COLUMNS = "url_key, site, published, language, label, method, digest, model, revision"
_UPSERT = f"""
    INSERT INTO posts (id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET ({_COLUMNS}) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
"""
_REVISION = """
    SELECT max(
        (SELECT ifnull(max(revision), 0) FROM posts),
        (SELECT ifnull(max(revision), 0) FROM removals)
    )
"""
_MONTH = "substr(published, 1, 7)"


class Listed(NamedTuple):
    """A post of a site, without its body."""

    row: int
    id: str
    site: str  # the one that it belongs to
    digest: str
    model: str | None


class Posts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, posts: Iterable[Post], site: str | None = None, model: str | None = None) -> None:
        """Adds or replaces by id, in one transaction. `site` lists the posts in its archive."""
        with transaction(self._db):
            for post in posts:
                row = self._put(post, site, model)
                if site:
                    self._db.execute("INSERT OR IGNORE INTO listings VALUES (?, ?)", (site, row))

    def copy_list(self, site: str, to_site: str) -> None:
        query = "INSERT OR IGNORE INTO listings SELECT ?, row FROM listings WHERE site = ?"
        with transaction(self._db):
            self._db.execute(query, (to_site, site))

    def remove(self, site: str, ids: Iterable[str]) -> None:
        """Takes posts off a site's list, and deletes those that no other site lists."""
        with transaction(self._db):
            for post_id in ids:
                row = self.row_of(post_id)
                self._db.execute("DELETE FROM listings WHERE site = ? AND row = ?", (site, row))
                others = self._db.execute("SELECT 1 FROM listings WHERE row = ?", (row,))
                if row and not others.fetchone():
                    removal = (self.revision() + 1, row)
                    self._db.execute("INSERT INTO removals VALUES (?, ?)", removal)
                    self._db.execute("DELETE FROM posts WHERE row = ?", (row,))

    def revision(self) -> int:
        """A number that grows whenever a post is written or removed."""
        return int(self._db.execute(_REVISION).fetchone()[0])

    def changes_after(self, revision: int) -> Iterator[tuple[int, int, Post | None]]:
        """In order: each change's revision, its row, and the post, or None where it is gone."""
        query = (
            "SELECT revision, row FROM posts WHERE revision > ?1"
            " UNION ALL SELECT revision, row FROM removals WHERE revision > ?1 ORDER BY 1"
        )
        for changed, row in self._db.execute(query, (revision,)):
            yield changed, row, self.at(row)

    def row_of(self, post_id: str) -> int | None:
        found = self._db.execute("SELECT row FROM posts WHERE id = ?", (post_id,)).fetchone()
        return found[0] if found else None

    def at(self, row: int) -> Post | None:
        return self._one("posts.row = ?", row)

    def get(self, post_id: str) -> Post | None:
        return self._one("posts.id = ?", post_id)

    def by_url(self, url: str) -> Post | None:
        return self._one("posts.url_key = ?", page_key(url))

    def stream(
        self, wanted: PostFilter = ALL_POSTS, limit: int = -1, offset: int = 0
    ) -> Iterator[Post]:
        """Newest first, in flat memory. To change posts on the way, use `rows` and `at`."""
        return filter(None, map(self.at, self.rows(wanted, limit, offset)))

    def rows(
        self, wanted: PostFilter = ALL_POSTS, limit: int = -1, offset: int = 0
    ) -> Iterator[int]:
        where, parameters = wanted.where()
        query = f"SELECT row FROM posts WHERE {where} ORDER BY published DESC LIMIT ? OFFSET ?"
        return (row for (row,) in self._db.execute(query, (*parameters, limit, offset)))

    def listed(self, site: str, since: date | None = None, limit: int = 0) -> list[Listed]:
        """A site's newest posts. One without a date is not known to be older than `since`."""
        found = self._db.execute(
            "SELECT row, id, posts.site, digest, model FROM listings JOIN posts USING (row)"
            " WHERE listings.site = ? AND (published = '' OR published >= ?)"
            " ORDER BY published DESC, id LIMIT ?",
            (site, since.isoformat() if since else "", limit or -1),
        )
        return list(map(Listed._make, found))

    def count(self, wanted: PostFilter = ALL_POSTS) -> int:
        where, parameters = wanted.where()
        query = f"SELECT count(*) FROM posts WHERE {where}"
        return int(self._db.execute(query, parameters).fetchone()[0])

    def counts(
        self, outer: Column, inner: Column, wanted: PostFilter = ALL_POSTS
    ) -> dict[str, Counter[str]]:
        """Posts by two columns, such as month and label. What is unknown counts under ""."""
        where, parameters = wanted.where()
        columns = ", ".join(_MONTH if name == "month" else name for name in (outer, inner))
        query = f"SELECT {columns}, count(*) FROM posts WHERE {where} GROUP BY 1, 2"
        table: dict[str, Counter[str]] = defaultdict(Counter)
        for first, second, count in self._db.execute(query, parameters):
            table[first or ""][second or ""] += count
        return dict(table)

    def _one(self, condition: str, value: str | int) -> Post | None:
        found = self._db.execute(f"{_SELECT} WHERE {condition} LIMIT 1", (value,)).fetchone()
        return _post_from(found) if found else None

    def _put(self, post: Post, site: str | None, model: str | None) -> int:
        url_key = page_key(post.url)
        known = self._db.execute("SELECT row, site FROM posts WHERE id = ?", (post.id,)).fetchone()
        row: int = known[0] if known else 0
        owner = known[1] if known else None
        if site and owner and self._outranks(owner, site, url_key):
            return row
        record = to_json(post.to_dict())
        site = site or owner or (page_key(post.blog) if post.blog else host_of(post.url))
        label = post.sentiment and post.sentiment.label
        facts = (post.published or "", post.language, label, post.method, _digest(post), model)
        cursor = self._db.execute(_UPSERT, (post.id, url_key, site, *facts, self.revision() + 1))
        row = row or cursor.lastrowid or 0
        self._db.execute(
            "INSERT OR REPLACE INTO bodies VALUES (?, ?, ?)",
            (row, record, to_json(post.related_links)),
        )
        return row

    def _outranks(self, owner: str, site: str, url_key: str) -> bool:
        """Of the kept sites that list a post, it belongs to the one nearest to its address."""

        def nearness(key: str) -> tuple[int, str]:
            return len(key) if url_key.startswith(key) else 0, key

        if nearness(owner) <= nearness(site):
            return False
        query = (
            "SELECT 1 FROM sites WHERE key = ? AND fate != 'pruned'"
            " AND run = (SELECT run FROM sites WHERE key = ?)"
        )
        return self._db.execute(query, (owner, site)).fetchone() is not None


def _digest(post: Post) -> str:
    comments = [(comment.author, comment.text) for comment in post.comments]
    written = (post.title, post.authors, post.tags, (post.published or "")[:10], post.text)
    return blake2b(orjson.dumps((written, post.links, comments)), digest_size=8).hexdigest()


def _post_from(found: Sequence[Any]) -> Post:
    record, related_links, depth, authority, hub = found
    post = Post.from_dict(orjson.loads(record))
    post.related_links = orjson.loads(related_links)
    if authority is not None:
        post.depth, post.authority, post.hub = depth, authority, hub
    return post
