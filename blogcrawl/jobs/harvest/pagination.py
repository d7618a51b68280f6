"""Follows a feed or a listing from page to page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from blogcrawl import urls
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.site.entries import Entry
from blogcrawl.extract.site.index import Index
from blogcrawl.jobs.harvest.failed_indexes import fault_of, redirected_away
from blogcrawl.jobs.harvest.fetch_posts import PostFetcher
from blogcrawl.jobs.harvest.known_posts import ARCHIVE
from blogcrawl.jobs.harvest.redirect_shortcuts import RedirectShortcuts
from blogcrawl.jobs.harvest.state import HarvestState
from blogcrawl.jobs.steps import Job

_MOST_TRIES = 2  # links of one page that are tried as the next
_DEAD_LINKS_TO_LEAVE = 5  # an archive page with only such links is not paged on
_PAST_THE_END = (400, 404, 410)  # WordPress's API gives the first


@dataclass(slots=True)
class PagingResult:
    """How far the pages of a feed or a listing were followed."""

    pages: int = 0
    oldest: str | None = None  # the day down to which it listed every post
    is_settled: bool = False  # it came to where nothing more is wanted
    is_broken: bool = False  # a page that it pointed to could not be read

    @property
    def is_exhaustive(self) -> bool:
        """A single page says nothing about what lies beyond it."""
        return self.pages > 1 and not self.is_broken


class Paginator:
    """Pages of one `source`. An entry that an earlier one of them showed is passed over."""

    def __init__(
        self,
        source: str,
        state: HarvestState,
        fetcher: PostFetcher,
        request: Callable[[str], Job[Index | None]] | None = None,
    ) -> None:
        """`request` gives the page at a URL. By default that is read as a listing."""
        self.visited: set[str] = set()
        self._source = source
        self._state = state
        self._fetcher = fetcher
        self._request = request or self._request_listing
        self._shortcuts = RedirectShortcuts()  # what holds for posts may not hold for these pages
        self._listed: set[str] = set()
        self._page_size = 0  # the entries of the page before the one being read

    def follow(self, first: Index) -> Job[PagingResult]:
        result, state = PagingResult(), self._state
        index: Index | None = first
        while index is not None:
            self.visited.add(urls.page_key(index.url))
            has_news = yield from self._take(index)
            result.pages += 1
            if fault := fault_of(index):
                state.failed_indexes.add(index.url, self._source, fault)
                result.is_broken = True
            days = [entry.day for entry in index.entries if entry.day]
            result.oldest = days[-1] if days else result.oldest
            # An old post may be pinned to the page, so the oldest alone does not show the end.
            is_past_since = bool(days) and all(map(state.limits.is_before_since, days[-2:]))
            is_unchanged = state.is_repeat and bool(index.entries) and not has_news
            if self._fetcher.is_full and index.onward:
                state.stop_at_max_posts()
            if is_past_since or is_unchanged or self._fetcher.is_full:
                result.is_settled = True
                break
            if self._source == ARCHIVE and self._is_all_dead(index):
                break
            oldest = index.entries[-2:]
            result.is_settled = bool(oldest) and all(map(self._fetcher.is_old_news, oldest))
            index = yield from self._next(index, result)
        return result

    def _is_all_dead(self, index: Index) -> bool:
        is_dead_link = self._state.failed_posts.is_dead_link
        return len(index.entries) >= _DEAD_LINKS_TO_LEAVE and all(map(is_dead_link, index.entries))

    def _request_listing(self, url: str) -> Job[Index | None]:
        state = self._state
        index = yield from state.visit.probe(self._shortcuts.shortened(url), state.read_index)
        if index is not None:
            self._shortcuts.observe(url, index.url)
        return index

    def _take(self, index: Index) -> Job[bool]:
        state = self._state
        fresh = self._unlisted(index)
        self._listed.update(entry.key for entry in fresh)
        if any(map(state.known.id_of, fresh)):
            state.fruitless = 0  # passing posts that are known is progress too
        if index.entries or not fresh:
            state.candidates.add_listing(index)
        has_news = yield from self._fetcher.take(self._source, fresh)
        if not self._fetcher.has_to_stop:
            state.whole_listings.add(urls.page_key(index.url))
        return has_news

    def _unlisted(self, index: Index) -> list[Entry]:
        """A page that lists a single post does not look like a listing, so its links stand in."""
        state = self._state
        entries = index.entries or [
            entry
            for entry in index.possible_posts()
            if state.shapes.fits(entry.key) and entry.key not in state.candidates.menu
        ]
        return [entry for entry in entries if entry.key not in self._listed]

    def _next(self, index: Index, result: PagingResult) -> Job[Index | None]:
        state, was_broken = self._state, result.is_broken
        unvisited = [url for url in index.onward if urls.page_key(url) not in self.visited]
        for url in unvisited[:_MOST_TRIES]:
            if state.is_trapped:
                result.is_broken = True
                break
            self.visited.add(urls.page_key(url))
            page = yield from self._request(url)
            state.fruitless += 1
            if page is not None and self._unlisted(page):
                self._page_size = len(index.entries)
                if _counts_down(index.url, url):  # so the higher number led to newer posts
                    result.is_broken = was_broken
                return page
            if not self._is_end(index, url, page):
                result.is_broken |= page is None or url == index.onward[0]
                self._note_dead_end(index, url, page)
        return None

    def _is_end(self, index: Index, url: str, page: Index | None) -> bool:
        """Pagination by convention ends at a missing page; a link that leads nowhere is a gap."""
        if page is not None:
            return index.feed is not None and fault_of(page) is None
        failure = self._state.visit.last_failure
        return failure is not None and failure.status in _PAST_THE_END and not index.links_to(url)

    def _note_dead_end(self, index: Index, url: str, page: Index | None) -> None:
        state, visit, failure = self._state, self._state.visit, self._state.visit.last_failure
        if failure and not (failure.temporary or visit.is_retryable or index.feed):
            visit.problems[failure.reason] += 1
        elif url != index.onward[0] and not visit.was_refused:
            return
        elif page is None:
            state.retry_index(url, self._source, is_sure=self._surely_goes_on(index, url))
        elif not page.entries or redirected_away(page, url):
            goes_on = self._surely_goes_on(index, url)
            reason = fault_of(page) if goes_on else None
            is_expected = reason or (goes_on and url_kind.is_paged(urls.page_key(url)))
            is_dead_link = state.is_first and not is_expected
            state.failed_indexes.add(url, self._source, reason, is_dead_link=is_dead_link)

    def _surely_goes_on(self, index: Index, url: str) -> bool:
        """Many themes link onward from their last page too, which is seldom a full one."""
        is_full = len(index.entries) >= self._page_size
        return self._state.visit.was_refused or (is_full and index.links_to(url))


def _counts_down(url: str, next_url: str) -> bool:
    """Some engines number their pages from the oldest."""
    here, there = (url_kind.page_number(urls.page_key(each)) for each in (url, next_url))
    return here is not None and there == here - 1
