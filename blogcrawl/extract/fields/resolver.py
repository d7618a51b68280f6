"""Settles each field of a post among the candidates of all its sources.

Feeds, listings, rules and engines each give a draft with what they saw. The metadata is always
asked. The page's own text costs more, and is searched only for what the selectors have not found.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from blogcrawl.extract.dates import days_between
from blogcrawl.extract.draft import Draft, Element, FieldCandidate
from blogcrawl.extract.fields import author, date, tags, title
from blogcrawl.extract.fields.bylines import find_authors
from blogcrawl.extract.fields.datelines import find_dates
from blogcrawl.extract.fields.declared import canonical_url
from blogcrawl.extract.fields.owner import site_owner
from blogcrawl.extract.fields.scope import PostScope, lines_of
from blogcrawl.extract.fields.scoring import best, ranked, score
from blogcrawl.extract.fields.weights import WEIGHTS
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.text import length_up_to, letters

FIELDS = ("title", "published", "updated", "authors", "tags")
_SELECTED = ("user", "rule", "engine")
_LONGEST_FOOTER = 120


@dataclass(frozen=True, slots=True)
class Evidence:
    """What is known of a post apart from its page."""

    listed: Draft | None = None  # its entry in a feed or a listing
    imposed: Draft | None = None  # what the user's rule selects
    blog_names: Collection[str] = ()
    on_every_page: Collection[tuple[str, str]] = ()  # fields and values that are the template's


def resolve(
    document: Document,
    post: Draft,
    comments: Iterable[Element] = (),
    evidence: Evidence | None = None,
) -> Draft:
    """`post`, which has its body and what its method saw, with every field settled."""
    return _Resolver(document, post, comments, evidence or Evidence()).resolved()


def fill_entry(
    entry: Draft, document: Document, parts: Iterable[Element], dateline: Element | None = None
) -> None:
    """Gives an entry of a listing the fields that it lacks, from its header and footer."""
    lines = lines_of(parts, entry.sources.get("title"))
    if not entry.published and entry.url:
        if found := best("published", find_dates(document, lines, entry.url)[0]):
            entry.published, dateline = found.value, found.element
    if not entry.authors and (found := best("authors", find_authors(lines, dateline))):
        entry.authors = found.value
    entry.tags = entry.tags or next((found.value for found in tags.find_tags(lines, document)), [])


class _Resolver:
    def __init__(
        self, document: Document, post: Draft, comments: Iterable[Element], evidence: Evidence
    ) -> None:
        self._document, self._comments, self._evidence = document, comments, evidence
        self._post = post
        self._result = replace(post, sources={}, candidates={})
        self._candidates: dict[str, list[FieldCandidate]] = {field: [] for field in FIELDS}
        listed = evidence.listed
        self._take(evidence.imposed, "user")
        self._take(listed, "feed" if listed and listed.method == "feed" else "listing")
        self._take(post, "rule" if post.method == "rule" else "engine")

    def _take(self, draft: Draft | None, source: str) -> None:
        if draft is None:
            return
        for field in FIELDS:
            if (value := getattr(draft, field)) and source in WEIGHTS[field]:
                element = draft.sources.get(field) if source in _SELECTED else None
                self._candidates[field].append(FieldCandidate(value, source, element))

    def resolved(self) -> Draft:
        self._title()
        self._dates()
        self._authors()
        self._tags()
        self._result.exclude(self._footers, "byline")
        self._result.url = self._post.url or canonical_url(self._document)
        return self._result

    @cached_property
    def _scope(self) -> PostScope:
        return PostScope(self._document, self._post, self._comments)

    @cached_property
    def _lines(self) -> list[Line]:
        return self._scope.lines(self._result.sources.get("title")) + lines_of(self._footers)

    @cached_property
    def _footers(self) -> list[Element]:
        return [last for part in self._post.body[-1:] for last in part[-2:] if _is_footer(last)]

    def _is_selected(self, field: str) -> bool:
        """Whether selectors have found it, and nothing speaks against what they found."""
        selected = [found for found in self._candidates[field] if found.source in _SELECTED]
        self._mark_repeats(field)
        winner = best(field, selected)
        return winner is not None and not any(winner.signs.values())

    def _mark_repeats(self, field: str) -> None:
        for found in self._candidates[field] if self._evidence.on_every_page else ():
            if found.source not in ("user", "feed", "listing") and isinstance(found.value, str):
                is_selected = found.source in _SELECTED
                if (field, found.value) in self._evidence.on_every_page:
                    found.signs["selected_everywhere" if is_selected else "on_every_page"] = 1

    def _settle(self, field: str) -> FieldCandidate | None:
        """Takes the winner's value, and the best element that shows the same."""
        self._mark_repeats(field)
        candidates = self._result.candidates[field] = ranked(field, self._candidates[field])
        if (winner := best(field, candidates[:1])) is None:
            setattr(self._result, field, [] if field in ("authors", "tags") else None)
            return None
        setattr(self._result, field, winner.value)
        for found in candidates:
            if found.element is not None and _are_alike(field, found, winner):
                self._result.sources[field] = found.element
                break
        return winner

    def _title(self) -> None:
        document, found = self._document, self._candidates["title"]
        names = self._evidence.blog_names
        title.weigh_selected(found, document, names)
        if not self._is_selected("title"):
            found += title.find_titles(document, self._scope)
            found += title.titles_in_metadata(document, names)
        title.weigh_titles(found, document, names)
        self._settle("title")

    def _dates(self) -> None:
        document, found = self._document, self._candidates["published"]
        declared, changed = date.declared_dates(document)
        self._candidates["updated"] += [FieldCandidate(changed, "metadata")] if changed else []
        found += date.dates_in_metadata(document)
        date.doubt_selected(found, declared)
        if not self._is_selected("published"):
            in_doubt = bool(self._evidence.on_every_page)
            shown, changes = find_dates(document, self._lines, document.url, declared, in_doubt)
            found += shown
            self._candidates["updated"] += changes
        self._settle("updated")
        if all(candidate.signs.get("relative") for candidate in found):
            found += date.last_resorts(document, self._result)
        date.weigh_dates(found, document, self._result.updated)
        if winner := self._settle("published"):
            self._result.published = date.most_exact(winner, found)

    def _authors(self) -> None:
        document, found = self._document, self._candidates["authors"]
        is_known = False
        for fed in (candidate for candidate in found if candidate.source == "feed"):
            fed.signs["blogs_name"] = author.names_the_blog(fed.value, self._evidence.blog_names)
            is_known = self._post.method == "rule" and not fed.signs["blogs_name"]
        if not (is_known or self._is_selected("authors")):
            found += author.authors_in_metadata(document)
            author.find_declared(found, self._lines)
            known = (score("authors", c) for c in found if c.source == "metadata")
            dateline = self._result.sources.get("published")
            found += find_authors(self._lines, dateline, max(known, default=0))
            author.weigh_authors(found)
            found += [] if found else site_owner(document, self._scope)
        self._settle("authors")

    def _tags(self) -> None:
        found = self._candidates["tags"]
        if self._post.method != "rule" or tags.may_show_more(self._result, found):
            cut = (element for element in self._post.reasons if "tags" in roles_of(element))
            found += tags.find_tags(self._lines + lines_of(cut), self._document)
        found += tags.tags_by_the_date(self._result, self._document, found)
        found += tags.tags_in_metadata(self._document)
        winner = self._settle("tags")
        if winner and winner.source != "user":
            rivals = self._result.candidates["tags"][1:]
            added = (c.value for c in rivals if score("tags", c) >= WEIGHTS["tags"]["enough"])
            self._result.tags = tags.cleaned(chain(winner.value, *added))


def _is_footer(last: Element) -> bool:
    """Old themes close a body of loose text with a <span>, which is no line of the page."""
    if last.tag != "span" or last.getprevious() is None or (last.tail or "").strip():
        return False
    is_named = not roles_of(last).isdisjoint(("footer", "meta", "author"))
    return is_named and length_up_to(last, _LONGEST_FOOTER) <= _LONGEST_FOOTER


def _are_alike(field: str, one: FieldCandidate, other: FieldCandidate) -> bool:
    if one is other or field == "tags":  # tags add up
        return True
    if field in ("published", "updated"):
        return days_between(one.value, other.value) <= 1
    shorter, longer = sorted((letters(str(one.value)), letters(str(other.value))), key=len)
    return shorter in longer and 2 * len(shorter) > len(longer)
