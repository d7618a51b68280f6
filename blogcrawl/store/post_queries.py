"""Reading the stored posts."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import orjson

from blogcrawl.model import Post
from blogcrawl.store.duplicates import DUPLICATE_OF
from blogcrawl.store.filters import ALL_POSTS, PostFilter
from blogcrawl.store.runs import SHOWN_RUN
from blogcrawl.store.sites import Blog
from blogcrawl.urls import page_key

Column = Literal["site", "month", "language", "label", "method"]

# A post takes its place in the graph from its site, so a new ranking rewrites no post.
# The record comes as bytes, which the JSON parser wants.
_SELECT = f"""
    SELECT CAST(record AS BLOB), related_links, removed, {DUPLICATE_OF}, robots_opt_outs,
    shown.blog, (
        SELECT blog FROM sites
        WHERE shown.authority IS NULL AND key = posts.site AND authority IS NOT NULL
        ORDER BY run DESC LIMIT 1
    )
    FROM posts JOIN bodies USING (row)
    LEFT JOIN sites AS shown ON shown.run = {SHOWN_RUN} AND shown.key = posts.site
"""
_REVISION = """
    SELECT max(
        (SELECT ifnull(max(revision), 0) FROM posts),
        (SELECT ifnull(max(revision), 0) FROM deletions)
    )
"""
_MONTH = "substr(published, 1, 7)"
_LISTED = "listings JOIN posts USING (row) WHERE listings.site = ? AND removed IS NULL"


class Listed(NamedTuple):
    """A post of a site, without its body."""

    row: int
    id: str
    site: str  # the one that it belongs to
    digest: str
    model: str | None


class PostQueries:
    """Where a method takes a `job`, that job's ranking gives the post its scores."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def revision(self) -> int:
        """A number that grows whenever a post is written or deleted."""
        return int(self._db.execute(_REVISION).fetchone()[0])

    def changes_after(self, revision: int) -> Iterator[tuple[int, int, Post | None]]:
        """In order: each change's revision, its row, and the post, or None where it is deleted."""
        query = (
            "SELECT revision, row FROM posts WHERE revision > ?1"
            " UNION ALL SELECT revision, row FROM deletions WHERE revision > ?1 ORDER BY 1"
        )
        for changed, row in self._db.execute(query, (revision,)):
            yield changed, row, self.at(row)

    def row_of(self, post_id: str) -> int | None:
        found = self._db.execute("SELECT row FROM posts WHERE id = ?", (post_id,)).fetchone()
        return found[0] if found else None

    def digest_of(self, post_id: str) -> str | None:
        """It changes with what the blog wrote, and with nothing else."""
        found = self._db.execute("SELECT digest FROM posts WHERE id = ?", (post_id,)).fetchone()
        return found[0] if found else None

    def at(self, row: int, job: str | None = None) -> Post | None:
        return self._one("posts.row = ?", row, job)

    def get(self, post_id: str, job: str | None = None) -> Post | None:
        return self._one("posts.id = ?", post_id, job)

    def by_url(self, url: str, job: str | None = None) -> Post | None:
        return self._one("posts.url_key = ? ORDER BY removed", page_key(url), job)

    def stream(
        self, wanted: PostFilter = ALL_POSTS, limit: int = -1, offset: int = 0
    ) -> Iterator[Post]:
        """Newest first, in flat memory. To change posts on the way, use `rows` and `at`."""
        return filter(None, (self.at(row, wanted.job) for row in self.rows(wanted, limit, offset)))

    def rows(
        self, wanted: PostFilter = ALL_POSTS, limit: int = -1, offset: int = 0
    ) -> Iterator[int]:
        where, parameters = wanted.where()
        query = f"SELECT row FROM posts WHERE {where} ORDER BY published DESC, id LIMIT ? OFFSET ?"
        return (row for (row,) in self._db.execute(query, (*parameters, limit, offset)))

    def listed(self, site: str, since: date | None = None, limit: int = 0) -> list[Listed]:
        """A site's newest posts. One whose date is unknown or vague may be as new as `since`."""
        found = self._db.execute(
            f"SELECT row, id, posts.site, digest, model FROM {_LISTED}"
            " AND published >= substr(?, 1, length(published))"
            " ORDER BY published DESC, id LIMIT ?",
            (site, since.isoformat() if since else "", limit or -1),
        )
        return list(map(Listed._make, found))

    def count_removed(self, site: str) -> int:
        query = "SELECT count(removed) FROM listings JOIN posts USING (row) WHERE listings.site = ?"
        return int(self._db.execute(query, (site,)).fetchone()[0])

    def bodies(self, site: str) -> Iterator[tuple[str, str | None, str]]:
        """The URL, the date and the HTML of each of the site's own posts."""
        found = self._db.execute(
            "SELECT record FROM posts JOIN bodies USING (row) WHERE site = ? AND removed IS NULL",
            (site,),
        )
        records = (orjson.loads(record) for (record,) in found)
        return ((record["url"], record["published"], record["html"]) for record in records)

    def models(self) -> Counter[str | None]:
        """The posts, by the fingerprint of the models that labelled them."""
        query = "SELECT model, count(*) FROM posts WHERE removed IS NULL GROUP BY model"
        return Counter(dict(self._db.execute(query)))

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

    def _one(self, condition: str, value: str | int, job: str | None) -> Post | None:
        found = self._db.execute(f"{_SELECT} WHERE {condition} LIMIT 1", (job, value)).fetchone()
        return _post_from(found) if found else None


def _post_from(found: Sequence[Any]) -> Post:
    record, related_links, removed, duplicate_of, robots_opt_outs, shown, elsewhere = found
    post = Post.from_dict(orjson.loads(record))
    post.related_links = orjson.loads(related_links)
    post.removed, post.duplicate_of = removed, duplicate_of
    if robots_opt_outs:
        from blogcrawl.extract.wishes import merged_opt_outs  # slow to import, and seldom needed

        post.opt_outs = merged_opt_outs(post.opt_outs, orjson.loads(robots_opt_outs))
    if site := elsewhere or shown:
        blog = _blog_in(site, is_elsewhere=bool(elsewhere))
        if blog.run and blog.authority is not None:  # an imported post keeps its own scores
            blog.place(post)
    return post


@lru_cache(maxsize=256)
def _blog_in(site: str, is_elsewhere: bool) -> Blog:
    blog = Blog.from_dict(orjson.loads(site))
    if is_elsewhere:
        blog.community = None  # its number means something else in this job
    return blog
