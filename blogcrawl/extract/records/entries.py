"""Reads records as posts, and chooses among the ways to cut a page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from blogcrawl import urls
from blogcrawl.extract.draft import Draft, Element, FieldCandidate
from blogcrawl.extract.fields.entry_title import find_entry_titles, title_link
from blogcrawl.extract.fields.permalink import EntryScope, entry_scopes, labelled_permalink
from blogcrawl.extract.fields.resolver import fill_entry
from blogcrawl.extract.fields.scoring import best, ranked
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import PageIndex
from blogcrawl.extract.page.url_kind import date_in_url
from blogcrawl.extract.records.days import posts_of_day
from blogcrawl.extract.records.entry_body import read_bodies
from blogcrawl.extract.records.excerpts import mark_excerpts, read_links
from blogcrawl.extract.records.featured import with_featured
from blogcrawl.extract.records.objections import NO_POSTS, OUTWEIGHED, ListOnPage
from blogcrawl.extract.records.segmenter import Record

_PROSE_IN_A_HEADER = 300  # a subtitle may stand between a title and its date


@dataclass(slots=True)
class Segmentation:
    """One way to read a page as a listing."""

    records: list[Record]
    entries: list[Draft]
    objection: str | None
    headers: list[list[Element]] = field(default_factory=list)  # of each entry, with its footer


def judge(
    records: list[Record], document: Document, method: str, *, trusted: bool = False
) -> Segmentation:
    """Read the records as posts, and see whether anything speaks against untrusted ones."""
    index = document.index
    for record in records:
        record.date = record.date if _is_dated_at_an_end(record, index) else None
    records = with_featured([post for day in records for post in posts_of_day(day)], document)
    found = ListOnPage(records, document)
    if not trusted and found.is_dwarfed():
        return Segmentation(records, [], OUTWEIGHED)
    scopes = entry_scopes([(record.nodes, record.date) for record in records], document)
    if not trusted and not found.may_be_posts(sum(bool(scope.links) for scope in scopes)):
        return Segmentation(records, [], NO_POSTS)
    titles = find_entry_titles(scopes, document)
    entries = [_draft(*entry, method) for entry in zip(scopes, titles, strict=True)]
    if reason := None if trusted else found.objection(entries):
        document.trace.append(f"{method}: {len(records)} records are no listing: {reason}")
        return Segmentation(records, [], reason)
    return Segmentation(records, entries, None, read_bodies(entries, scopes, index))


def best_entries(
    candidates: Iterable[Segmentation], document: Document, *, trusted: bool = False
) -> list[Draft]:
    """The entries of the first candidate that nothing speaks against, with all their fields."""
    for found in (found for found in candidates if found.objection is None):
        for entry, record, header in zip(found.entries, found.records, found.headers, strict=True):
            fill_entry(entry, document, header, record.date.element if record.date else None)
            read_links(entry, record.nodes, document)
        mark_excerpts(found.entries)
        return _distinct(found.entries, trusted)
    return []


def _is_dated_at_an_end(record: Record, index: PageIndex) -> bool:
    """A date in the midst of a text is one that the text speaks of."""
    if record.date is None:
        return False
    (start, end), place = index.span(record.nodes), index.position[record.date.element]
    after = index.prose_between(index.end(record.date.element), end)
    return min(index.prose_between(start, place), after) <= _PROSE_IN_A_HEADER


def _draft(scope: EntryScope, titles: list[FieldCandidate], method: str) -> Draft:
    draft, link = Draft(method, candidates={"entry_title": ranked("entry_title", titles)}), None
    if (title := best("entry_title", titles)) and title.element is not None:
        draft.title, draft.sources["title"] = title.value, title.element
        link = title_link(title.element, scope)
    link = link or labelled_permalink(scope)
    draft.url = link.page if link else None
    draft.published = scope.date.iso if scope.date else date_in_url(draft.url or "")
    return draft


def _distinct(entries: list[Draft], trusted: bool) -> list[Draft]:
    """Without the copies that themes make for narrow screens, and what is plainly no post."""
    seen: dict[object, Draft] = {}
    for entry in entries:
        has_content = entry.url or entry.title or entry.body
        if (entry.url and entry.title) or (has_content and (trusted or entry.published)):
            key = (urls.clean(entry.url), entry.title or entry.url) if entry.url else id(entry)
            seen.setdefault(key, entry)
    return list(seen.values())
