"""Turns entries into posts: decides which pages to fetch, and reads each once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from blogcrawl import urls
from blogcrawl.extract.blog.entries import Entry, permalink_of
from blogcrawl.extract.blog.index import Index
from blogcrawl.extract.blog.reader import BlogReader, PostPage
from blogcrawl.extract.body import render
from blogcrawl.extract.site import addresses
from blogcrawl.jobs.harvest.completion import all_comments, comments_from_feed, whole_body
from blogcrawl.jobs.harvest.publisher import Publisher
from blogcrawl.jobs.harvest.state import State
from blogcrawl.jobs.harvest.trust import PROBES, is_excerpt
from blogcrawl.jobs.steps import Job

_EXAMPLES = PROBES  # pages that are studied together


class Collector:
    def __init__(self, state: State, reader: BlogReader) -> None:
        self._state = state
        self._reader = reader
        self._publisher = Publisher(state)
        self._tried: set[str] = set()
        self._held: list[tuple[str, PostPage]] = []  # pages that wait for a rule to be learned
        self._has_studied = state.is_repeat

    @property
    def count(self) -> int:
        """The posts that this run has come across."""
        return len(self._state.ledger.met) + len(self._held)

    @property
    def is_full(self) -> bool:
        return 0 < self._state.limits.max_posts <= self.count

    def take(self, source: str, entries: Iterable[Entry], *, whole: bool = False) -> Job[bool]:
        """Read what is new or changed among `entries`, and say whether anything was.

        `whole` entries come from the blog's own database, so their pages have nothing to add.
        """
        state, has_news = self._state, False
        for entry in entries:
            id_ = state.ledger.id_of(entry)
            if id_ is None and state.is_too_old(entry):
                continue
            if self.is_full and id_ not in state.ledger.met:
                state.cap = f"max_posts ({state.limits.max_posts})"
                break
            if state.is_trapped:
                break
            is_news = state.ledger.note(source, entry, id_)
            has_news |= is_news
            is_due = is_news or state.limits.refresh or (id_ is None and not state.is_repeat)
            if is_due and entry.key not in self._tried and id_ not in self._publisher.read:
                self._tried.add(entry.key)
                yield from self._read(source, entry, id_, whole)
            elif id_ is not None:
                state.ledger.meet(id_, entry)
        return has_news

    def flush(self) -> Job[None]:
        """Study the pages that were held back, and give out their posts."""
        held, self._held = self._held, []
        if held:
            self._has_studied = True
            pages = self._reader.study([page for _, page in held])
            for (source, _), page in zip(held, pages, strict=True):
                yield from self._finish(source, page)

    def _read(self, source: str, entry: Entry, id_: str | None, whole: bool) -> Job[None]:
        state = self._state
        if not self._wants_page(entry, whole):
            yield from self._from_entry(source, entry)
            return
        missed = state.visit.missed
        get = state.visit.follow if entry.is_guess else state.visit.get
        read = partial(self._reader.read_post, entry)
        found = yield from get(state.spelling.of(entry.url), read)
        if isinstance(found, PostPage):
            state.spelling.observe(entry.url, found.document.url)
        state.fruitless += 1
        if state.visit.missed > missed:
            state.ledger.retry(source, entry)
        if isinstance(found, PostPage) and state.is_own_page(found.document.url):
            yield from self._hold_or_finish(source, found)
        elif isinstance(found, Index) and (yield from self._from_shared_page(found)):
            return
        else:
            yield from self._without_page(entry, id_)

    def _without_page(self, entry: Entry, id_: str | None) -> Job[None]:
        """What is stored is better than an excerpt, and an excerpt is better than nothing."""
        state = self._state
        if entry.is_from_feed and entry.is_whole and id_ is None:
            yield from self._publisher.from_entry(entry)
        elif state.visit.found_it_gone:
            if id_ is not None and not entry.is_whole:
                state.remove(id_)
        elif id_ is not None:
            state.ledger.meet(id_, entry)
        elif entry.draft.body and entry.draft.published:
            yield from self._publisher.from_entry(entry)

    def _wants_page(self, entry: Entry, whole: bool) -> bool:
        if not self._state.may_fetch(entry.url):
            return False
        if not entry.has_page:
            return entry.is_from_feed and not entry.is_whole
        if self._reader.override:
            return True
        if whole and entry.is_whole and entry.draft.comment_count is not None:
            return False
        return self._state.trust.needs_page(entry)

    def _from_entry(self, source: str, entry: Entry) -> Job[None]:
        draft, missed = entry.draft, self._state.visit.missed
        if (draft.comment_count or 0) > len(draft.comments):
            draft.comments = (
                yield from comments_from_feed(self._state.visit, entry)
            ) or draft.comments
        if self._state.visit.missed > missed:
            self._state.ledger.retry(source, entry)
        yield from self._publisher.from_entry(entry)

    def _from_shared_page(self, index: Index) -> Job[bool]:
        """Take the posts that have no page but this one, and say whether there were any."""
        self._state.neighbours.add_listing(index)
        residents = [entry for entry in index.entries if not entry.has_page]
        yield from self.take("page", residents)
        return bool(residents)

    def _hold_or_finish(self, source: str, page: PostPage) -> Job[None]:
        if page.is_ruled and self._has_studied:
            yield from self._finish(source, page)
        elif self._is_post(page):
            self._held.append((source, page))
            if len(self._held) >= _EXAMPLES:
                yield from self.flush()

    def _is_post(self, page: PostPage) -> bool:
        """Short of a feed's word, a post is known by its date."""
        entry = page.entry
        if entry.is_guess and not addresses.may_be_post(urls.page_key(page.document.url)):
            return False
        if page.draft.published or entry.is_from_feed:
            return True
        return not entry.is_guess and self._state.shapes.fits(entry.key)

    def _finish(self, source: str, page: PostPage) -> Job[None]:
        state, entry, draft = self._state, page.entry, page.draft
        if not self._is_post(page):
            return
        missed = state.visit.missed
        state.trust.compare(page)
        if (
            entry.is_from_feed
            and entry.is_whole
            and not (self._reader.override or is_excerpt(page))
        ):
            body, draft = render(entry.draft, entry.base_url), replace(draft, method="feed")
        else:
            body = yield from whole_body(state.visit, self._reader, page)
        draft = replace(draft, comments=(yield from all_comments(state.visit, self._reader, page)))
        if state.visit.missed > missed:
            state.ledger.retry(source, entry)
        related = state.neighbours.add_post(page.document, body.links)
        url = permalink_of(draft, page.document.url) if entry.has_page else entry.url
        yield from self._publisher.from_page(entry, draft, body, url, page.document, related)
