"""Gives each post its lasting id, and yields it unless this run has done so already."""

from __future__ import annotations

from blogcrawl import urls
from blogcrawl.extract.blog.entries import Entry, name_of
from blogcrawl.extract.body import Body, render
from blogcrawl.extract.compose import compose
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft
from blogcrawl.jobs.harvest.ledger import Known
from blogcrawl.jobs.harvest.state import State
from blogcrawl.jobs.steps import Job
from blogcrawl.model import Post


class Publisher:
    def __init__(self, state: State) -> None:
        self.read: set[str] = set()  # the ids of the posts that this run has read
        self._state = state

    def from_entry(self, entry: Entry) -> Job[None]:
        body = render(entry.draft, entry.base_url)
        post = compose(
            entry.draft, body, key=entry.key, url=entry.url, fetched=entry.fetched,
            language=entry.language or self._state.language,
        )  # fmt: skip
        yield from self._publish(post, entry, entry.draft, entry.key)

    def from_page(
        self, entry: Entry, draft: Draft, body: Body, url: str, page: Document, related: list[str]
    ) -> Job[None]:
        key = urls.page_key(url) if entry.has_page else entry.key
        post = compose(draft, body, key=key, url=url, fetched=page.fetched, language=page.language)
        post.related_links = related
        yield from self._publish(post, entry, draft, key)

    def _publish(self, post: Post, entry: Entry, draft: Draft, key: str) -> Job[None]:
        state, ledger = self._state, self._state.ledger
        if not (post.html or post.title):
            state.visit.problems["no post on the page"] += 1
            return
        if state.is_before_since(post.published):
            return
        known, name = Known.of(post, entry), name_of(draft)
        id_ = ledger.id_at(key) or ledger.id_of(entry) or ledger.twin_of(name, known)
        post.id = id_ or (yield from self._id_before_renaming(known)) or post.id
        ledger.meet(post.id, entry, key)
        if post.id in self.read:
            return
        self.read.add(post.id)
        state.fruitless = 0
        before = ledger.posts.get(post.id)
        if before is None and entry.has_page:
            state.shapes.add(key)
        # A post that has left the feed keeps the feed's richer record for as long as it is true.
        if before and before.from_feed and not known.from_feed and before.content == known.content:
            return
        ledger.record(post.id, known, name)
        post.blog, post.blog_title, post.engine = state.home, state.title, state.engine
        yield post

    def _id_before_renaming(self, known: Known) -> Job[str | None]:
        """A new headline may change a post's address and guid, and leave its text."""
        state = self._state
        id_ = state.ledger.earlier_self_of(known)
        if id_ is None or not (before := state.ledger.posts[id_]).has_page:
            return id_
        ends_at = yield from state.visit.get(before.url, lambda answer: answer.url, guess=True)
        has_moved = ends_at is not None and urls.page_key(ends_at) == urls.page_key(known.url)
        return id_ if has_moved or state.visit.found_it_gone else None
