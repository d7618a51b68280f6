"""A page's links, resolved once."""

from __future__ import annotations

from typing import NamedTuple

from blogcrawl import urls
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import raw_text, squash


class Link(NamedTuple):
    url: str
    key: str
    element: Element

    @property
    def label(self) -> str:
        """What a reader sees, in lower case."""
        named = self.element.get("aria-label") or self.element.get("title") or ""
        return (squash(raw_text(self.element)) or named).lower()

    @property
    def rel(self) -> list[str]:
        return self.element.get("rel", "").lower().split()


def links_of(document: Document) -> list[Link]:
    """Every link to a web page, with the URLs in drop-down archives and `<link rel=next>`."""
    return document.once(_links)


def own_links(document: Document) -> list[Link]:
    """The links to other pages of the same host."""
    return document.once(_own_links)


def hrefs_of(document: Document) -> list[str]:
    """The targets of the page's links as it spells them, which costs far less than `links_of`."""
    return document.once(_hrefs)


def _hrefs(document: Document) -> list[str]:
    return [*filter(None, dict.fromkeys(document.index.hrefs))]


def _links(document: Document) -> list[Link]:
    elements = [*document.root.iter("a", "option", "link")]
    hrefs = [*map(_target, elements)]
    targets = {
        href: (url, urls.page_key(url))
        for href in {*hrefs}
        if href and not href.startswith("#") and (url := urls.clean(document.absolute(href) or ""))
    }
    pairs = zip(hrefs, elements, strict=True)
    return [Link(*targets[href], element) for href, element in pairs if href in targets]


def _own_links(document: Document) -> list[Link]:
    here, host = urls.page_key(document.url), urls.host_of(document.url)
    return [x for x in links_of(document) if x.key != here and urls.host_of(x.url) == host]


def _target(element: Element) -> str | None:
    if (tag := element.tag) == "option":
        value = element.get("value", "")
        return value if value.startswith(("/", "http")) else None
    if tag == "link" and element.get("rel") not in ("next", "prev"):
        return None
    return element.get("href")
