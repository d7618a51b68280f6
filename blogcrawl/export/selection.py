"""What an export's filters choose."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from blogcrawl.model import Post
from blogcrawl.store import Blog, Fate, PostFilter, Store
from blogcrawl.store.filters import ALL_POSTS

_NOT_BLOGS = (Fate.NOT_A_BLOG, Fate.FAILED)


@dataclass(frozen=True, slots=True)
class Selection:
    store: Store
    wanted: PostFilter = ALL_POSTS

    def posts(self) -> Iterator[Post]:
        """Newest first."""
        return self.store.posts.stream(self.wanted)

    def posts_by_blog(self) -> Iterator[tuple[str, Iterator[Post]]]:
        for key in self.keys():
            yield key, self.store.posts.stream(replace(self.wanted, blog=key))

    def has_post_at(self, url_key: str) -> bool:
        where, values = self.wanted.where()
        query = f"SELECT 1 FROM posts INDEXED BY posts_by_url WHERE url_key = ? AND {where}"
        return bool(self.store.db.execute(query, (url_key, *values)).fetchone())

    def keys(self) -> list[str]:
        """Those of the blogs that have a chosen post."""
        return sorted(self.store.posts.counts("site", "label", self.wanted))

    def blogs(self) -> list[Blog]:
        """The latest crawl's: those with a chosen post, or without a filter the pruned too."""
        blogs = [
            blog for blog in self.store.sites.all(run=self._run()) if blog.fate not in _NOT_BLOGS
        ]
        if self.wanted == ALL_POSTS:
            return blogs
        chosen = set(self.keys())
        return [blog for blog in blogs if blog.key in chosen]

    def _run(self) -> str | None:
        """None, for all sites, where there is no crawl or it has yet to choose its blogs."""
        progress = self.store.progress()
        if progress is None:
            return None
        has_chosen = progress.phase == "finished" or self.store.sites.fates(progress.run)[Fate.KEPT]
        return progress.run if has_chosen else None
