"""What a URL alone says about its page. A `key` is what `urls.page_key` gives."""

from __future__ import annotations

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from blogcrawl import urls
from blogcrawl.extract.page.vocabulary import choice, pattern

# The last segment of a list of posts, or the whole text of a link to one, in lower case.
BLOG_NAME = pattern("urls.blog", lowered=True)
ARCHIVE_NAME = pattern("urls.archive", lowered=True)
# Anchors within a post: where its excerpt ends, and those too that lead to its other parts.
CUT = re.compile(r"#(?:more[-\d]*|extended|cutid\d+)$", re.I)
JUMP = re.compile(
    rf"{CUT.pattern}|#(?:|\w*comments?(?:[-_]\D*)?|respond|trackbacks?|notes|disqus_thread|links)$",
    re.I,
)

_TAG, _AUTHOR, _PERSON = choice("urls.tag"), choice("urls.author"), choice("urls.person")
_TAXONOMY = re.compile(rf"{_TAG}|{_AUTHOR}|{choice('urls.topic')}|tag_.+")
_TAG_URL = re.compile(rf"(?:^|[/?&]){_TAG}(?:/|=|s?\.html#)[^/]|(?:^|/)tag_[^/]+$")
_AUTHOR_URL = re.compile(
    rf"(?:^|/)(?:{_AUTHOR}|{_PERSON})/(?!password|login|register)[^/]|[?&]author=|/author[-_]"
)
# A post may lie deeper under its category.
_TAXONOMY_PAGE = re.compile(
    rf"[/?](?:{_TAG}|{_AUTHOR}|{_PERSON})(?:/[^/]+(?:/[^/]*)?$|_[^/]+$)|[?&](?:{_TAG}|author)="
)
_STANDING = pattern("urls.standing", lowered=True)
_ELSEWHERE = re.compile(f"{choice('urls.forum')}|{choice('urls.elsewhere')}")
_FINAL_DAY = re.compile(r"(?<=/\d{4}/\d\d)/\d\d$")
_POST_NAME = re.compile(r"[^\W\d_][-_][^\W_]+[-_][^\W_]|\d{5}")
_DATE = re.compile(  # only between slashes may a number lack its leading zero
    r"(?<!\d)((?:19|20)\d\d)([/_-]?)([01]\d|(?<=/)\d)\2([0-3]\d|(?<=/)\d(?=/.))(?!\d)"
)
_SEPARATORS = re.compile(r"[/?&=]+")
PAGE_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|cgi)$")
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|pdf|epub|zip|[tg]?gz|xz|bz2|7z|rar|exe|dmg|iso"
    r"|mp[34]|m4[av]|og[gv]|webm|wav|mov|avi|css|js|json|xml|rss2?|atom|rdf|txt|md|rst|docx?|pptx?"
    r"|xlsx?|rtf|csv|ics|opml|asc)(?:$|\?)",
    re.I,
)
_PAGE_NUMBER = re.compile(
    r"(?:/(?:page|pagina|página|seite|strona|sida|side)[/_-]?|/index[_-]?|/(?-i:P)"
    r"|\?page|[?&](?:paged?|pag|pg|pagina|seite|query-\d+-page)=)(\d{1,5})(?:\.\w+)?(?=$|[?&])",
    re.I,
)
_OFFSET = re.compile(r"[?&](?:skip|offset|start|startat|from|before|updated-max|cursor)=", re.I)
_PERIOD = re.compile(
    r"(?:/|[/-](?:date|archives?)-|[?&](?:m|y|year|month|date|archive)=)"
    r"((?:19|20)\d\d)(?:[/_-]?(0[1-9]|1[0-2]))?(?:_\d\d_archive)?(?:\.s?html?|\.php)?$"
)
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-](0[1-9]|1[0-2])(?:[/-](0[1-9]|[12]\d|3[01]))?(?!\d)")

_remembered = lru_cache(maxsize=4096)  # a blog's pages repeat their menus and sidebars


class UrlKind(NamedTuple):
    period: str | None  # of the archive of a year or a month, as the start of an ISO date
    is_taxonomy: bool  # the page of one tag, category or author
    is_archive: bool  # a later page, a period's, a taxonomy's, or one named as an archive
    is_front: bool  # a site's first page, or its blog's
    is_post: bool  # named for a title or by a long number
    is_file: bool


@_remembered
def url_kind(url: str) -> UrlKind:
    key = urls.page_key(url)
    name, span = slug(key), period(_FINAL_DAY.sub("", key))
    is_later_page = is_paged(key) and page_number(key) != 1
    is_taxonomy_page = bool(_TAXONOMY_PAGE.search(key.lower()))
    is_archive = bool(span or is_later_page or is_taxonomy_page or ARCHIVE_NAME.fullmatch(name))
    is_named = any(map(_POST_NAME.search, segments(key.partition("?")[0])[-2:]))
    return UrlKind(
        period=span,
        is_taxonomy=is_taxonomy_page,
        is_archive=is_archive,
        is_front=not name or bool(BLOG_NAME.fullmatch(name)),
        is_post=is_named and not is_archive,
        is_file=is_file(key),
    )


@_remembered
def leads_to_tag(href: str) -> bool:
    """Whether a link, which may be relative, leads to the posts of a tag or a category."""
    return bool(_TAG_URL.search(href.lower()))


def leads_to_author(href: str) -> bool:
    """Whether a link, which may be relative, leads to an author's posts or profile."""
    return bool(_AUTHOR_URL.search(href.lower()))


def date_in_url(url: str) -> str | None:
    """The whole day in a URL such as /2020/03/05/title or /20200305.html."""
    found = _DATE.search(url)
    try:
        return date(int(found[1]), int(found[3]), int(found[4])).isoformat() if found else None
    except ValueError:
        return None


def segments(key: str) -> list[str]:
    """The parts of the path and the query, in lower case."""
    return _SEPARATORS.split(key.lower())[1:]


@_remembered
def slug(key: str) -> str:
    """The last segment, without the extension of a page."""
    return PAGE_EXTENSION.sub("", "".join(segments(key)[-1:]))


def is_under(key: str, parent: str) -> bool:
    return key == parent or key.startswith((f"{parent}/", f"{parent}?"))


@_remembered
def page_number(key: str) -> int | None:
    """Which page of a listing this is, where the URL says."""
    found = _PAGE_NUMBER.search(key)
    return int(found[1]) if found else None


def with_page_number(url: str, number: int) -> str:
    found = _PAGE_NUMBER.search(url.rstrip("/"))
    return f"{url[: found.start(1)]}{number}{url[found.end(1) :]}" if found else url


@_remembered
def is_paged(key: str) -> bool:
    return page_number(key) is not None or bool(_OFFSET.search(key))


@_remembered
def period(key: str) -> str | None:
    """ "2024" or "2024-03" for the archive of that year or month."""
    found = None if is_paged(key) or _has_headline(key) else _PERIOD.search(key)
    if found is None or _DAY.search(key, 0, found.start()):  # a post may be named for a year
        return None
    return "-".join(filter(None, found.groups()))


def day_in(key: str) -> str | None:
    """The day or the month that a permalink holds, as the start of an ISO date."""
    found = _DAY.search(key)
    return "-".join(filter(None, found.groups())) if found else None


@_remembered
def is_taxonomy(key: str) -> bool:
    """Whether it is the page of a tag, a category or an author, or the list of them."""
    return any(_TAXONOMY.fullmatch(PAGE_EXTENSION.sub("", s)) for s in segments(key))


@_remembered
def is_standing(key: str) -> bool:
    """Whether it is named like an About or a contact page."""
    return day_in(key) is None and bool(_STANDING.fullmatch(slug(key)))


def is_api(url: str) -> bool:
    return "/wp/v2/" in url or "%2Fwp%2Fv2%2F" in url


def is_file(key: str) -> bool:
    return bool(_FILE.search(key, key.find("/") + 1 or len(key)))


@_remembered
def is_elsewhere(key: str) -> bool:
    """Whether it is a file, or belongs to a login, a shop or a forum."""
    return is_file(key) or any(map(_ELSEWHERE.fullmatch, segments(key)))


@_remembered
def may_be_post(key: str) -> bool:
    """False for what is named like any other part of a blog."""
    name = slug(key)
    return bool(name) and not (
        is_paged(key)
        or period(key)
        or is_taxonomy(key)
        or is_standing(key)
        or is_elsewhere(key)
        or (_is_list_name(name) and not _has_headline(key))
    )


def _is_list_name(name: str) -> bool:
    return bool(ARCHIVE_NAME.fullmatch(name) or BLOG_NAME.fullmatch(name))


def _has_headline(key: str) -> bool:
    return any(segment.count("-") >= 3 for segment in segments(key))
