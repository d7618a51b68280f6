"""Turns entries into posts: decides which pages to fetch, and reads each once."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from blogcrawl import urls
from blogcrawl.errors import UnreadableError
from blogcrawl.extract.site.entries import Entry
from blogcrawl.extract.site.index import Index
from blogcrawl.extract.site.reader import PostPage
from blogcrawl.jobs.harvest.comments import comments_from_feed
from blogcrawl.jobs.harvest.feed_completeness import PAGES_TO_COMPARE
from blogcrawl.jobs.harvest.is_post import is_post, share_a_template_date
from blogcrawl.jobs.harvest.missing_pages import settle_missing_page
from blogcrawl.jobs.harvest.publish_posts import PostPublisher
from blogcrawl.jobs.harvest.redirect_shortcuts import RedirectShortcuts
from blogcrawl.jobs.harvest.state import HarvestState
from blogcrawl.jobs.steps import Job
from blogcrawl.model import Resource

_PAGES_TO_LEARN_FROM = PAGES_TO_COMPARE


class PostFetcher:
    def __init__(self, state: HarvestState) -> None:
        self.stale: set[str] = set()  # the ids of posts to read again, whatever their entries show
        self.unplaced: list[Entry] = []  # a feed's entries that lead to no page of the blog
        self._state = state
        self._publisher = PostPublisher(state)
        self._shortcuts = RedirectShortcuts()
        self._tried: set[str] = set()
        self._undated: set[str] = set()  # listed pages that were passed over for want of a date
        self._shared_pages: set[str] = set()  # the pages of posts that have none of their own
        self._held: list[PostPage] = []  # pages that wait for a rule to be learned
        self._has_learned = state.is_repeat
        self._api_has_comments = True

    @property
    def progress(self) -> int:
        """Grows with each post that this run comes across; in a repeat, with each that it reads."""
        state = self._state
        return len(self._publisher.read if state.is_repeat else state.known.met) + len(self._held)

    @property
    def is_full(self) -> bool:
        return 0 < self._state.limits.max_posts <= len(self._state.known.met) + len(self._held)

    @property
    def has_to_stop(self) -> bool:
        return self.is_full or self._state.is_trapped

    def take(self, source: str, entries: Iterable[Entry]) -> Job[bool]:
        """Reads what is new or changed among `entries`, and says whether anything was."""
        state, has_news = self._state, False
        for entry in entries:
            id_ = state.known.id_of(entry)
            is_shared_page = id_ is None and entry.is_guess and entry.key in self._shared_pages
            if is_shared_page or state.is_too_old(entry, id_):
                continue
            if self.is_full and id_ not in state.known.met:
                state.stop_at_max_posts()
                break
            if state.is_trapped:
                break
            is_news = state.known.note(source, entry, id_) or state.failed_posts.is_due(entry)
            has_news |= is_news or id_ in self._publisher.read
            is_unread = entry.key not in self._tried and id_ not in self._publisher.read
            if is_unread and (is_news or self._is_due(id_)):
                self._tried.add(entry.key)
                yield from self._read(state.failed_posts.take_out(entry), id_)
            elif id_ is not None:
                state.known.meet(id_, entry)
            if not entry.has_page:
                self._shared_pages.add(urls.page_key(entry.url))
        return has_news

    def is_old_news(self, entry: Entry) -> bool:
        """Whether an earlier run knew the entry's post as it still is."""
        id_ = self._state.known.id_of(entry)
        return self._state.is_repeat and id_ is not None and id_ not in self._publisher.read

    def reconsider_undated(self) -> bool:
        """From now on a listed page needs no date. Says whether any was passed over."""
        self._tried -= self._undated
        self._state.memory.accepts_undated |= bool(self._undated)
        return bool(self._undated)

    def flush(self) -> Job[None]:
        """Learns from the pages that were held back, and gives out their posts."""
        held, self._held = self._held, []
        pages = self._state.reader.study(held)
        if share_a_template_date(pages) and not self._state.known.posts:
            return
        self._has_learned |= bool(pages)
        for page in pages:
            yield from self._publisher.from_page(page)

    def finish(self) -> Job[None]:
        """Gives out the entries whose own pages no source has led to."""
        known = self._state.known
        for entry in self.unplaced:
            id_ = known.id_of(entry)
            if not self.is_full and not (id_ is not None and known.posts[id_].has_page):
                yield from self._publisher.from_entry(entry)

    def _is_due(self, id_: str | None) -> bool:
        """For an entry that shows nothing new."""
        state = self._state
        if state.limits.refresh or id_ in self.stale:
            return True
        return not state.is_repeat and (id_ is None or state.known.posts[id_].truncated)

    def _read(self, entry: Entry, id_: str | None) -> Job[None]:
        if entry.is_from_feed and self._state.is_home(entry.url):
            self.unplaced.append(entry)
        elif (yield from self._needs_page(entry, id_)):
            yield from self._read_page(entry, id_)
        elif entry.source_url:  # not a bare URL
            yield from self._publisher.from_entry(entry)

    def _needs_page(self, entry: Entry, id_: str | None) -> Job[bool]:
        state, draft = self._state, entry.draft
        if not state.may_fetch(entry.url):
            return False
        if not entry.has_page:
            return entry.is_from_feed and not entry.is_whole
        if state.reader.override or id_ in self.stale:
            return True
        lacks_comments = entry.is_from_api and draft.comment_count is None and draft.comments_url
        if lacks_comments and self._api_has_comments:
            comments = yield from comments_from_feed(state.visit, entry)
            self._api_has_comments = state.visit.last_failure is None
            if self._api_has_comments:
                draft.comments, draft.comment_count = comments, len(comments)
        had_more_comments = id_ is not None and state.known.posts[id_].comments > len(
            draft.comments
        )
        return had_more_comments or state.feed_completeness.needs_page(entry)

    def _read_page(self, entry: Entry, id_: str | None) -> Job[None]:
        state, visit = self._state, self._state.visit
        missed = visit.missed
        get = visit.probe if entry.is_guess else visit.get
        found = yield from get(self._shortcuts.shortened(entry.url), partial(self._post_at, entry))
        # A stretch of forbidden pages, or of dead links in a true archive, is no trap.
        state.fruitless += not visit.was_forbidden and (entry.is_guess or not visit.found_it_gone)
        if isinstance(found, PostPage) and is_post(found, state):
            self._shortcuts.observe(entry.url, found.document.url)
            yield from self._hold_or_publish(found)
        elif not (isinstance(found, Index) and (yield from self._from_shared_page(found))):
            if isinstance(found, PostPage) and not (entry.is_guess or found.draft.published):
                self._undated.add(entry.key)
            if (yield from settle_missing_page(state, entry, id_, missed)):
                if id_ is None and visit.found_it_gone:  # a listing may have its true URL
                    self.unplaced.append(entry)
                    state.fruitless = 0
                else:
                    yield from self._publisher.from_entry(entry)

    def _post_at(self, entry: Entry, resource: Resource) -> PostPage | Index:
        is_needed = entry.has_page and not (entry.is_guess or entry.is_whole)
        if is_needed and self._state.is_home(resource.url):
            raise UnreadableError("redirects to the home page")
        return self._state.reader.read_post(entry, resource)

    def _from_shared_page(self, index: Index) -> Job[bool]:
        """Takes the posts that have no page but this one, and says whether there were any."""
        self._state.candidates.add_listing(index)
        residents = [entry for entry in index.entries if not entry.has_page]
        yield from self.take("page", residents)
        return bool(residents)

    def _hold_or_publish(self, page: PostPage) -> Job[None]:
        if page.is_ruled and self._has_learned:
            yield from self._publisher.from_page(page)
            return
        self._held.append(page)
        if len(self._held) >= _PAGES_TO_LEARN_FROM:
            yield from self.flush()
