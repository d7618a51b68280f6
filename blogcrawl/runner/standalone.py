"""Fetches outside a crawl, with a crawl's manners and a cache that is thrown away."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings

from blogcrawl.jobs.steps import Failure, Job
from blogcrawl.model import Post, Resource
from blogcrawl.net.download import download
from blogcrawl.net.politeness import Politeness
from blogcrawl.runner.check_settings import check_settings
from blogcrawl.runner.components import install_for_pages
from blogcrawl.runner.driver import drive
from blogcrawl.urls import clean

T = TypeVar("T")


def fetch_all(urls: Sequence[str]) -> list[Resource | Failure]:
    """The results, in the order of `urls`. Different hosts are asked side by side."""

    async def fetch(crawler: Crawler) -> list[Resource | Failure]:
        return await asyncio.gather(*(download(crawler, url) for url in urls))

    return with_crawler(fetch, urls)


def run_job(job: Job[T], seeds: Sequence[str], **overrides: Any) -> tuple[T, list[Post]]:
    """The job's result and the posts that it yielded. `seeds` are the URLs that the user named."""

    async def run(crawler: Crawler) -> tuple[T, list[Post]]:
        posts: list[Post] = []

        async def take(post: Post) -> None:
            posts.append(post)

        return await drive(crawler, job, take), posts

    return with_crawler(run, seeds, **overrides)


def with_crawler(
    work: Callable[[Crawler], Awaitable[T]], seeds: Sequence[str], **overrides: Any
) -> T:
    """Run `work` with a crawler that `download` accepts. `overrides` are Scrapy settings."""
    with TemporaryDirectory(prefix="blogcrawl-") as folder:
        settings = Settings()
        settings.setmodule("blogcrawl.defaults")
        own = {
            "BLOGCRAWL_DATA": folder,
            "TWISTED_REACTOR_ENABLED": False,
            "EXTENSIONS_BASE": {},
            "SPIDER_MODULES": [],
        }
        settings.update(own | overrides)
        check_settings(settings)
        install_for_pages(settings)
        # libcurl needs a selector loop, which is not the default on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(_run(work, seeds, settings))


async def _run(
    work: Callable[[Crawler], Awaitable[T]], seeds: Sequence[str], settings: Settings
) -> T:
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(_IdleSpider)
    opened = asyncio.get_running_loop().create_future()
    crawl = runner.crawl(crawler, seed_urls=seeds, opened=opened)
    await asyncio.wait((crawl, opened), return_when=asyncio.FIRST_COMPLETED)
    if crawl.done():
        await crawl  # raises what kept it from starting
    try:
        return await work(crawler)
    finally:
        await runner.stop()
        await crawl


class _IdleSpider(Spider):
    """Keeps the engine open until it is stopped."""

    name = job = "standalone"
    archive = open_archive = renderer = None

    def __init__(self, seed_urls: Sequence[str], opened: asyncio.Future[None]) -> None:
        super().__init__()
        self.started = time.time()
        self.seed_urls = seed_urls
        self.seed_hosts = {urlsplit(clean(url) or "").hostname for url in seed_urls}
        self._opened = opened

    @cached_property
    def politeness(self) -> Politeness:
        return Politeness.from_settings(self.settings)

    def refusal(self, url: str) -> None:
        return None

    async def start(self) -> AsyncIterator[Any]:
        self._opened.set_result(None)
        await asyncio.Event().wait()
        yield
