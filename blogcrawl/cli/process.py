"""Runs the spider in this process, for `scrapy crawl` and `blogcrawl crawl` alike."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from scrapy.settings import Settings

from blogcrawl.errors import BlogcrawlError
from blogcrawl.runner.job_pool import job_pool, start_early
from blogcrawl.runner.runtime import starting_up


def crawl_in_process(settings: Settings, arguments: Mapping[str, object]) -> None:
    """Returns only where the run has finished and the output is whole."""
    with job_pool() as pool:
        start_early(pool, settings, arguments.get("archive"), arguments.get("render"))
        _check_log_level(settings)
        _check_log_file(settings, arguments)
        _crawl(settings, {**arguments, "_pool": pool})


def _crawl(settings: Settings, arguments: Mapping[str, object]) -> None:
    with starting_up():  # only now, while the children start
        from scrapy.crawler import AsyncCrawlerProcess

        from blogcrawl.cli.crawl_progress import Display
        from blogcrawl.runner.ending import RESUME, CrawlStoppedError
        from blogcrawl.runner.summary import summary_of
        from blogcrawl.runner.worker import progress_made
        from blogcrawl.spiders.blogs import BlogsSpider

    with Display(settings) as display:
        process = AsyncCrawlerProcess(settings)
        # Scrapy would otherwise build a record for every request, for its handler to discard.
        logging.getLogger("scrapy").setLevel(settings["LOG_LEVEL"])
        # It warns of each page whose server gives a charset, say, as its Content-Encoding.
        logging.getLogger("scrapy.downloadermiddlewares.httpcompression").setLevel(logging.ERROR)
        crawler = process.create_crawler(BlogsSpider)
        crawler.signals.connect(display.show, progress_made)
        crawling = process.crawl(crawler, **arguments)
        process.start()
    if not crawling.cancelled():
        crawling.result()
    spider = crawler.spider
    if not isinstance(spider, BlogsSpider) or spider.crawl.progress.state == "running":
        raise CrawlStoppedError(f"the crawl was stopped: {RESUME}")
    crawl = spider.crawl
    if crawl.error in (None, crawl.verdict):
        display.say(summary_of(crawl.report))
    if crawl.error:
        raise crawl.error


def _check_log_level(settings: Settings) -> None:
    level = settings["LOG_LEVEL"]
    if isinstance(level, str):
        if level.upper() not in logging.getLevelNamesMapping():
            raise BlogcrawlError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}")
        settings.set("LOG_LEVEL", level.upper(), "cmdline")


def _check_log_file(settings: Settings, arguments: Mapping[str, object]) -> None:
    """Scrapy opens it before the spider can check anything."""
    if not settings["LOG_FILE"]:
        return
    from scrapy.extensions.feedexport import FileFeedStorage

    from blogcrawl.store.database import check_is_no_state_file

    log = Path(settings["LOG_FILE"])
    check_is_no_state_file(log, Path(settings["JOBDIR"] or settings["BLOGCRAWL_DATA"]).expanduser())
    seeds = arguments.get("seeds", ())
    names = [
        *(FileFeedStorage(str(uri)).path for uri in settings.getdict("FEEDS")),
        *(seeds if isinstance(seeds, tuple) else [seeds]),
        *str(arguments.get("model", "")).split(","),
    ]
    used = {os.path.realpath(os.path.expanduser(str(name))) for name in names}  # noqa: PTH111
    if os.path.realpath(log) in used and not log.is_char_device():
        raise BlogcrawlError(f"the crawl reads or writes {log}: name another LOG_FILE")
