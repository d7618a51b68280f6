"""The posts and pages in a WARC or WACZ file, for `blogcrawl extract`."""

from __future__ import annotations

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from blogcrawl.cli.archive_harvest import Harvest
from blogcrawl.defaults import DOWNLOAD_MAXSIZE
from blogcrawl.extract.page.url_kind import is_under
from blogcrawl.jobs.leads import site_root
from blogcrawl.jobs.steps import Failure
from blogcrawl.model import Post, Resource
from blogcrawl.net.archives.files import archive_files
from blogcrawl.net.archives.warc import WarcArchive
from blogcrawl.runner.job_pool import start_early
from blogcrawl.runner.runtime import starting_up
from blogcrawl.runner.user_files import USER_FILES
from blogcrawl.store import Store
from blogcrawl.urls import page_key

_TEXT_TYPES = ("html", "xml", "json")


def read_archive(
    path: Path, harvest: Harvest | None
) -> Iterator[tuple[str, Post | Resource | str]]:
    """Each blog whose home page is there is harvested, and the other pages are given as they are.

    Without `harvest`, all are given as they are.
    """
    with closing(WarcArchive(archive_files(str(path)), DOWNLOAD_MAXSIZE)) as archive:
        harvested: set[str] = set()
        for post in _harvested(path, archive, harvest) if harvest else ():
            harvested.add(page_key(post.blog or post.url))
            yield post.url, post
        archive.index_all()
        for url in archive.index.pages(kinds=_TEXT_TYPES):
            key = page_key(url)
            if not any(is_under(key, blog) for blog in harvested):
                page = archive.read(archive.index.nearest(url, archive.time)[0])
                yield url, page.reason if isinstance(page, Failure) else page


def _homes_in(archive: WarcArchive) -> list[str]:
    archive.index_all()
    roots = dict.fromkeys(map(site_root, archive.index.pages()))
    return [root for root in roots if archive.index.nearest(root, archive.time)]


def _harvested(path: Path, archive: WarcArchive, harvest: Harvest) -> Iterator[Post]:
    with TemporaryDirectory(prefix="blogcrawl-") as name:
        folder, settings = Path(name), _settings(name, harvest.processes)
        start_early(harvest.pool, settings, path, render=False)
        if not (homes := _homes_in(archive)):
            return
        for file in USER_FILES:
            with suppress(FileNotFoundError):
                shutil.copy(harvest.rules_folder / file, folder)
        seeds = folder / "seeds.txt"
        seeds.write_text("\n".join(homes), "utf-8")
        given = {"seeds": str(seeds), "depth": 0, "archive": path}
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_crawl(settings, given | {"_pool": harvest.pool, "_archive": archive}))
        with Store.open(folder, readonly=True) as store:
            yield from store.posts.stream()


def _settings(folder: str, processes: int) -> Settings:
    settings = Settings()
    settings.setmodule("blogcrawl.defaults")
    own = {"BLOGCRAWL_DATA": folder, "BLOGCRAWL_PROCESSES": processes, "REDIS_URL": ""}
    # Twisted's reactor would run only once, and there may be more archives.
    settings.update(own | {"TWISTED_REACTOR_ENABLED": False, "SPIDER_MODULES": []})
    return settings


async def _crawl(settings: Settings, arguments: dict[str, Any]) -> None:
    with starting_up():  # only now, while the children start
        from blogcrawl.spiders.blogs import BlogsSpider

    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(BlogsSpider)
    crawling = runner.crawl(crawler, **arguments)
    try:
        await asyncio.shield(crawling)
    except asyncio.CancelledError:  # by Ctrl-C
        await runner.stop()
        raise
    assert isinstance(crawler.spider, BlogsSpider)
    crawl = crawler.spider.crawl
    if crawl.error and crawl.error is not crawl.verdict:  # else some of the sites are no blogs
        raise crawl.error
