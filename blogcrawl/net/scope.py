"""What the download side asks of the spider."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, cast

from scrapy.crawler import Crawler

from blogcrawl.jobs.steps import Failure
from blogcrawl.model import Resource
from blogcrawl.net.archives.base import Archive
from blogcrawl.net.politeness import Politeness


class Renderer(Protocol):
    async def render(self, shell: Resource, revalidate: bool) -> Resource | Failure: ...

    async def close(self) -> None: ...


class Scope(Protocol):
    job: str
    seed_urls: Sequence[str]  # with their credentials; more may come during the crawl
    seed_hosts: set[str]  # the user named them, so they may be private
    open_archive: Archive | None  # where whoever began the crawl has indexed it already

    @property
    def politeness(self) -> Politeness: ...

    @property
    def archive(self) -> str | None:
        """The argument of that name."""

    @property
    def renderer(self) -> Renderer | None:
        """Only with the argument `render`."""

    @property
    def started(self) -> float:
        """What has been cached since this epoch time is not requested again."""

    def refusal(self, url: str) -> str | None:
        """Why the user wants no request for `url`, if so."""


def scope_of(crawler: Crawler) -> Scope:
    return cast(Scope, crawler.spider)
