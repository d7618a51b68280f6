"""The order in which a blog's sources are read, and which of them a run can do without."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from blogcrawl.extract.site.archives import ArchiveKind
from blogcrawl.extract.site.comment_links import comment_links
from blogcrawl.extract.site.entries import LINK, Entry
from blogcrawl.extract.site.index import Index
from blogcrawl.jobs.feeds import feed_page, first_feed
from blogcrawl.jobs.harvest.archives import ArchiveSearch
from blogcrawl.jobs.harvest.fetch_posts import PostFetcher
from blogcrawl.jobs.harvest.guesses import read_guesses
from blogcrawl.jobs.harvest.known_posts import FEED, LISTING
from blogcrawl.jobs.harvest.missing_pages import drop_false_entries
from blogcrawl.jobs.harvest.pagination import Paginator, PagingResult
from blogcrawl.jobs.harvest.sitemaps import SitemapSearch
from blogcrawl.jobs.harvest.state import TRAP, HarvestState
from blogcrawl.jobs.steps import Job, T

_MOST_FEEDS = 4  # candidates that are tried


class PostSearch:
    def __init__(self, state: HarvestState, sitemaps: Sequence[str]) -> None:
        self._state = state
        self._front = state.front
        self._sitemaps = sitemaps
        self._fetcher = PostFetcher(state)
        self._feed: Index | None = None  # its first page

    def run(self) -> Job[None]:
        state, front, fetcher = self._state, self._front, self._fetcher
        if front.entries or not front.onward:  # or else it shows one post, under that title
            state.reader.blog_names = front.names()
        state.known.learn_session_parameters(front.entries)
        fetcher.stale = self._newly_commented()
        yield from self._read_sources()
        if (yield from self._has_cause_to_search_again()):
            state.start_whole_search()
            yield from self._read_sources()
        state.failed_posts.expect_again_if_most_failed(front.entries)
        yield from self._stage(fetcher.take("retry", state.failed_posts.due()))
        yield from self._stage(self._read_unlisted())
        yield from fetcher.finish()
        if state.reader.has_new_override:
            yield from drop_false_entries(state)

    def _read_sources(self) -> Job[None]:
        state, memory, fetcher = self._state, self._state.memory, self._fetcher
        by_feed = yield from self._stage(self._read_feed())
        by_listing = yield from self._stage(self._read_listing(by_feed))
        is_settled = by_listing.is_settled or (by_feed.is_settled and not by_listing.pages)
        if not state.is_repeat:
            memory.is_exhaustive |= by_listing.is_exhaustive
        if not (state.schedule.is_thorough or fetcher.progress or self._is_feed_current()):
            yield from self._stage(self._check_one_source(is_settled))
        state.schedule.is_thorough |= bool(fetcher.progress)

        if state.schedule.is_thorough:
            archives = ArchiveSearch(state, fetcher)
            if state.is_repeat and memory.main_listing:
                yield from self._stage(archives.read(memory.main_listing))
            yield from self._stage(SitemapSearch(state, fetcher).read(self._sitemaps))
            if not is_settled and not (state.is_repeat and memory.is_exhaustive):
                # A home page that is not paged may show chosen posts from any year.
                reached = (by_feed.oldest, by_listing.oldest if by_listing.pages > 1 else None)
                yield from self._stage(archives.search(min(filter(None, reached), default=None)))
        if not is_settled and state.candidates.is_searching:
            yield from self._stage(read_guesses(state, fetcher))

    def _check_one_source(self, is_settled: bool) -> Job[None]:
        """A blog without a feed has one request to spare, for where a change is likeliest."""
        state, memory, fetcher = self._state, self._state.memory, self._fetcher
        if memory.main_listing:
            yield from ArchiveSearch(state, fetcher).read(memory.main_listing)
        elif memory.sitemaps:
            yield from SitemapSearch(state, fetcher).read(())
        elif not is_settled and (link := state.candidates.next_archive(ArchiveKind.PERIOD)):
            yield from ArchiveSearch(state, fetcher).read(link.url)
        elif self._feed is None:
            state.schedule.is_thorough = yield from self._is_a_dead_link_back()

    def _stage(self, job: Job[T]) -> Job[T]:
        """Runs one source. A trap in it ends it, and not the sources that follow."""
        state = self._state
        state.fruitless = 0
        result = yield from job
        if state.is_trapped and (state.visit.missed or state.visit.was_refused):
            state.has_gap = True  # no trap, but a site that has gone down
        elif state.is_trapped:
            state.memory.cap = state.memory.cap or TRAP
        yield from self._fetcher.flush()
        return result

    def _has_cause_to_search_again(self) -> Job[bool]:
        state = self._state
        if not state.known.posts and self._fetcher.reconsider_undated():
            return True
        return state.is_repeat and (yield from state.failed_indexes.is_any_back(state.read_index))

    def _read_feed(self) -> Job[PagingResult]:
        state, front = self._state, self._front
        self._feed = first = front if front.feed is not None else (yield from self._open_feed())
        state.title, state.engine = front.identity(first)
        if first is None or first.feed is None:
            return PagingResult()
        state.memory.feed, state.memory.total = first.url, first.feed.total
        paginator = Paginator(FEED, state, self._fetcher, partial(feed_page, state.visit, front))
        result = yield from paginator.follow(first)
        yield from self._fetcher.flush()
        if self._fetcher.unplaced:  # the archives of its months may have their pages
            result.oldest = None
        has_ended = not result.is_broken and (result.pages > 1 or first.feed.complete)
        if has_ended and not state.is_repeat:
            listed = (entry for entry in front.entries if not state.is_too_old(entry))
            state.memory.is_exhaustive = all(map(state.known.id_of, listed))
            state.candidates.is_searching = not state.memory.is_exhaustive
        return result

    def _open_feed(self) -> Job[Index | None]:
        state, front = self._state, self._front
        if state.memory.feed is not None:
            first = yield from feed_page(state.visit, front, state.memory.feed)
            if first is not None or state.visit.missed:
                return first
        elif state.is_repeat:  # it had none, and may have gained one
            candidates = front.feed_urls()[:1] if state.schedule.is_thorough else []
            return (yield from first_feed(state.visit, front, candidates))
        return (yield from first_feed(state.visit, front, front.feed_urls()[:_MOST_FEEDS]))

    def _is_feed_current(self) -> bool:
        """Whether there is a feed that has the newest post, and so will show the next one."""
        newest = max((post.day for post in self._state.known.posts.values()), default="")
        entries = self._feed.entries if self._feed is not None else []
        return any((entry.day or "")[:7] >= newest[:7] for entry in entries)

    def _read_listing(self, by_feed: PagingResult) -> Job[PagingResult]:
        state, front = self._state, self._front
        if front.document is None:
            return PagingResult()
        if state.memory.is_exhaustive and by_feed.pages and not state.is_repeat:
            front = replace(front, onward=[])
        result = yield from Paginator(LISTING, state, self._fetcher).follow(front)
        return result if front.entries or result.pages > 1 else PagingResult()

    def _newly_commented(self) -> set[str]:
        """The posts to whose comments the home page links in a way that it did not last time."""
        memory, document = self._state.memory, self._front.document
        links = comment_links(document) if document is not None else {}
        keys = [links[link] for link in links.keys() - memory.comment_links]
        memory.comment_links = sorted(links)
        return {*filter(None, map(self._state.known.id_at, keys))}

    def _is_a_dead_link_back(self) -> Job[bool]:
        state = self._state
        if indexes := state.failed_indexes.dead_links():
            return (yield from state.failed_indexes.is_back(indexes[0], state.read_index))
        for entry in state.failed_posts.dead_links()[:1]:
            return bool((yield from state.visit.attempt(entry.url, bool)))
        return False

    def _read_unlisted(self) -> Job[None]:
        """The known posts that are to be read again, and that no source has shown."""
        state, known = self._state, self._state.known
        checks_all = state.limits.refresh and not state.failed_indexes.are_expected
        for id_, post in [*known.posts.items()]:
            is_due = checks_all or id_ in self._fetcher.stale
            if is_due and post.has_page and id_ not in known.met and state.may_fetch(post.url):
                state.fruitless = 0
                yield from self._fetcher.take(LINK, [Entry.at(post.url, LINK)])
