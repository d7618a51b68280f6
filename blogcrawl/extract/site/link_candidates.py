"""The pages that a blog's pages point to: archives to read, and URLs that may be posts."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import filterfalse
from typing import cast

from lxml import etree

from blogcrawl import urls
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import raw_text
from blogcrawl.extract.site.archives import ArchiveKind, ArchiveLink, archive_links
from blogcrawl.extract.site.entries import LINK, Entry
from blogcrawl.extract.site.index import Index
from blogcrawl.extract.site.links import hrefs_of, own_links
from blogcrawl.extract.site.shapes import PostShapes

MOST_WAITING = 5000  # archives, and guesses, that wait to be read
_TEMPLATE_PAGES = 3  # post pages whose shared links are the template's
_MOST_RELATED = 12
_PREV_NEXT = etree.XPath("/descendant::a/@rel[.='prev' or .='next']/../@href", smart_strings=False)
_PREV_IN_HEAD = etree.XPath("/*/*/link[@rel='prev']/@href", smart_strings=False)
_BACK = ("←", "«", "‹", "<")


def related_links(document: Document, body_links: list[str]) -> list[str]:
    """For a lone page: its links, outside the body, to URLs that are like its own."""
    shapes = PostShapes([urls.page_key(document.url)])
    similar = _posts_among(hrefs_of(document), document, shapes).values()
    return _unless_adjacent(similar, document, body_links)


def _unless_adjacent(posts: Iterable[str], document: Document, body_links: list[str]) -> list[str]:
    """Less the posts before and after this one, which need have nothing to do with it.

    Two links are taken for those, unless the page speaks of related posts.
    """
    in_body = set(body_links)
    others = [url for url in posts if url not in in_body]
    if not others or (len(others) <= 2 and b"elated" not in document.resource.body):
        return []
    adjacent = {urls.clean(document.absolute(href) or "") for href in _PREV_NEXT(document.root)}
    return [url for url in others if url not in adjacent]


def _posts_among(
    hrefs: Iterable[str], document: Document, shapes: PostShapes | None = None
) -> dict[str, str]:
    """The URLs of other posts of the page's blog, by their keys."""
    here = urls.page_key(document.url)
    host = urls.host_of(document.url)
    found = {}
    for href in dict.fromkeys(href.partition("#")[0] for href in hrefs):
        if not href or "replytocom=" in href or (href.startswith("http") and host not in href):
            continue
        url = urls.clean(document.absolute(href) or "")
        if url is not None and (key := urls.page_key(url)) != here:
            may_be_post = url_kind.is_under(key, host) and url_kind.may_be_post(key)
            if may_be_post and (shapes is None or shapes.fits(key)):
                found[key] = url
    return found


def _previous_hrefs(document: Document, passed_over: Container[str]) -> Iterator[str]:
    """Those of the links that say that they lead to the post before this one."""
    yield from cast(list[str], _PREV_IN_HEAD(document.root))
    for anchor, href in document.index.anchors():
        if href not in passed_over:
            if anchor.get("rel") == "prev" or raw_text(anchor).lstrip().startswith(_BACK):
                yield href


class LinkCandidates:
    def __init__(self, shapes: PostShapes) -> None:
        self.menu: set[str] = set()  # what the home page, beside its entries, and posts link to
        self.is_searching = True  # False once no more archives or guesses will be asked for
        self.previous_posts: set[str] = set()  # what a post's page links to as the one before it
        self._shapes = shapes
        self._archives: list[tuple[int, int, int, ArchiveLink]] = []
        self._seen_archives: set[str] = set()
        self._guesses: dict[str, tuple[str, str]] = {}  # by key: its URL, and its page's
        self._template: set[str] = set()  # the hrefs that the first post pages all have
        self._to_lists: set[str] = set()  # those of them that can lead to no post
        self._post_pages = 0
        self._listings = 0

    def add_listing(self, index: Index) -> None:
        if index.document is None or (self._listings and not self.is_searching):
            return
        listed = {entry.key for entry in index.entries}
        others = [entry for entry in index.possible_posts() if entry.key not in listed]
        if not self._listings:
            self.menu = {entry.key for entry in others}
        self._listings += 1
        for entry in others:
            self._guess(entry.key, entry.url, index.url)
        self.add_archives(link for link in archive_links(index.document) if link.key not in listed)

    def add_post(self, document: Document, body_links: list[str]) -> list[str]:
        """Returns the page's related articles: links to posts outside its body and its template."""
        hrefs = hrefs_of(document)
        if self._post_pages < _TEMPLATE_PAGES:
            for key, url in _posts_among(hrefs, document, self._shapes).items():
                self._guess(key, url, document.url)  # the template may list recent posts
            self._post_pages += 1
            self._template = {*hrefs} if self._post_pages == 1 else self._template & {*hrefs}
            self._to_lists = {h for h in self._template if not url_kind.may_be_post(f"/{h}")}
            if self._post_pages == 1:
                self.menu &= {link.key for link in own_links(document)}
            if self.is_searching:
                self.add_archives(archive_links(document))
        pages = self._post_pages
        own = hrefs if pages == 1 else filterfalse(self._template.__contains__, hrefs)
        posts = _posts_among(own, document, self._shapes)
        # The post before this one may lie under another category, and so have another shape.
        back = _previous_hrefs(document, self._to_lists) if self.is_searching else ()
        previous = _posts_among(back, document)
        self.previous_posts.update(previous)
        for key, url in (posts | previous).items():
            self._guess(key, url, document.url)
        related = _unless_adjacent(posts.values(), document, body_links)
        # One page cannot tell its own list from a sidebar, and a long list is an archive.
        return related if pages > 1 and len(related) <= _MOST_RELATED else []

    def next_archive(self, worst: ArchiveKind) -> ArchiveLink | None:
        """The best kind first, and the newest period."""
        has_one = self._archives and self._archives[0][0] <= worst
        return heapq.heappop(self._archives)[-1] if has_one else None

    def drain_guesses(self) -> list[list[Entry]]:
        """Grouped by the page on which each was first seen."""
        by_page = defaultdict(list)
        for url, page_url in self._guesses.values():
            by_page[page_url].append(Entry.at(url, LINK))
        self._guesses = {}
        return [*by_page.values()]

    def _guess(self, key: str, url: str, page_url: str) -> None:
        if self.is_searching and len(self._guesses) < MOST_WAITING:
            self._guesses.setdefault(key, (url, page_url))

    def add_archives(self, links: Iterable[ArchiveLink]) -> None:
        for link in links:
            if link.kind == ArchiveKind.OTHER and self._shapes.fits(link.key):
                continue
            if link.key not in self._seen_archives and len(self._archives) < MOST_WAITING:
                self._seen_archives.add(link.key)
                month = int((url_kind.period(link.key) or "0").replace("-", "").ljust(6, "9"))
                heapq.heappush(self._archives, (link.kind, -month, len(self._seen_archives), link))
