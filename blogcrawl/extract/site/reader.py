"""Reads one blog's pages: by its rules where they fit, and by the other methods until they do."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from blogcrawl.errors import UnreadableError
from blogcrawl.extract import single
from blogcrawl.extract.body import render
from blogcrawl.extract.comments import CommentSection, find_comments
from blogcrawl.extract.dates import DateReader
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.headlines import is_declared
from blogcrawl.extract.fields.resolver import Evidence, resolve
from blogcrawl.extract.methods import structure
from blogcrawl.extract.methods.feed import is_feed
from blogcrawl.extract.methods.rule import Rule, SharedRules
from blogcrawl.extract.methods.rule.boilerplate import boilerplate_in, shared_blocks, template_lines
from blogcrawl.extract.methods.rule.learning import KnownPage
from blogcrawl.extract.methods.rule.locate import confirmed_body
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.notices import ERROR_PAGE, stands_in_for
from blogcrawl.extract.page.text import letters, raw_text
from blogcrawl.extract.page_kind import page_kind
from blogcrawl.extract.site.blog_rules import BlogRules
from blogcrawl.extract.site.entries import Entry
from blogcrawl.extract.site.index import Index, feed_index, listing_index
from blogcrawl.extract.site.links import own_links
from blogcrawl.model import Resource

_DATED = ("generator", "date")  # the methods that find a list of dated posts


@dataclass(slots=True)
class PostPage:
    entry: Entry
    document: Document
    draft: Draft
    section: CommentSection
    found: Draft  # as its method left it, before the fields were settled

    @property
    def is_ruled(self) -> bool:
        return self.draft.method == "rule"


class BlogReader:
    def __init__(
        self, home: str, shared: SharedRules, learned: dict[str, Any] | None = None
    ) -> None:
        learned = learned or {}
        self.override = shared.override_for(home)
        before = learned.get("override") and Rule.from_dict(learned["override"])
        self.has_new_override = bool(learned) and before != self.override
        self.rules = BlogRules(shared, self.override, learned.get("rules", []))
        self.blog_names: list[str] = []
        self._user_config = shared.user_config
        self._dates = DateReader(None, learned.get("day_first"), shared.user_config.date_patterns)
        self._first_pages: dict[str, tuple[str, str]] = {}  # URL and window title, by title
        self._boilerplate: set[int] = set(learned.get("boilerplate", []))

    def learned(self) -> dict[str, Any]:
        """What to build the blog's next reader from."""
        return {
            "rules": self.rules.to_dicts(),
            "override": self.override and self.override.to_dict(),
            "day_first": self._dates.day_first,
            "boilerplate": sorted(self._boilerplate),
        }

    def document(self, resource: Resource) -> Document:
        document = Document(resource, self._dates, self._user_config)
        self._dates.language = self._dates.language or document.language
        return document

    def read_index(self, resource: Resource) -> Index:
        if is_feed(resource):
            return feed_index(resource)
        document = self.document(resource)
        return self._listing(document, self._listed(document))

    def read_post(self, entry: Entry, resource: Resource) -> PostPage | Index:
        """The post at `entry`, or the listing that its URL turns out to lead to."""
        return self.read_document(entry, self.document(resource))

    def read_other_page(self, entry: Entry, resource: Resource) -> PostPage | Index:
        """As `read_post`, for a page such as About, on which only a dated list is one of posts."""
        is_standing = url_kind.is_standing(entry.key)
        return self.read_document(entry, self.document(resource), () if is_standing else _DATED)

    def read_document(
        self, entry: Entry, document: Document, listing_methods: Collection[str] | None = None
    ) -> PostPage | Index:
        if entry.has_page and (ruled := self.rules.read(document)):
            return self._page(entry, document, *ruled)
        # A dated entry's word that this is its post outweighs a list of other posts on the page.
        if not (entry.has_page and entry.draft.published):
            drafts = self._listed(document, listing_methods)
            if drafts and (listing := self._listing(document, drafts)).entries:
                return listing
        draft, section = single.find_body(document), find_comments(document)
        if draft is not None and not entry.is_guess and (self.rules or not own_links(document)):
            # It is not in the blog's theme.
            if stands_in_for(entry.draft, document, resolve(document, draft, section.elements)):
                raise UnreadableError(ERROR_PAGE)
        if entry.draft.body:
            draft = confirmed_body(document, draft, entry.draft)
        if draft is None:
            raise UnreadableError("no post on the page")
        return self._page(entry, document, draft, section)

    def study(self, pages: Sequence[PostPage]) -> list[PostPage]:
        """Learn from `pages`, and read them again with what was learned."""
        pages = self._without_shared_text(pages)
        pages = self._without_repeats("published", self._without_repeats("title", pages))
        # A post without words does not show where the blog's texts stand.
        unruled = (page for page in pages if not page.is_ruled)
        examples = [KnownPage(p.document, p.draft) for p in unruled if render(p.draft, "").text]
        if self.rules.learn(examples):
            pages = [page if page.is_ruled else self._reread(page) for page in pages]
        whole = [page.entry for page in pages if page.entry.is_from_feed and page.entry.is_whole]
        authored = letters("".join(raw_text(p) for entry in whole for p in entry.draft.body))
        self._boilerplate |= shared_blocks([page.draft for page in pages], authored)
        for page in pages:
            self._cut_boilerplate(page.draft)
        return [*pages]

    def _without_shared_text(self, pages: Sequence[PostPage]) -> Sequence[PostPage]:
        """A short post may lose to a blurb in the template, which other pages then give too."""
        guessed = [page for page in pages if page.draft.method == "structure"]
        texts = [" ".join(map(raw_text, page.draft.body)) for page in guessed]
        doubted = [page for page, text in zip(guessed, texts, strict=True) if texts.count(text) > 1]
        if len({page.draft.title for page in doubted}) < 2:
            return pages
        documents = [page.document for page in pages]

        def reread(page: PostPage) -> PostPage:
            document, section = page.document, page.section
            left_out = [*section.elements, *template_lines(document, documents)]
            found = single.finished(document, structure.find_body(document, left_out)[0], section)
            return self._page(page.entry, document, found, section) if found else page

        return [reread(page) if page in doubted else page for page in pages]

    def _without_repeats(self, field: str, pages: Sequence[PostPage]) -> Sequence[PostPage]:
        """A value that all the pages give is the template's, where each also has one of its own."""
        values = {getattr(page.draft, field) for page in pages}
        if len(pages) < 2 or len(values) > 1 or None in values:
            return pages
        repeated = {(field, value) for value in values}
        again = [self._page(p.entry, p.document, p.found, p.section, repeated) for p in pages]
        own = {getattr(page.draft, field) for page in again}
        return again if len(own) > 1 and own.isdisjoint({None, *values}) else pages

    def _listed(self, document: Document, methods: Collection[str] | None = None) -> list[Draft]:
        pattern = self.override.listing if self.override else None
        return page_kind(document, methods, pattern).entries

    def _listing(self, document: Document, drafts: Sequence[Draft]) -> Index:
        return listing_index(document, drafts, bool(self.override and self.override.listing))

    def _reread(self, page: PostPage) -> PostPage:
        ruled = self.rules.read(page.document)
        return page if ruled is None else self._page(page.entry, page.document, *ruled)

    def _page(
        self,
        entry: Entry,
        document: Document,
        found: Draft,
        section: CommentSection,
        on_every_page: Collection[tuple[str, str]] = (),
    ) -> PostPage:
        listed = None if entry.is_guess else entry.draft
        imposed = self.override.read_fields(document) if self.override else None
        evidence = Evidence(listed, imposed, self.blog_names, on_every_page)
        draft = resolve(document, found, section.elements, evidence)
        if (
            not on_every_page
            and (earlier := self._earlier_window_title(draft, document)) is not None
        ):
            doubting = replace(evidence, on_every_page={("title", draft.title or "")})
            other = resolve(document, found, section.elements, doubting)
            # A series may share one title, so the other needs the word of this page or its entry.
            title = other.title or ""
            is_own = title not in earlier and is_declared(document, title)
            draft = other if is_own or (listed and listed.title == title) else draft
        if self.override:
            self.override.drop_from(draft)
        self._cut_boilerplate(draft)
        return PostPage(entry, document, draft, section, found)

    def _earlier_window_title(self, draft: Draft, document: Document) -> str | None:
        """That of another page with the same title, which may then be an old name of the blog."""
        if not draft.title:
            return None
        url, window = self._first_pages.setdefault(draft.title, (document.url, document.title))
        return None if url == document.url else window

    def _cut_boilerplate(self, draft: Draft) -> None:
        draft.exclude(boilerplate_in(draft, self._boilerplate), "on all of the blog's pages")
