"""The spider: it hands Scrapy's engine to a worker, and tells the middlewares about the run."""

from __future__ import annotations

import asyncio
import sqlite3
import sys
from collections.abc import AsyncIterator
from importlib import import_module
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from blogcrawl.errors import BlogcrawlError
from blogcrawl.net.archives.base import Archive
from blogcrawl.net.archives.files import archive_files
from blogcrawl.net.archives.wayback import wayback_time
from blogcrawl.net.errors import StoppedError
from blogcrawl.net.politeness import Politeness
from blogcrawl.net.scope import Renderer
from blogcrawl.runner.check_settings import check_components
from blogcrawl.runner.configuration import yield_to_addons
from blogcrawl.runner.context import Crawl
from blogcrawl.runner.ending import end
from blogcrawl.runner.job_pool import job_pool
from blogcrawl.runner.pool import Pool
from blogcrawl.runner.verdict import verdict_on
from blogcrawl.runner.worker import Worker
from blogcrawl.store import StorageError


class BlogsSpider(Spider):
    name = "blogs"

    def __init__(
        self, _pool: Pool | None = None, _archive: Archive | None = None, **given: Any
    ) -> None:
        super().__init__()
        self._pool, self._has_own_pool = _pool or job_pool(), _pool is None
        self.open_archive = _archive  # from `blogcrawl extract`
        # Scrapyd adds arguments of its own, which start with an underscore.
        self._given = {name: value for name, value in given.items() if not name.startswith("_")}
        self._working: asyncio.Task[None] | None = None
        self._renderer: Renderer | None = None
        self._close_reason = "shutdown"

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        yield_to_addons(crawler.settings)
        check_components(crawler.settings, "ADDONS")
        crawler.settings.set_in_component_priority_dict("ADDONS", _LastAddon, sys.maxsize)
        return super().from_crawler(crawler, *args, **kwargs)

    def open_crawl(self) -> None:
        self.crawl = crawl = Crawl(self.crawler, self._given, self._pool)
        crawl.is_scratch = self.open_archive is not None
        # Also for the name of an output: %(job)s-%(run)s-%(worker)s.jsonl
        self.job, self.run, self.worker = crawl.job, crawl.run, crawl.frontier.worker
        self.seed_urls, self.seed_hosts = crawl.seed_urls, crawl.seed_hosts
        if self.archive and wayback_time(self.archive) is None:
            crawl.input_files += map(str, archive_files(self.archive))
        if crawl.arguments.render:
            import_module("blogcrawl.net.browser.pool")  # it says what is not installed
        self.crawler.signals.connect(self._on_engine_stopped, signals.engine_stopped)

    @property
    def politeness(self) -> Politeness:
        return self.crawl.politeness

    @property
    def archive(self) -> str | None:
        return self.crawl.arguments.archive

    @property
    def renderer(self) -> Renderer | None:
        """Made late: in a cluster, the argument may come from another worker."""
        if self.crawl.arguments.render and not self._renderer:
            from blogcrawl.net.browser.pool import BrowserPool  # an extra

            self._renderer = BrowserPool(self.crawler)
        return self._renderer

    def refusal(self, url: str) -> str | None:
        return self.crawl.refusal(url)

    @property
    def started(self) -> float:
        """What has been cached since then is not asked for again."""
        return self.crawl.membership.started if self.crawl.progress.run else 0.0

    async def start(self) -> AsyncIterator[Any]:
        """Yields nothing: each job fetches its own pages, one after another."""
        self._working = asyncio.create_task(self._work())
        await asyncio.wait([self._working])
        return
        yield

    async def closed(self, reason: str) -> None:
        self._close_reason = reason
        if self._working:
            self._working.cancel()
            await asyncio.wait([self._working])
        if self._renderer:
            await self._renderer.close()

    async def _work(self) -> None:
        crawl = self.crawl
        try:
            crawl.verdict = verdict_on(await Worker(crawl).work())
            crawl.is_finished = True
        except StoppedError:
            pass
        except BlogcrawlError as error:
            crawl.fail(error)
        except sqlite3.Error as error:
            crawl.fail(StorageError(f"cannot use the store: {error}"))
        except Exception as error:
            self.logger.exception("The worker failed")
            crawl.fail(BlogcrawlError(f"the worker failed: {error!r}"))

    def _on_engine_stopped(self) -> None:
        if self._has_own_pool:
            self._pool.close()
        end(self.crawl, self._close_reason)


class _LastAddon:
    """Scrapy loads add-ons after the spider, so only now are the settings the final ones."""

    def __init__(self, spider: BlogsSpider) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, BlogsSpider)
        return cls(crawler.spider)

    def update_settings(self, settings: BaseSettings) -> None:
        self._spider.open_crawl()
