"""Whether a page lists posts, by the methods `generator`, then `date`, then `iepad`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from blogcrawl import urls
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.methods import date as by_date
from blogcrawl.extract.methods import generator, iepad
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.page.text import text_of
from blogcrawl.extract.page.url_kind import url_kind
from blogcrawl.extract.records.own_post import headings_on, own_post
from blogcrawl.extract.records.segmenter import group_by_path

_BY_STRUCTURE = {"date": by_date.find_posts, "iepad": iepad.find_posts}


class PageKind(NamedTuple):
    entries: list[Draft]  # the posts that it lists; none on a post's own page
    reason: str

    @property
    def is_listing(self) -> bool:
        return bool(self.entries)


def page_kind(
    document: Document, methods: Collection[str] | None = None, rule: str | None = None
) -> PageKind:
    """`rule` is the user's pattern for the blog's listings."""
    kind = _kind(document, methods, rule)
    document.trace.append(f"kind: {'a' if kind.is_listing else 'no'} listing, as {kind.reason}")
    return kind


def _kind(document: Document, methods: Collection[str] | None, rule: str | None) -> PageKind:
    if rule and (entries := iepad.apply(document, rule)):
        return PageKind(entries, "the user's rule finds its entries")
    allowed = methods if methods is not None else ("generator", *_BY_STRUCTURE)
    page = url_kind(document.url)
    marked = generator.find_posts(document) if "generator" in allowed else []
    if len(marked) == 1 and page.is_archive and _is_elsewhere(marked[0], document):
        # With no others to compare it to, nothing shows that a month's only post is whole.
        marked = [replace(marked[0], truncated=True)]
    elif len(marked) == 1:
        if marked[0].published and page.is_post:
            return PageKind([], "its URL is a post's, and its markup has one dated post")
        marked = []
    if marked:
        if "date" in allowed and _has_gaps(marked, document):
            marked = _completed(marked, document)
        return PageKind(marked, "its markup has entries")
    finders = [find for name, find in _BY_STRUCTURE.items() if name in allowed]
    if len(finders) > 1 and page.is_post:
        finders.pop()  # iepad would add only undated lists, which such a page has beside its post
    if finders and (reason := own_post(document)):
        return PageKind([], reason)
    found = next(filter(None, (find(document) for find in finders)), [])
    if len(finders) > 1 and found and all(_is_dated_by_its_title(d, document) for d in found):
        # "Report of 5 May 2020" among undated titles: the dates cut out only a part of the list.
        found = max(found, iepad.find_posts(document), key=len)
    return PageKind(found, "it repeats an entry" if found else "it has no list of posts")


def _is_dated_by_its_title(draft: Draft, document: Document) -> bool:
    title = draft.sources.get("title")
    return title is not None and bool(document.dates.parse(text_of(title), document.fetched))


def _is_elsewhere(draft: Draft, document: Document) -> bool:
    return bool(draft.url) and urls.page_key(draft.url or "") != urls.page_key(document.url)


def _has_gaps(marked: list[Draft], document: Document) -> bool:
    """Whether an entry lacks a field, or the page has more headings like their titles."""
    if not (marked[1:] and all(e.url and e.published and e.title and e.body for e in marked)):
        return True
    teasers = [TextRun(heading) for heading in document.once(headings_on).teasers]
    return any(len(group) > len(marked) for group in group_by_path(teasers))


def _completed(marked: list[Draft], document: Document) -> list[Draft]:
    """Where a theme has moved what an engine's selectors look for, the dates may still find it."""
    dated = {key: draft for draft in by_date.find_posts(document) if (key := _key(draft))}
    if len(dated) >= len(marked) and not any(entry.url for entry in marked):
        return list(dated.values())
    entries = [replace(entry, sources=dict(entry.sources)) for entry in marked]
    for entry in entries:
        if other := dated.get(_key(entry)):
            entry.fill_from(other)
    known = {_key(entry): entry for entry in entries}
    if len(known) == len(entries) and known.keys() < dated.keys():
        return [known.get(key, other) for key, other in dated.items()]
    return entries


def _key(draft: Draft) -> str:
    return urls.page_key(draft.url) + draft.url.partition("#")[2] if draft.url else ""
