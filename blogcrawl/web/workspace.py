"""The state folder as the interface uses it, and the work that outlasts a request."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from blogcrawl.web.crawler import Crawler
from blogcrawl.web.indexer import Indexer
from blogcrawl.web.models import ModelShelf
from blogcrawl.web.trainer import Trainer


class Workspace:
    def __init__(self, folder: Path, settings: Sequence[str] = ()) -> None:
        self.folder = folder.resolve()
        self.indexer = Indexer(self.folder)
        self.crawler = Crawler(self.folder, settings)
        self.models = ModelShelf(self.folder)
        self.trainer = Trainer()

    def close(self) -> None:
        self.crawler.close()
        self.indexer.close()
