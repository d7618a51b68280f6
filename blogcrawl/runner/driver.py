"""Runs one job: its pages go through the downloader, and all it finds through the pipelines."""

from __future__ import annotations

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, TypeVar

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from blogcrawl.extract.page.notices import NEEDS_JAVASCRIPT
from blogcrawl.jobs.steps import Failure, Fetch, Job, Page
from blogcrawl.model import Post, Record, Resource
from blogcrawl.net.download import download, download_image
from blogcrawl.net.errors import BrowserError, StoppedError
from blogcrawl.net.scope import scope_of
from blogcrawl.runner.items import BlogPost
from blogcrawl.runner.pool import ChildError
from blogcrawl.runner.reading import internal_failure
from blogcrawl.store import Blog, StorageError

T = TypeVar("T")

_NOT_THE_JOBS_FAULT = (StoppedError, StorageError, BrowserError, ChildError, sqlite3.Error)
_EMPTY_WHEN_RENDERED = Failure("shows nothing in a browser either", is_doubtful=True)


async def run_job(crawler: Crawler, job: Job[T], blog: Blog) -> T | Failure:
    driven = drive(crawler, job, lambda post: through_pipelines(crawler, BlogPost(blog, post)))
    return await or_failure(driven, blog)


async def or_failure(job: Awaitable[T], blog: Blog) -> T | Failure:
    """Whatever goes wrong within the job is its Failure, and the crawl goes on."""
    try:
        return await job
    except _NOT_THE_JOBS_FAULT:
        raise
    except Exception as error:
        return internal_failure(error, blog.home)


async def drive(crawler: Crawler, job: Job[T], take_post: Callable[[Post], Awaitable[None]]) -> T:
    page: Page[Any] | None = None
    with closing(job):
        while True:
            try:
                step = job.send(page)
            except StopIteration as end:
                result: T = end.value
                return result
            page = None  # so that a job that waits for its host does not hold the last page
            if isinstance(step, Post):
                await take_post(step)
            else:
                page = await fetch_page(crawler, step)


async def through_pipelines(crawler: Crawler, item: object) -> None:
    """Returns once the pipelines have done their work on `item`, which is not exported."""
    with suppress(DropItem):
        await crawler.engine.scraper.itemproc.process_item_async(item)


async def export(crawler: Crawler, record: Record) -> bool:
    """Through the user's pipelines to the feeds. False where a pipeline dropped it.

    Scrapy's own way to do this logs a pipeline's error and goes on, and never ends a close that
    began meanwhile.
    """
    check_is_running(crawler)
    send = partial(crawler.signals.send_catch_log_async, response=None, spider=crawler.spider)
    try:
        item = await crawler.engine.scraper.itemproc.process_item_async(record)
    except DropItem as dropped:
        await send(signals.item_dropped, item=record, exception=dropped)
        return False
    check_is_running(crawler)
    await send(signals.item_scraped, item=item)
    return True


def check_is_running(crawler: Crawler) -> None:
    """Scrapy has no signal for the start of a close, such as that of a CLOSESPIDER_* limit.

    An engine that wants no more requests, though nothing in it is full, is closing.
    """
    engine = crawler.engine
    if crawler.crawling and not engine.needs_backout():
        return
    is_full = engine.downloader.needs_backout() or (
        engine.scraper.slot is not None and engine.scraper.slot.needs_backout()
    )
    if not (crawler.crawling and is_full):
        raise StoppedError("the crawl is stopping")


async def fetch_page(crawler: Crawler, fetch: Fetch[T]) -> Page[T]:
    check_is_running(crawler)
    if fetch.is_image:
        result = await download_image(crawler, fetch.url)
    else:
        result = await download(crawler, fetch.url, fetch.revalidate)
    page = await _read(crawler, fetch, result)
    if page.resource and _needs_javascript(page) and (renderer := scope_of(crawler).renderer):
        page = await _read(crawler, fetch, await renderer.render(page.resource, fetch.revalidate))
        if _needs_javascript(page):
            page.failure = _EMPTY_WHEN_RENDERED
    return page


def _needs_javascript(page: Page[Any]) -> bool:
    return page.failure is not None and page.failure.reason == NEEDS_JAVASCRIPT


async def _read(crawler: Crawler, fetch: Fetch[T], result: Resource | Failure) -> Page[T]:
    if isinstance(result, Failure):
        return Page(fetch, failure=result)
    page = Page(fetch, result)
    await through_pipelines(crawler, page)
    return page
