"""Ranks the graph of blogs, and admits only the posts of those that it kept."""

from __future__ import annotations

from scrapy.exceptions import DropItem

from blogcrawl.graph import hits
from blogcrawl.pipelines.base import CrawlPipeline
from blogcrawl.pipelines.items import BlogPost, Graph
from blogcrawl.store import Fate


class HitsPipeline(CrawlPipeline):
    def process_item(self, item: object) -> object:
        if isinstance(item, BlogPost):
            blog, post = item.blog, item.post
            if blog.fate is not Fate.KEPT:
                raise DropItem("its blog is not kept")
            post.depth, post.authority, post.hub = blog.depth, blog.authority, blog.hub
        elif isinstance(item, Graph):
            arguments = self.crawl.arguments
            item.scores = hits.rank(item.edges, item.blogs, item.seeds, arguments.ranking)
            item.kept = hits.kept(item.scores, item.seeds, arguments.prune)
        return item
