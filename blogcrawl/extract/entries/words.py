"""The addresses and labels that tell the parts of a listing apart."""

from __future__ import annotations

import re

# A tag's, a category's or an author's page: never a post.
TAXONOMY_ADDRESS = re.compile(
    r"[/?](?:tags?|tagged|categor(?:y|ies|ia|ie)|kategorie|labels?|authors?|autor|profile|users?)"
    r"(?:/[^/]+(?:/[^/]*)?/?$|_[^/]+$)|[?&](?:cat|tag|author|category)=",
    re.I,
)

_PAGED_ADDRESS = re.compile(
    r"/page/?\d+(?:/|/index\.html|\.html)?$|[?&](?:paged?|pg|skip|updated-max)=\d|/archives?(?:/|\.html?)?$",
    re.I,
)
_PERIOD = re.compile(
    r"(?:/|[?&]m=)((?:19|20)\d\d)(?:[/_-]?(0[1-9]|1[0-2])(?:[/_-]?[0-3]\d)?)?"
    r"(?:/page/\d+)?(?:/|/index\.html?|(?:_archive)?\.html?)?$"
)
_POST_NUMBER = re.compile(r"/(?:archives|posts?|p|node|entry)/\d+(?:\.html?)?$")
COMMENT_ANCHOR = re.compile(r"#(?:comment[-_]?|c|cmt)\d+$", re.I)
FORUM_ADDRESS = re.compile(
    r"view(?:topic|forum)|showthread|forumdisplay|/(?:threads|forums?)/", re.I
)
NOT_A_PAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|pdf|zip|gz|mp[34]|xml|rss|atom)$", re.I)
PERMALINK_LABEL = re.compile(
    r"perma|^\W*link\W*$|^[#¶§∞★]$|^\d\d?:\d\d|постоянная|ссылка|μόνιμος|固定链接|永久链接", re.I
)
PRICE = re.compile(r"[$€£¥₽₫]\s?\d|\d\s?(?:[€£₽₫円元]|USD|EUR|руб|zł|kr\b)")
# Classes and ids of the boxes that hold lists of other things.
ASIDE_NAME = re.compile(r"sidebar|related|recent|popular|footer|\bnav|menu|widget[-_]area", re.I)
COMMENT_NAME = re.compile(
    r"(?<![\w-])comments?(?:[-_]?(?:list|area|body|thread|block))?(?![\w-])", re.I
)


def period_of(url: str) -> str | None:
    """The year or the month, as the start of an ISO date, of an address such as /2020/03/."""
    found = _PERIOD.search(url)
    return (
        "-".join(filter(None, found.groups())) if found and not _POST_NUMBER.search(url) else None
    )


def is_archive(url: str) -> bool:
    """Whether the address is that of a later page, a period, a tag or an author."""
    return bool(_PAGED_ADDRESS.search(url) or TAXONOMY_ADDRESS.search(url) or period_of(url))
