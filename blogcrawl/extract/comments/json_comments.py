"""Comments that come as JSON: from a service's API, or in a script of the page."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from html import unescape
from typing import Any, NamedTuple

from w3lib.url import add_or_replace_parameter

from blogcrawl import urls
from blogcrawl.errors import UnreadableError
from blogcrawl.extract.body import render_elements
from blogcrawl.extract.comments.services import GHOST, ISSO, REMARK42
from blogcrawl.extract.fields.declared import described, names_in
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.parsing import fragment
from blogcrawl.extract.reply import CommentPage, Reply
from blogcrawl.extract.values import (
    count,
    dig,
    iso_date,
    items,
    paragraphs,
    plain,
    string,
)
from blogcrawl.model import Comment, Resource


class _Format(NamedTuple):
    """Where a source keeps each field of a comment. A dot leads into an inner object."""

    id: str
    parent: str
    html: str
    author: str
    author_url: str
    published: str


_FORMATS = {
    ISSO: _Format("id", "parent", "text", "author", "website", "created"),
    GHOST: _Format("id", "in_reply_to_id", "html", "member.name", "", "created_at"),
    REMARK42: _Format(
        "comment.id", "comment.pid", "comment.text", "comment.user.name", "", "comment.time"
    ),
}
_LIVEJOURNAL = _Format(
    "dtalkid", "parent", "article", "uname", "commenter_journal_base", "ctime_ts"
)
_LINKED_DATA = _Format("@id", "", "text", "author", "author_url", "dateCreated")
_LIVEJOURNAL_PAGE = re.compile(r"\bSite\.page\s*=\s*(?=\{)")


def read_service(name: str, resource: Resource) -> CommentPage:
    """One response of the API of Isso, Remark42 or Ghost."""
    try:
        data = json.loads(resource.body)
    except (ValueError, RecursionError):
        data = None
    key = "replies" if name == ISSO else "comments"
    if not isinstance(data, dict) or key not in data:
        raise UnreadableError(f"not a list of comments from {name}")
    records = items(data, key)
    # Ghost lists further replies under the id of the comment that they answer.
    answered = re.search(r"/comments/([^/]+)/replies/", resource.url)
    tree = _flattened(records, "replies", answered[1] if answered else None, _FORMATS[name])
    replies = _replies(tree, _FORMATS[name], resource.url)
    return CommentPage(replies, list(_ghost_pages(data, resource.url)) if name == GHOST else [])


def _ghost_pages(data: Any, url: str) -> Iterator[str]:
    if following := string(data, "meta", "pagination", "next"):
        yield add_or_replace_parameter(url, "page", following)
    for record in items(data, "comments") if "/comments/post/" in url else ():
        if (count(string(record, "count", "replies")) or 0) > len(items(record, "replies")):
            api = url.partition("/comments/post/")[0]
            yield f"{api}/comments/{string(record, 'id')}/replies/?limit=100&page=1"


def embedded_comments(document: Document) -> CommentPage:
    """The comments that a page holds as data, for a script to show."""
    for script in document.scripts if b"Site.page" in document.resource.body else ():
        if start := _LIVEJOURNAL_PAGE.search(code := script.text or ""):
            with suppress(ValueError, RecursionError):
                data = json.JSONDecoder().raw_decode(code, start.end())[0]
                return _livejournal(items(data, "comments"), document)
    listed: Any = next(described(document, "comment"), [])
    tree = _flattened(listed if isinstance(listed, list) else [listed], "comment")
    records = ((_normalised(record, document), *keys) for record, *keys in tree)
    return CommentPage(_replies(records, _LINKED_DATA, document.base_url))


def _livejournal(records: list[Any], document: Document) -> CommentPage:
    """A long thread is folded. The page of its first folded comment shows those under it too."""
    folded = {
        string(record, "dtalkid"): record
        for record in records
        if dig(record, "collapsed") and not string(record, "article")
    }
    first = (record for record in folded.values() if string(record, "parent") not in folded)
    threads = (document.absolute(string(record, "thread_url") or None) for record in first)
    replies = _replies(_flattened(records, "", None, _LIVEJOURNAL), _LIVEJOURNAL, document.base_url)
    return CommentPage(replies, list(filter(None, threads)))


def _normalised(record: Any, document: Document) -> dict[str, Any]:
    """JSON-LD has several ways to give each field."""
    text = string(record, "text") or string(record, "description")
    return {
        "@id": string(record, "@id").rpartition("#")[2].removeprefix("comment-"),
        "text": text if "</" in text else paragraphs(unescape(text)),
        "author": next(iter(names_in(document, dig(record, "author"))), None),
        "author_url": string(record, "author", "url"),
        "dateCreated": string(record, "dateCreated") or string(record, "datePublished"),
    }


def _flattened(
    records: list[Any], inner: str, parent: str | None = None, fields: _Format = _LINKED_DATA
) -> Iterator[tuple[Any, str, str | None]]:
    """Each record of a tree, with its key and its parent's."""
    pending = [(record, parent) for record in reversed(records)]
    while pending:
        record, parent = pending.pop()
        key = _value(record, fields.id) or str(id(record))
        yield record, key, _value(record, fields.parent) or parent
        below = dig(record, inner) or []
        pending += [(one, key) for one in reversed(below if isinstance(below, list) else [below])]


def _replies(tree: Iterator[tuple[Any, ...]], fields: _Format, base_url: str) -> list[Reply]:
    """The sources empty the text of a comment that was deleted."""
    replies = []
    for record, key, parent in tree:
        body = render_elements([fragment(_value(record, fields.html))], base_url)
        if body.text and dig(record, "status") in (None, "published"):
            homepage = _value(record, fields.author_url)
            comment = Comment(
                body.text,
                plain(_value(record, fields.author)),
                _moment(dig(record, *fields.published.split("."))),
                id=_value(record, fields.id) or None,
                author_url=urls.absolute(homepage, base_url) if homepage else None,
                html=body.html,
            )
            replies.append(Reply(comment, key, parent))
    return replies


def _value(record: Any, path: str) -> str:
    return string(record, *path.split("."))


def _moment(value: Any) -> str | None:
    """A date in words, or in seconds since 1970."""
    if isinstance(value, str):
        return iso_date(value)
    with suppress(TypeError, ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
    return None
