"""Where a listing, or a post in several pages, goes on."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from blogcrawl import urls
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import names_of
from blogcrawl.extract.page.vocabulary import pattern
from blogcrawl.extract.site.links import Link, hrefs_of, own_links

_LONGEST_LABEL = 40
_OLDER = pattern("links.older", r"\b{}\b", lowered=True)
_NEWER = pattern("links.newer", r"\b{}\b", lowered=True)
_ARROWS = re.compile(r"[«»‹›←→<>⟵⟶⇐⇒❮❯\s]+")
_NAMED_OLDER = re.compile(r"older|next|nav-previous")
_NUMERIC_QUERY = re.compile(r"\?\w+=\d{1,4}$")
_TRAILING_NUMBER = re.compile(r"(?<!\d)(\d{1,3})(?:\.\w+)?$")


def older_pages(document: Document, entries: Container[str]) -> list[str]:
    """The links that may continue this listing, likeliest first. `entries` are its posts' keys."""
    here = url_kind.page_number(urls.page_key(document.url)) or 0
    ranked: dict[str, tuple[tuple[int, int], Link]] = {}
    for link in own_links(document):
        if link.key not in entries and (rank := _rank(link, here)) is not None:
            if link.key not in ranked or rank < ranked[link.key][0]:
                ranked[link.key] = rank, link
    linked = [link.url for _, link in sorted(ranked.values(), key=lambda pair: pair[0])]
    if linked or here <= 1 or any(url_kind.is_paged(link.key) for link in own_links(document)):
        return linked
    return [url_kind.with_page_number(document.url, here + 1)]  # a script loads the next page


def _rank(link: Link, here: int) -> tuple[int, int] | None:
    """Lower is likelier; None for a link that is no part of the pagination."""
    is_no_page = url_kind.period(link.key) or "comment" in link.key.partition("/")[2]
    if is_no_page or len(label := link.label) > _LONGEST_LABEL:
        return None
    says_newer, says_older = _directions(label, names_of(link.element))
    says_older |= "next" in link.rel
    number = url_kind.page_number(link.key)
    if number is None and (label.isdecimal() or _ARROWS.fullmatch(label)):
        trailing = None if url_kind.day_in(link.key) else _TRAILING_NUMBER.search(link.key)
        if trailing and (label == trailing[1] or not label.isdecimal()):
            number = int(trailing[1])
    if number == 1 and not here and not (says_older or label == "2"):
        return None  # the first page again, unless the engine counts from 0
    if number is not None and number > here:
        return (0 if says_older or number <= max(here + 1, 2) else 2), number
    if here and url_kind.ARCHIVE_NAME.fullmatch(url_kind.slug(link.key)):
        return None  # a sidebar's "Older", which would make the last page look broken off
    # Some engines number their pages from the oldest, so a lower number may lead on too.
    if says_older or (number is None and url_kind.is_paged(link.key) and not says_newer):
        return 1, 0 if says_older else 1
    is_arrow = number is None and _ARROWS.search(label[:1] + label[-1:])
    return (3, 0) if is_arrow and _NUMERIC_QUERY.search(link.key) else None


@lru_cache(maxsize=1024)  # each page of a listing has the same sidebar
def _directions(label: str, names: str) -> tuple[bool, bool]:
    """Whether a link says that it leads to newer posts, and whether to older ones."""
    if _NEWER.search(label):
        return True, False
    return False, bool(_OLDER.search(label) or _NAMED_OLDER.search(names))


def next_part(document: Document, post_url: str, number: int) -> str | None:
    """The URL of page `number` of the post, if this page links to it."""
    ending = re.compile(rf"(?:/|/page/|[?&]page=){number}/?$")
    post, last = urls.page_key(post_url), (f"{number}", f"{number}/")
    for href in hrefs_of(document):
        if href.endswith(last) and ending.search(href) and (url := document.absolute(href)):
            if urls.page_key(ending.sub("", url)) == post:
                return url
    return None
