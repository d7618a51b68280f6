"""New labels for the posts in the store."""

from __future__ import annotations

from collections import Counter
from contextlib import closing

from blogcrawl.sentiment import Labeller
from blogcrawl.sentiment.examples import Progress
from blogcrawl.store import Store
from blogcrawl.store.lock import lock

_BATCH = 200


def relabel(
    store: Store, labeller: Labeller, progress: Progress = lambda stage, done, total: None
) -> Counter[str | None]:
    """Counts the posts by their new label. No post becomes new or changed to a later crawl."""
    labels: Counter[str | None] = Counter()
    with closing(lock(store.folder)):
        rows = list(store.posts.rows())
        for start in range(0, len(rows), _BATCH):
            progress("Labelling", start, len(rows))
            posts = list(filter(None, map(store.posts.at, rows[start : start + _BATCH])))
            for post in posts:
                labeller.label_post(post)
                labels[post.sentiment.label if post.sentiment else None] += 1
            store.posts.put(posts, model=labeller.fingerprint)
    return labels
