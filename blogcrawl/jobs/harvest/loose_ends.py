"""The pages of a feed, a listing or a sitemap that should have led to more posts, and did not.

Each of the next runs asks for them. Once one answers, the whole blog is searched again.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from blogcrawl.extract.blog.index import Index
from blogcrawl.extract.notices import outage
from blogcrawl.extract.site.sitemap import read_sitemap
from blogcrawl.jobs.harvest.retries import MOST_REFUSALS
from blogcrawl.jobs.steps import Job
from blogcrawl.jobs.visit import Visit
from blogcrawl.model import Resource

CUT_FEED = "a feed that breaks off"
_MOST_KEPT = 5  # they mostly share one cause


class LooseEnd(NamedTuple):
    reason: str | None  # None where the list may truly end there
    is_sitemap: bool
    runs: int  # in which it has failed


class LooseEnds:
    def __init__(self, stored: dict[str, list[Any]]) -> None:
        self._due = {url: LooseEnd(*end) for url, end in stored.items()}
        self._next: dict[str, LooseEnd] = {}

    def to_dict(self) -> dict[str, list[Any]]:
        return {url: [*end] for url, end in islice(self._next.items(), _MOST_KEPT)}

    @property
    def hide_posts(self) -> bool:
        return any(end.reason for end in self._next.values())

    def add(self, visit: Visit, url: str, reason: str | None, *, is_sitemap: bool = False) -> None:
        runs = self._due[url].runs + 1 if url in self._due else 1
        if reason and url not in self._next:
            visit.problems[reason] += 1
        if runs < MOST_REFUSALS:
            self._next[url] = LooseEnd(reason, is_sitemap, runs)

    def any_leads_on(self, visit: Visit, read: Callable[[Resource], Index]) -> Job[bool]:
        for url, end in self._due.items():
            if end.is_sitemap:
                leads_on = (yield from visit.probe(url, read_sitemap)) is not None
            else:
                index = yield from visit.probe(url, read)
                leads_on = index is not None and _is_mended(index, end)
            if leads_on:
                return True
            self.add(visit, url, end.reason, is_sitemap=end.is_sitemap)
        return False


def fault_of(index: Index) -> str | None:
    """What is wrong with a page that could be read, if anything."""
    if index.feed is not None:
        return CUT_FEED if index.feed.is_cut else None
    return outage(index.document) if index.document is not None and not index.entries else None


def _is_mended(index: Index, end: LooseEnd) -> bool:
    return fault_of(index) is None and bool(end.reason or index.entries)
