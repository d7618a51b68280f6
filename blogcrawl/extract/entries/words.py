"""The addresses and labels that tell the parts of a listing apart."""

from __future__ import annotations

import re

# A tag's, a category's or an author's page: never a post.
TAXONOMY_ADDRESS = re.compile(
    r"[/?](?:tags?|tagged|categor(?:y|ies|ia|ie)|kategorie|labels?|authors?|autor|profile|users?)"
    r"(?:/(?:[^/]+/?){1,3}$|_[^/]+$)|[?&](?:cat|tag|author|category)=",
    re.I,
)
AUTHOR_ADDRESS = re.compile(r"[/?&](?:authors?|autor|profile|users?)[/=]", re.I)
ARCHIVE_ADDRESS = re.compile(
    r"/page/?\d+/?$|[?&](?:paged?|skip|m|updated-max)=\d|/(?:19|20)\d\d(?:/\d\d?){0,2}"
    r"(?:/|/index\.html?|\.html?)?$|_archive\.html$",
    re.I,
)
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
