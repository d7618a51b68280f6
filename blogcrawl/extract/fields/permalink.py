"""The links of a listing's entries to their blog, and which of them is each entry's permalink."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from blogcrawl import urls
from blogcrawl.extract.body.excerpts import is_read_more
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.comment_signs import speaks_of_comments
from blogcrawl.extract.page.dates import DatedNode
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.index import in_sentence
from blogcrawl.extract.page.text import HEADINGS, text_of
from blogcrawl.extract.page.url_kind import JUMP, url_kind
from blogcrawl.extract.page.vocabulary import pattern

PERMALINK_LABEL = pattern("listings.permalink")
_DOWNLOAD = pattern("listings.downloads")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?", re.I)
_LINKS_AT_EACH_END = 12  # a permalink stands in an entry's header or footer


class EntryLink(NamedTuple):
    element: Element
    url: str
    page: str  # without a fragment that only jumps within the post
    label: str


class EntryScope(NamedTuple):
    """Where a finder looks in one entry."""

    nodes: list[Element]
    date: DatedNode | None
    links: list[EntryLink]  # to the blog's pages
    linkers: Counter[str]  # how many of the list's entries link to each page
    most: float  # what so many entries have is the template's

    def is_own(self, link: EntryLink) -> bool:
        return self.linkers[link.page] < self.most


def entry_scopes(
    entries: Sequence[tuple[list[Element], DatedNode | None]], document: Document
) -> list[EntryScope]:
    linkers, most = Counter[str](), max(2, len(entries) * 0.6)
    scopes = [EntryScope(*entry, _links(entry[0], document), linkers, most) for entry in entries]
    for scope in scopes:
        linkers.update({link.page for link in scope.links if not in_sentence(link.element)})
    return scopes


def anchors_in(nodes: Sequence[Element]) -> list[Element]:
    """The links of an entry's header and footer, and the one around it."""
    anchors = [anchor for node in nodes for anchor in node.iter("a")]
    anchors += islice(nodes[0].iterancestors("a"), 1)
    del anchors[_LINKS_AT_EACH_END:-_LINKS_AT_EACH_END]
    return anchors


def _links(nodes: list[Element], document: Document) -> list[EntryLink]:
    hosts, links = document.once(_own_hosts), []
    for anchor in anchors_in(nodes):
        url = document.absolute(anchor.get("href"))
        if url and urls.host_of(url) in hosts and not _DOWNLOAD.fullmatch(url.rpartition(".")[2]):
            page = JUMP.sub("", url) if "#" in url else url
            links.append(EntryLink(anchor, url, page, text_of(anchor)))
    return links


def _own_hosts(document: Document) -> set[str]:
    """The page's host, and the one that its headings link to, since it may be a saved copy."""
    headings = islice(document.root.iter(*HEADINGS[:3]), 50)
    targets = (document.absolute(a.get("href")) for h in headings for a in islice(h.iter("a"), 1))
    hosts = Counter(urls.host_of(url) for url in targets if url)
    usual = {host for host, count in hosts.items() if count > max(1, hosts.total() * 0.7)}
    return {urls.host_of(document.base_url), urls.host_of(document.url), *usual}


def labelled_permalink(scope: EntryScope) -> EntryLink | None:
    """Where the entry's date or time, its "#", its "read more" or its comment count leads."""
    votes: Counter[str] = Counter()
    links, date = [*filter(scope.is_own, scope.links)], scope.date
    for link in links:
        if PERMALINK_LABEL.search(link.label) or "bookmark" in link.element.get("rel", ""):
            votes[link.page] += 4
        elif (date and date.text and date.text in link.label) or _TIME.fullmatch(link.label):
            votes[link.page] += 3
        elif is_read_more(link.label, link.url):
            votes[link.page] += 2
        elif date and (not link.label or speaks_of_comments(link.label)):
            votes[link.page] += not url_kind(link.page).is_taxonomy
    pages = [page for page, _ in (+votes).most_common(1)]
    return min((a for a in links if a.page in pages), key=lambda a: len(a.url), default=None)
