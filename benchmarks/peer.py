"""What a user would write instead of blogcrawl: Scrapy's link following, and trafilatura.

scrapy runspider benchmarks/peer.py -a seeds=seeds.txt -O posts.jsonl
"""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import trafilatura
from scrapy import Request, Spider
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

_LISTING = re.compile(
    r"^/(?:index\.\w+)?$"
    r"|/(?:page|tags?|categor(?:y|ies)|authors?|search|feed)(?:[/.]|$)"
    r"|/archives?(?:/|\.html)?$|/\d{4}(?:/\d\d){0,2}/?$"
    r"|[?&](?:paged?|tag|cat|author|m|s|replytocom)="
)


class PeerSpider(Spider):
    name = "peer"
    seeds: str
    custom_settings = {  # noqa: RUF012
        "LOG_LEVEL": "WARNING",
        "ROBOTSTXT_OBEY": True,
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    _links = LinkExtractor()

    async def start(self) -> AsyncIterator[Request]:
        for url in Path(self.seeds).read_text().split():
            yield Request(url)

    def parse(self, response: Response) -> Iterator[Request | dict[str, Any]]:
        if not isinstance(response, HtmlResponse):
            return
        address = urlsplit(response.url)
        for link in self._links.extract_links(response):
            if urlsplit(link.url).netloc == address.netloc:
                yield Request(link.url)
        if not _LISTING.search(f"{address.path}?{address.query}".removesuffix("?")):
            yield from _records(response)


def _records(response: HtmlResponse) -> Iterator[dict[str, Any]]:
    found: Any = trafilatura.bare_extraction(response.text, url=response.url, with_metadata=True)
    if found and found.text:
        yield {
            "url": response.url,
            "title": found.title,
            "authors": found.author.split("; ") if found.author else [],
            "published": found.date,
            "text": found.text,
        }
