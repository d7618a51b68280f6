"""Labels the opinion of each post and comment with the SVM for its language."""

from __future__ import annotations

from blogcrawl.pipelines.base import CrawlPipeline
from blogcrawl.pipelines.items import BlogPost, Relabel


class LabelPipeline(CrawlPipeline):
    def process_item(self, item: object) -> object:
        if isinstance(item, BlogPost | Relabel):
            self.crawl.labeller.label_post(item.post)
        return item
