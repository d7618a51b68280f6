"""Writing the stored posts: one row for each id. docs/store.md lists what this promises."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import blake2b

import orjson

from blogcrawl.model import Post, Record
from blogcrawl.store.database import to_json, transaction
from blogcrawl.store.duplicates import add as add_to_family
from blogcrawl.store.post_queries import PostQueries
from blogcrawl.store.runs import NO_RUN
from blogcrawl.store.sites import Blog, Fate
from blogcrawl.urls import host_of, page_key

_COLUMNS = (
    "url_key, site, published, language, label, method, digest, model, removed, has_opt_outs,"
    " revision"
)
_VALUES = ", ".join(f"?{number}" for number in range(2, 13))
_UPSERT = f"""
    INSERT INTO posts (id, {_COLUMNS}) VALUES (?1, {_VALUES})
    ON CONFLICT (id) DO UPDATE SET ({_COLUMNS}) = ({_VALUES})
"""


class Posts(PostQueries):
    def put(self, posts: Iterable[Post], site: str | None = None, model: str | None = None) -> None:
        """Adds or replaces by id, in one transaction. `site` lists the posts in its archive."""
        with transaction(self._db):
            for post in posts:
                row = self._put(post, site, model)
                if site:
                    self._db.execute("INSERT OR IGNORE INTO listings VALUES (?, ?)", (site, row))

    def put_copy(self, copy: Record, site: str) -> None:
        """Takes a post that `site` lists in another store, as `copies.copy_of` gives it."""
        post = replace(Post.from_dict(copy["record"]), related_links=copy["related_links"])
        with transaction(self._db):
            row = self._put(post, copy["site"], copy["model"])
            self._db.execute("INSERT OR IGNORE INTO listings VALUES (?, ?)", (site, row))
            query = "UPDATE posts SET robots_opt_outs = ? WHERE row = ? AND site = ?"
            self._db.execute(query, (copy["robots_opt_outs"], row, copy["site"]))

    def set_labels(self, posts: Iterable[Post], model: str) -> None:
        """Stores the opinions of posts that were read from here, and nothing else of them."""
        with transaction(self._db):
            for post in posts:
                if row := self.row_of(post.id):
                    record, label = post.to_dict(), post.sentiment and post.sentiment.label
                    self._edit(row, {name: record[name] for name in ("sentiment", "comments")})
                    self._update(row, label=label, model=model)

    def mark_removed(self, site: str, ids: Iterable[str], when: str) -> int:
        """Only its own site can remove a post. Returns how many had no mark before."""
        query = "SELECT row FROM posts WHERE id = ? AND site = ? AND removed IS NULL"
        with transaction(self._db):
            rows = [row for one in ids for (row,) in self._db.execute(query, (one, site))]
            for row in rows:
                self._update(row, removed=when)
        return len(rows)

    def unlist(self, site: str, ids: Iterable[str]) -> None:
        """For records that were never posts. They are deleted unless another site lists them."""
        with transaction(self._db):
            for row in filter(None, map(self.row_of, ids)):
                self._db.execute("DELETE FROM listings WHERE site = ? AND row = ?", (site, row))
                if not self._db.execute("SELECT 1 FROM listings WHERE row = ?", (row,)).fetchone():
                    self.delete(row)

    def delete(self, row: int) -> None:
        with transaction(self._db):
            self._db.execute("INSERT INTO deletions VALUES (?, ?)", (self.revision() + 1, row))
            self._db.execute("DELETE FROM posts WHERE row = ?", (row,))

    def move(self, former: str, blog: Blog) -> None:
        """The same blog has a new URL. Its removed posts never appeared there."""
        query = "SELECT row FROM posts WHERE site = ? AND removed IS NULL"
        with transaction(self._db):
            self.copy_list(former, blog.key)
            self._db.execute("DELETE FROM listings WHERE site = ?", (former,))
            for (row,) in self._db.execute(query, (former,)).fetchall():
                title = blog.title or self._record(row)["blog_title"]
                self._edit(row, {"blog": blog.home, "blog_title": title})
                self._update(row, site=blog.key)

    def copy_list(self, site: str, to_site: str) -> None:
        """The posts are then output with the other site's, but still under their own blog."""
        query = "INSERT OR IGNORE INTO listings SELECT ?, row FROM listings WHERE site = ?"
        with transaction(self._db):
            self._db.execute(query, (to_site, site))

    def set_robots_opt_outs(self, site: str, opt_outs_at: Callable[[str], list[str]]) -> None:
        """`opt_outs_at` says what the site's robots.txt asks for a URL."""
        query = (
            "SELECT row, json_extract(record, '$.url'), robots_opt_outs"
            " FROM posts JOIN bodies USING (row) WHERE site = ?"
        )
        with transaction(self._db):
            for row, url, before in self._db.execute(query, (site,)).fetchall():
                opt_outs = opt_outs_at(url)
                if (now := to_json(opt_outs) if opt_outs else None) != before:
                    self._update(row, robots_opt_outs=now)

    def _put(self, post: Post, site: str | None, model: str | None) -> int:
        url_key = page_key(post.url)
        query = "SELECT row, site, model, removed FROM posts WHERE id = ?"
        known = self._db.execute(query, (post.id,)).fetchone()
        row: int = known[0] if known else 0
        owner = known[1] if known else None
        stored_body = self._body(row) if known else None
        stored = Post.from_dict(orjson.loads(stored_body[0])) if stored_body else post
        if site and owner and _nearness(owner, url_key) > _nearness(site, url_key):
            if self._is_harvested(owner):
                return row
            post, site = replace(post, blog=stored.blog, blog_title=stored.blog_title), owner
        if known:
            post = replace(_with_whole_text(post, stored), extra=stored.extra | post.extra)
        body = (orjson.dumps(post.to_dict()), to_json(post.related_links))
        site = site or owner or (page_key(post.blog) if post.blog else host_of(post.url))
        if known == (row, site, model, post.removed) and body == stored_body:
            return row  # so that neither the search index nor a collector gets it again
        label = post.sentiment and post.sentiment.label
        facts = (post.published or "", post.language, label, post.method, _digest(post), model)
        marks = (post.removed, bool(post.opt_outs), self.revision() + 1)
        cursor = self._db.execute(_UPSERT, (post.id, url_key, site, *facts, *marks))
        row = row or cursor.lastrowid or 0
        self._db.execute("REPLACE INTO bodies VALUES (?, CAST(? AS TEXT), ?)", (row, *body))
        add_to_family(self._db, row, post)
        return row

    def _is_harvested(self, site: str) -> bool:
        """By the last run that met it."""
        query = f"SELECT fate FROM sites WHERE key = ? AND run != {NO_RUN} ORDER BY run DESC"
        found = self._db.execute(query, (site,)).fetchone()
        return bool(found) and found[0] not in (Fate.PRUNED, Fate.EXCLUDED)

    def _body(self, row: int) -> tuple[bytes, str]:
        query = "SELECT CAST(record AS BLOB), related_links FROM bodies WHERE row = ?"
        body: tuple[bytes, str] = self._db.execute(query, (row,)).fetchone()
        return body

    def _record(self, row: int) -> Record:
        return dict(orjson.loads(self._body(row)[0]))

    def _edit(self, row: int, fields: Record) -> None:
        record = to_json(self._record(row) | fields)
        self._db.execute("UPDATE bodies SET record = ? WHERE row = ?", (record, row))

    def _update(self, row: int, **columns: object) -> None:
        columns["revision"] = self.revision() + 1
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._db.execute(f"UPDATE posts SET {assignments} WHERE row = ?", (*columns.values(), row))


def _nearness(site: str, url_key: str) -> tuple[int, str]:
    """Of the sites that list a post, it belongs to the one nearest to its URL."""
    return len(site) if url_key.startswith(site) else 0, site


def _with_whole_text(post: Post, stored: Post) -> Post:
    if not post.truncated or stored.truncated or len(stored.text) <= len(post.text):
        return post
    whole = ("text", "html", "links", "truncated", "language", "sentiment", "method")
    comments = max(post.comments, stored.comments, key=len)
    return replace(post, comments=comments, **{name: getattr(stored, name) for name in whole})


def _digest(post: Post) -> str:
    comments = [(comment.author, comment.text) for comment in post.comments]
    written = (post.title, post.authors, post.tags, (post.published or "")[:10], post.text)
    return blake2b(orjson.dumps((written, post.links, comments)), digest_size=8).hexdigest()
