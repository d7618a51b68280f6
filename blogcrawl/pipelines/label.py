"""Labels the opinion of each post and comment with the SVM for its language."""

from __future__ import annotations

import asyncio

from blogcrawl.model import Post
from blogcrawl.pipelines.base import CrawlPipeline
from blogcrawl.runner.context import Crawl
from blogcrawl.runner.items import BlogPost


class LabelPipeline(CrawlPipeline):
    """Posts are labelled many at a time, which keeps the models in the processor's cache.

    Word models take each batch on its way into the store. The encoder runs in a thread, on all
    the posts that came while it was busy.
    """

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self._waiting: dict[int, Post] = {}
        self._encoder_lock = asyncio.Lock()
        crawl.intake.prepare = self._label_by_words

    async def process_item(self, item: object) -> object:
        if isinstance(item, BlogPost) and self.crawl.labeller.uses_encoder:
            await self._label_in_batch(item.post)
        return item

    def _label_by_words(self, posts: list[Post]) -> None:
        if not self.crawl.labeller.uses_encoder:
            self.crawl.labeller.label_posts(posts)

    async def _label_in_batch(self, post: Post) -> None:
        self._waiting[id(post)] = post
        async with self._encoder_lock:
            if id(post) in self._waiting:
                batch = dict(self._waiting)
                await asyncio.to_thread(self.crawl.labeller.label_posts, list(batch.values()))
                # Only now, so that each post of a batch that failed gets the error too.
                for key in batch:
                    del self._waiting[key]
