"""A page in; out comes what its job wanted of it, such as its posts and links."""

from __future__ import annotations

from blogcrawl.jobs.steps import Page
from blogcrawl.runner.reading import read_page


class ExtractionPipeline:
    def process_item(self, item: object) -> object:
        if isinstance(item, Page):
            read_page(item)
        return item
