"""Reads a blog's archive pages, for the posts that its feed and its home page did not lead to."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from blogcrawl import urls
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.site.archives import ArchiveKind, ArchiveLink, usual_archives
from blogcrawl.extract.site.index import Index
from blogcrawl.jobs.harvest.fetch_posts import PostFetcher
from blogcrawl.jobs.harvest.known_posts import ARCHIVE
from blogcrawl.jobs.harvest.pagination import Paginator
from blogcrawl.jobs.harvest.state import HarvestState
from blogcrawl.jobs.steps import Job

# Pages of one kind that may add nothing in a row, before the rest of that kind are left.
_MOST_IN_VAIN = {
    ArchiveKind.BLOG: 2,
    ArchiveKind.ARCHIVE: 3,
    ArchiveKind.PERIOD: 12,
    ArchiveKind.TAXONOMY: 3,
    ArchiveKind.OTHER: 3,
}
_MOST_IN_VAIN_IN_A_CHECK = 2
_SURE_LISTS = (ArchiveKind.ARCHIVE, ArchiveKind.PERIOD)
_POSTS_TO_KNOW_SHAPES = 15


class ArchiveSearch:
    """Where some list seems to have every post, the search shrinks to a check of that."""

    def __init__(self, state: HarvestState, fetcher: PostFetcher) -> None:
        self._state = state
        self._fetcher = fetcher
        self._paginator = Paginator(ARCHIVE, state, fetcher)
        self._paginator.visited.add(urls.page_key(state.home))
        self._in_vain: Counter[tuple[ArchiveKind, str]] = Counter()
        self._has_whole_list = False
        self._is_check = False
        self._is_confirmed = False  # a second list has agreed with the whole one

    def search(self, covered_since: str | None) -> Job[None]:
        """`covered_since` is the day down to which every post has been listed already."""
        state, memory, front = self._state, self._state.memory, self._state.front
        self._is_check = memory.is_exhaustive
        self._has_whole_list = memory.is_exhaustive or memory.sitemaps_list_posts
        self._is_confirmed = memory.is_exhaustive and bool(
            memory.sitemaps_list_posts or memory.total
        )
        if front.document is not None and not memory.is_exhaustive:
            state.candidates.add_archives(usual_archives(front.document))
        covered: list[ArchiveLink] = []
        while not self._fetcher.has_to_stop:
            link = state.candidates.next_archive(
                ArchiveKind.PERIOD if covered else ArchiveKind.OTHER
            )
            if link is None and covered:
                # A calendar links only to the month before, so the covered months lead to the rest.
                link, covered = covered[-1], []
            elif link is None:
                break
            elif period := url_kind.period(link.key):
                is_covered = covered_since is not None and period > covered_since[: len(period)]
                if is_covered and not self._is_check:
                    covered.append(link)
                    continue
                covered = []
            if self._is_worth_trying(link):
                yield from self._try(link)

    def _is_worth_trying(self, link: ArchiveLink) -> bool:
        state, kind = self._state, link.kind
        is_brief = state.is_repeat or self._is_check
        most = _MOST_IN_VAIN_IN_A_CHECK if is_brief else _MOST_IN_VAIN[kind]
        if self._in_vain[_group(link)] >= most or link.key in self._paginator.visited:
            return False
        if period := url_kind.period(link.key):
            is_settled = self._is_confirmed and self._has_post_in(period)
            return not is_settled and not state.limits.is_before_since(period)
        if kind >= ArchiveKind.TAXONOMY and self._has_whole_list:
            return False  # parts of the blog are a last resort
        if self._is_check and self._is_confirmed:
            return False
        if kind == ArchiveKind.OTHER and state.shapes.fits(link.key):
            return False
        is_ours = kind == ArchiveKind.TAXONOMY or state.is_within_blog(link.key)
        return is_ours or not state.known.posts

    def _has_post_in(self, period: str) -> bool:
        return any(post.day.startswith(period) for post in self._state.known.posts.values())

    def _try(self, link: ArchiveLink) -> Job[None]:
        state, kind, period = self._state, link.kind, url_kind.period(link.key)
        before, had_posts = self._fetcher.progress, bool(period and self._has_post_in(period))
        lists_posts = yield from self.read(link.url, kind in _SURE_LISTS)
        if self._fetcher.progress > before:
            self._in_vain[_group(link)], self._is_check = 0, False
            self._is_confirmed &= not had_posts
            self._has_whole_list |= kind in _SURE_LISTS
            if state.memory.main_listing is None and not period and kind != ArchiveKind.TAXONOMY:
                state.memory.main_listing = link.url
            return
        memory = state.memory
        has_one_list = memory.is_exhaustive or bool(
            memory.sitemaps_list_posts or memory.main_listing
        )
        self._is_confirmed |= lists_posts and has_one_list
        # A month whose posts are all known says nothing about the months before it.
        is_passed = lists_posts and bool(period) and not state.is_repeat
        self._in_vain[_group(link)] = 0 if is_passed else self._in_vain[_group(link)] + 1

    def read(self, url: str, is_sure: bool = False) -> Job[bool]:
        """Whether the page lists posts."""
        state = self._state
        self._paginator.visited.add(urls.page_key(url))
        index = yield from state.visit.probe(url, state.read_index)
        state.fruitless += 1
        if is_sure and not state.visit.found_it_gone:  # calendars link to months without posts
            state.retry_index(url, ARCHIVE)
        if index is None or not state.may_fetch(index.url) or self._lists_other_pages(index):
            return False
        is_front_again = [e.key for e in index.entries] == [e.key for e in state.front.entries]
        has_known_pages = is_front_again and bool(state.front.onward)
        if has_known_pages or (self._is_check and all(map(state.known.id_of, index.entries))):
            index = replace(index, onward=[])
        yield from self._paginator.follow(index)
        return bool(index.entries)

    def _lists_other_pages(self, index: Index) -> bool:
        """A page or two with URLs like none of many posts, as in a wiki's recent changes."""
        state, entries = self._state, index.entries
        is_short = 0 < len(entries) <= 2 and len(state.known.posts) >= _POSTS_TO_KNOW_SHAPES
        return is_short and not any(state.shapes.fits(e.key) or not e.has_page for e in entries)


def _group(link: ArchiveLink) -> tuple[ArchiveKind, str]:
    """A few tags that add nothing say little about the categories, or about an author's page."""
    is_taxonomy = link.kind == ArchiveKind.TAXONOMY
    return link.kind, link.key.rpartition("/")[0] if is_taxonomy else ""
