"""Takes in a crawl's posts, many to a transaction."""

from __future__ import annotations

import logging
from collections.abc import Callable

from blogcrawl.model import Post
from blogcrawl.store import Store

logger = logging.getLogger(__name__)

_BATCH = 64


class Intake:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[tuple[Post, str, str]] = []
        self.new_or_changed = 0
        self.prepare: Callable[[list[Post]], None] = lambda posts: None  # a batch, for storing

    def add(self, post: Post, site: str, model: str) -> None:
        self._waiting.append((post, site, model))
        if len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        """A batch that fails stays, so that every harvest with a post in it fails to flush too."""
        if not self._waiting:
            return
        self.prepare([post for post, _, _ in self._waiting])
        with self._store.transaction():
            for post, site, model in self._waiting:
                if not self._store.forgotten.has_post(post):
                    self._put(post, site, model)
        self._waiting.clear()

    def _put(self, post: Post, site: str, model: str) -> None:
        posts = self._store.posts
        before = posts.digest_of(post.id)
        try:
            posts.put([post], site, model)
        except TypeError as error:  # such as half of a surrogate pair
            logger.warning("%r cannot be stored: %s", post.url, error)
        else:
            self.new_or_changed += before is None or before != posts.digest_of(post.id)
