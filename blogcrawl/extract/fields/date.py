"""When a post was published, and when it was last changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from lxml import etree

from blogcrawl.extract.dates import days_between
from blogcrawl.extract.draft import Draft, FieldCandidate
from blogcrawl.extract.fields.datelines import (
    BY_THE_TITLE,
    LONGEST_DATELINE,
    dates_anywhere,
    month_alone,
    read_date,
)
from blogcrawl.extract.fields.declared import described
from blogcrawl.extract.fields.scope import PostScope
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.url_kind import date_in_url
from blogcrawl.extract.page.vocabulary import entries

_IN_A_SCRIPT = re.compile(
    rb"ubli(?:(?<=datePubli)shed|sh(?:ed)?_?(?:[aA]t|[dD]ate)|cation_?[dD]ate)"
    rb'(?:\\?"|&quot;) ?: ?(?:\\?"|&quot;)([\w:.+-]{10,35})'
)
_MARKED_TIMES = etree.XPath(
    "(//time[@itemprop='datePublished' or @pubdate or contains(@class, 'published')]/@datetime"
    " | //abbr[@class='published']/@title | //span[@class='updated']/@title)[1]"
)
_LONGEST_NAME = 60
_MOST_NAMES = 10
_UNSEEN = ("feed", "listing", "metadata")  # sources whose dates the page may confirm
_UTC = ("+00:00", "Z")


def declared_dates(document: Document) -> tuple[str | None, str | None]:
    """When the metadata says that the post was published, and last changed."""
    published, updated = document.once(_declared_dates)
    return next(iter(published), None), next(iter(updated), None)


def _declared_dates(document: Document) -> tuple[list[str], list[str]]:
    return (
        _declared(document, "datePublished", "dates.published_meta"),
        _declared(document, "dateModified", "dates.updated_meta"),
    )


def _declared(document: Document, key: str, meta_list: str) -> list[str]:
    """A value for each day that is declared, the surest first."""
    ranked = [(n, name) for name in document.meta if (n := _rank_in(meta_list, name))]
    tagged = [document.meta[name] for _, name in sorted(ranked)[:_MOST_NAMES]]
    days: dict[str, str] = {}
    for value in (*islice(described(document, key), 3), *tagged):
        if iso := read_date(document, value):
            days.setdefault(iso[:10], iso)
    return list(days.values())


@lru_cache(maxsize=2048)
def _rank_in(meta_list: str, name: str) -> int:
    """From 1 for the list's first entry, or 0 where the name matches none."""
    found = re.fullmatch(f"({')|('.join(entries(meta_list))})", name[:_LONGEST_NAME])
    return (found and found.lastindex) or 0


def dates_in_metadata(document: Document) -> Iterator[FieldCandidate]:
    for declared in document.once(_declared_dates)[0]:
        yield FieldCandidate(declared, "metadata")
    if day := date_in_url(document.url):
        yield FieldCandidate(day, "url")


def doubt_selected(candidates: list[FieldCandidate], declared: str | None) -> None:
    """An engine's selector may have matched a teaser's date. The page is then searched too."""
    for found in candidates:
        if declared and found.source == "engine":
            found.signs["unlike_the_metadata"] = days_between(found.value, declared) > 1


def month_shown(document: Document, post: Draft) -> str | None:
    """The month, as "2024-03", of a post whose dateline names no day."""
    for line in PostScope(document, post, ()).lines(post.sources.get("title")):
        if line.distance <= BY_THE_TITLE and (month := month_alone(document, line.text)):
            return month
    return None


def last_resorts(document: Document, post: Draft) -> Iterator[FieldCandidate]:
    """Dates from the whole page, for a post that has none beside it."""
    marked = _IN_A_SCRIPT.search(document.resource.body)
    for value in [marked[1].decode()] if marked else _MARKED_TIMES(document.root):
        if iso := read_date(document, value):
            yield FieldCandidate(iso, "script")
    if post.updated:
        yield FieldCandidate(post.updated, "last_change")
    else:
        yield from dates_anywhere(document, post.sources.get("title"))


def weigh_dates(candidates: list[FieldCandidate], document: Document, updated: str | None) -> None:
    """Where the sources disagree on the day, a reader believes the page."""
    if len({found.value[:10] for found in candidates}) < 2:
        return
    days = {found.source: found.value for found in reversed(candidates)}
    declared = days.get("metadata", "")
    declared_days = {found.value[:10] for found in candidates if found.source == "metadata"}
    for found in candidates:
        day, signs = found.value, found.signs
        if updated and declared and day[:10] not in declared_days and found.source != "url":
            signs["day_of_last_change"] = days_between(day, updated) <= (found.source == "page")
        if found.source in _UNSEEN:
            signs["shown"] = _is_shown(document, day, candidates)
        elif found.source in ("page", "url") and not signs.get("relative"):
            is_local = declared.endswith(_UTC) and days_between(day, declared) == 1
            if is_local:  # a time in UTC may fall on another day than the blog's own
                signs |= {"local_day": 1, "day_of_last_change": 0}
        if "url" in days and found.source == ("metadata" if declared else "page"):
            if not signs.get("relative"):
                signs["agrees_with_url"] = days_between(day, days["url"]) <= (not declared)
        is_from_text = signs.get("in_the_body") or (
            found.source == "listing" and not signs["shown"]
        )
        if "url" in days and is_from_text:
            signs["unlike_the_url"] = days_between(day, days["url"]) > 1


def _is_shown(document: Document, iso: str, candidates: list[FieldCandidate]) -> bool:
    showing = [c for c in candidates if c.element is not None and c.value[:10] == iso[:10]]
    if showing:
        return not all(found.signs.get("in_the_body") for found in showing)
    if not any(found.source == "page" for found in candidates):
        return False
    blocks = document.index.blocks
    dated = (
        line
        for number, line in blocks.lines.items()
        if len(line) <= LONGEST_DATELINE and iso[:4] in line
        if blocks.elements[number].tag not in ("h1", "h2")  # a listing may read it from a title
    )
    return any((read_date(document, line) or "")[:10] == iso[:10] for line in islice(dated, 50))


def most_exact(winner: FieldCandidate, candidates: list[FieldCandidate]) -> str:
    """The winner's day, with the time and the offset that any source gives for it."""
    day: str = winner.value
    if winner.source == "user":
        return day
    alike = [day]
    for found in candidates:
        # A feed in UTC has the right moment, though that may be on the day before or after.
        slack = found.source == "feed" and found.value.endswith(_UTC)
        if found.source in _UNSEEN and days_between(found.value, day) <= slack:
            if found.source == "feed" and "T" in found.value:
                return str(found.value)
            alike.append(found.value)
    return max(alike, key=len)
