"""The further pages that a post's comments are spread over."""

from __future__ import annotations

import re
from typing import cast

from lxml import etree

from blogcrawl import urls
from blogcrawl.extract.comments.signs import COMMENT_ANCHOR
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import text_of

_LINKS = etree.XPath("//a[contains(@href, 'omment') or contains(@href, 'cpage')]")
# Searching the source for these is far cheaper than looking at every link.
_HINTS = (
    re.compile(rb"""omment(?:s?[-_]?[pP]age|s(?<=/comments)[#"']|s/[#"']|s(?<=\d#comments))"""),
    re.compile(rb"cpage="),
)
_NUMBERED = r"/comment-page-\d+|[?&](?:cpage|comments?[-_]?page)=\d+|[?&]page=\d+(?=#comments)"
_UNNUMBERED = r"/comments(?=/?(?:#|$))"
_COMMENT_PAGE = re.compile(f"(?P<numbered>{_NUMBERED})|{_UNNUMBERED}", re.I)
_SOME = re.compile(r"[1-9]")


def post_key(url: str) -> str:
    """The same for a post and for every page of its comments."""
    return urls.page_key(_COMMENT_PAGE.sub("", url)).rstrip("/")


def comment_pages(document: Document) -> list[str]:
    """The other pages of this post's comments that the page links to."""
    if not any(hint.search(document.resource.body) for hint in _HINTS):
        return []
    pages = {}
    for link in cast(list[Element], _LINKS(document.root)):
        url = document.absolute(link.get("href")) or ""
        page = _COMMENT_PAGE.search(url)
        # A comment's own address names the page that it is on, which is this one.
        if not page or COMMENT_ANCHOR.search(url) or post_key(url) != post_key(document.url):
            continue
        if page["numbered"] or _SOME.search(text_of(link)):
            pages[urls.page_key(url)] = urls.clean(url) or url
    pages.pop(urls.page_key(document.url), None)
    return list(pages.values())
