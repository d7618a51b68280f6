"""The one way to fetch a URL: through Scrapy's downloader, to the end of its redirects."""

from __future__ import annotations

import asyncio
import logging
import math
import re
import time
from datetime import UTC, datetime
from typing import Any
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from blogcrawl.errors import BlogcrawlError
from blogcrawl.jobs.steps import Failure
from blogcrawl.model import Resource
from blogcrawl.net import meta as keys
from blogcrawl.net.archives.captures import NOT_ARCHIVED
from blogcrawl.net.errors import INVALID_URL, FetchError, failure_of
from blogcrawl.net.redirects import RedirectChain
from blogcrawl.net.responses import header, is_media, to_resource
from blogcrawl.net.retries import TEMPORARY_STATUSES
from blogcrawl.net.robots import FORBIDDEN
from blogcrawl.net.scope import scope_of
from blogcrawl.seeds import http_alternative

logger = logging.getLogger(__name__)

_ROBOTS_MAX_AGE = 23 * 3600  # with an hour in memory, the day that RFC 9309 allows
# Scrapy's search for characters to escape is most of the cost of building a request.
_NEEDS_NO_ESCAPES = re.compile(r"https?://[a-z0-9.-]+(?:/(?!\.)[\w.-]*)+", re.ASCII)
# Held around a download, a lock lets a second job that wants the page find it cached.
_locks: WeakValueDictionary[tuple[Crawler, str, bool], asyncio.Lock] = WeakValueDictionary()


async def download(
    crawler: Crawler, url: str, revalidate: bool = True, **options: Any
) -> Resource | Failure:
    """Any status but 2xx is a Failure. Raises what is no page's fault, such as a full disk.

    Without `revalidate`, a copy that an earlier crawl cached will do. `options` are a Request's.
    """
    scope = scope_of(crawler)
    meta = {keys.REVALIDATE: revalidate, keys.FRESH_SINCE: scope.started, keys.PAGES_ONLY: True}
    if url.split("/", 3)[3:] == ["robots.txt"]:
        fresh_since = max(scope.started, time.time() - _ROBOTS_MAX_AGE)
        meta |= {keys.REVALIDATE: True, keys.FRESH_SINCE: fresh_since, keys.IGNORES_ROBOTS: True}
    options["meta"] = meta | {"dont_redirect": True} | options.get("meta", {})
    result = await _follow(crawler, url, options)
    if _is_unanswered(result) and (plain := http_alternative(url, scope.seed_urls)):
        second = await _follow(crawler, plain, options)
        return result if _is_unanswered(second) else second
    return result


async def download_image(crawler: Crawler, url: str) -> Resource | Failure:
    """No newer format is asked for, so that a CDN gives the original."""
    meta = {keys.IS_IMAGE: True, keys.PAGES_ONLY: False}
    return await download(crawler, url, meta=meta, headers={"Accept": "image/*,*/*;q=0.5"})


def _is_unanswered(result: Resource | Failure) -> bool:
    return (
        isinstance(result, Failure)
        and result.status is None
        and result not in (FORBIDDEN, NOT_ARCHIVED)
    )


async def _follow(crawler: Crawler, url: str, options: dict[str, Any]) -> Resource | Failure:
    # robots.txt may redirect to the very page that is waiting for it, so it locks apart.
    is_for_robots = keys.IGNORES_ROBOTS in options["meta"]
    try:
        chain = RedirectChain(url, crawler.settings)
        while True:
            request = _next_request(chain, options)
            async with _locks.setdefault((crawler, request.url, is_for_robots), asyncio.Lock()):
                response = await crawler.engine.download_async(request)
            if not chain.follow(response):
                return _outcome(response, crawler)
    except BlogcrawlError:
        raise
    except Exception as error:
        logger.debug("No response from %s", url.rpartition("@")[2], exc_info=True)
        return failure_of(error)


def _next_request(chain: RedirectChain, options: dict[str, Any]) -> Request:
    meta, headers = options["meta"], options.get("headers", {})
    if chain.is_revisit:  # the cache would only send it round again
        meta = meta | {keys.REVALIDATE: True, keys.FRESH_SINCE: math.inf}
    if chain.has_left_origin:  # headers may hold a key
        options, headers = {}, {name: headers[name] for name in headers if name == "Accept"}
    meta = meta | {keys.IS_VERBATIM: _NEEDS_NO_ESCAPES.fullmatch(chain.url) is not None}
    try:
        request = Request(chain.url, **options | {"headers": headers | chain.headers, "meta": meta})
    except ValueError:
        raise FetchError(INVALID_URL) from None
    del request.meta[keys.IS_VERBATIM]  # a middleware may give it another URL
    return request


def _outcome(response: Response, crawler: Crawler) -> Resource | Failure:
    if not 200 <= (status := response.status) < 300:
        return Failure(f"HTTP {status}", is_temporary(status, crawler), status)
    if response.meta.get(keys.PAGES_ONLY) and is_media(header(response, "Content-Type")):
        return Failure("not a web page", status=status)
    return to_resource(response, response.meta.get(keys.FETCHED) or datetime.now(UTC))


def is_temporary(status: int, crawler: Crawler) -> bool:
    if status < 400:
        return False
    retried = map(int, crawler.settings.getlist("RETRY_HTTP_CODES"))
    return status in TEMPORARY_STATUSES or status in retried
