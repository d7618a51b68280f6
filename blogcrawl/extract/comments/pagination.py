"""The further pages that a post's comments are spread over."""

from __future__ import annotations

import re
from functools import lru_cache

from blogcrawl import urls
from blogcrawl.extract.page.comment_signs import COMMENT_ANCHOR
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import text_of

_NUMBERED = r"/comment-page-\d+|[?&](?:cpage|comments?[-_]?page)=\d+|[?&]page=\d+(?=#comments)"
_UNNUMBERED = r"/comments(?=/?(?:#|$))"
_COMMENT_PAGE = re.compile(f"(?P<numbered>{_NUMBERED})|{_UNNUMBERED}", re.I)
_FRAGMENT_NUMBER = re.compile(r"#\D*(\d+)$")
_SOME = re.compile(r"[1-9]")


@lru_cache(maxsize=64)
def post_key(url: str) -> str:
    """The same for a post and for every page of its comments."""
    return urls.page_key(_COMMENT_PAGE.sub("", url)).rstrip("/")


def post_at(href: str | None, document: Document) -> str:
    """The `post_key` of the page that a link leads to."""
    is_here = not href or href.startswith("#")
    url = _without_comment((not is_here and document.absolute(href)) or document.url)
    return post_key(url if "?" in url else url.partition("#")[0])


def is_this_post(href: str | None, document: Document) -> bool:
    return post_at(href, document) == post_key(document.url)


def _without_comment(url: str) -> str:
    """A comment's own URL may repeat its number in the query, as in ?cid=7#comment-7."""
    number = _FRAGMENT_NUMBER.search(url) if "=" in url and COMMENT_ANCHOR.search(url) else None
    return re.sub(rf"[?&](?!p=|id=)[\w-]+={number[1]}(?=#)", "", url) if number else url


def comment_pages(document: Document) -> list[str]:
    """The other pages of this post's comments that the page links to."""
    pages = {}
    for link, href in document.index.anchors():
        if "omment" not in href and "cpage" not in href:
            continue
        # A comment's own URL names the page that it is on, which is this one.
        if COMMENT_ANCHOR.search(href) or not (page := _COMMENT_PAGE.search(f"/{href}")):
            continue
        if (page["numbered"] or _SOME.search(text_of(link))) and (url := document.absolute(href)):
            if is_this_post(url, document) and urls.page_key(url) != urls.page_key(document.url):
                pages[urls.page_key(url)] = urls.clean(url) or url
    return list(pages.values())
