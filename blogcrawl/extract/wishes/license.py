"""The licence that a page declares, as against one that it mentions or credits a picture with."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import block_of, length_up_to, lineage, names_of, text_of

_LONGEST_STATEMENT = 500
_MOST_LINKS = 50
_META_NAMES = ("license", "dcterms.license", "dc.rights.license", "dc.rights", "dcterms.rights")
_WORKS = ("Posting", "Article", "Page", "Blog", "WebSite")  # the narrowest first, and no picture
_IN_HEADER = re.compile(r"""<([^<>]+)>\s*;\s*rel=["']?license\b""", re.I)
DEED_URL = re.compile(
    r"(?:https?:)?//(?:www\.)?creativecommons\.org/(?:licenses|publicdomain)/[\w./-]*[\w/]"
)
_STATEMENT_NAME = re.compile(r"licen[sc]e|copyright|creative-?commons")
_MARGIN_NAME = re.compile(r"footer|sidebar|colophon|widget")
_OTHERS_WORK_NAME = re.compile(r"caption|credit(?!s)|(?<![\w-])comments?(?![\w-])")
# "Photo by", "Image:", "Icons from": a statement that opens so is about someone else's work.
_CREDIT = re.compile(
    r"\W*(?:\w+\s+){0,2}?(?:photo|foto|image|imagen|immagine|picture|bild|illustra|icon|font|theme"
    r"|music|фото|изображен|写真|画像|图片)",
    re.I,
)


def license_of(document: Document, body: Sequence[Element] = ()) -> str | None:
    """The URL of the licence of the post with this body, or else of its site."""
    hrefs = chain(_in_metadata(document), _linked(document, body))
    return next(filter(None, map(document.absolute, hrefs)), None)


def states_license(link: Element) -> bool:
    """Whether a link within a post is part of the post's own statement of its licence."""
    is_marked = "license" in link.get("rel", "").split()
    return not _is_credit(link) and (is_marked or _is_under(link, _STATEMENT_NAME, 3))


def is_license_link(link: Element) -> bool:
    href = link.get("href", "")
    return "license" in link.get("rel", "") or ("commons" in href and bool(DEED_URL.search(href)))


def _in_metadata(document: Document) -> Iterator[str]:
    licensed = [item for item in document.json_ld if "license" in item]
    values = chain(
        (item["license"] for kind in _WORKS for item in licensed if kind in str(item.get("@type"))),
        map(document.meta.get, _META_NAMES),
        _IN_HEADER.findall(document.resource.headers.get("link", "")),
    )
    for value in values:
        url = value.get("url") or value.get("@id") if isinstance(value, dict) else value
        if isinstance(url, str) and url.startswith("http") and " " not in url:
            yield url


def _linked(document: Document, body: Sequence[Element]) -> Iterator[str]:
    markup = document.resource.body
    if b"license" not in markup and b"creativecommons.org/" not in markup:  # spares two columns
        return
    index, parts, of_site = document.index, set(body), []
    marked = {*index.marked("rel", "license"), *index.marked("href", "creativecommons.org/")}
    links = (link for link in marked if link.tag in ("a", "link") and is_license_link(link))
    for link in sorted(links, key=lambda link: index.position[link])[:_MOST_LINKS]:
        if not (href := link.get("href", "").strip()):
            continue
        if not parts.isdisjoint(lineage(link)):
            if states_license(link):
                yield href
        elif states_license(link) or (_is_in_margin(link) and not _is_credit(link)):
            of_site.append(href)
    yield from of_site


def _is_in_margin(link: Element) -> bool:
    """A deed that is linked from a footer, or by its badge, needs no `rel`."""
    return link.find("img") is not None or _is_under(link, _MARGIN_NAME, 6)


def _is_credit(link: Element) -> bool:
    if _is_under(link, _OTHERS_WORK_NAME, 6) or any(True for _ in link.iterancestors("figure")):
        return True
    line = block_of(link)
    is_short = length_up_to(line, _LONGEST_STATEMENT) <= _LONGEST_STATEMENT
    return is_short and _CREDIT.match(text_of(line)) is not None


def _is_under(link: Element, name: re.Pattern[str], levels: int) -> bool:
    """The classes of a page's <body> describe its layout, and not a part of it."""
    near = (above for above in islice(link.iterancestors(), levels) if above.tag != "body")
    return any(name.search(f"{above.tag!s} {names_of(above)}") for above in near)
