"""Comments that know each other by their source's ids, until they are put into one list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blogcrawl.model import Comment

# A pingback quotes the words around a link, between two marks of omission.
_PINGBACK = re.compile(r"\[(?:…|\.\.\.)\].*\[(?:…|\.\.\.)\]|(?:Pingback|Trackback)\s?:.*", re.S)


class Reply(NamedTuple):
    comment: Comment
    key: str | None = None
    parent_key: str | None = None


@dataclass
class CommentPage:
    """The comments in one response, and the URLs of further ones."""

    replies: list[Reply] = field(default_factory=list)
    more_pages: list[str] = field(default_factory=list)


def merged(pages: Sequence[CommentPage]) -> list[Comment]:
    """Each comment once: in the order of the page, or oldest first where there are several."""
    firsts: dict[tuple[str | None, ...], Reply] = {}
    keys: dict[str | None, str | None] = {}  # a copy's replies go to the comment that is kept
    for reply in (reply for page in pages for reply in page.replies):
        comment = reply.comment
        same = (comment.id, comment.author, comment.id or comment.published, comment.text)
        keys[reply.key] = firsts.setdefault(same, reply).key
    replies = [
        Reply(r.comment, r.key, r.parent_key and keys.get(r.parent_key)) for r in firsts.values()
    ]
    return threaded(oldest_first(replies) if len(pages) > 1 else replies)


def threaded(replies: list[Reply]) -> list[Comment]:
    """The comments in the order given, each with the index of the earlier one that it answers."""
    comments: list[Comment] = []
    indexes: dict[str | None, int] = {}
    for reply in replies:
        comments.append(replace(reply.comment, parent=indexes.get(reply.parent_key)))
        if reply.key is not None:
            indexes.setdefault(reply.key, len(comments) - 1)
    return comments


def oldest_first(replies: list[Reply]) -> list[Reply]:
    """In the order of their dates, where all have one, and never ahead of their parents."""
    if all(reply.comment.published for reply in replies):
        replies = sorted(replies, key=lambda reply: reply.comment.published or "")
    unplaced = {reply.key or number: reply for number, reply in enumerate(replies)}
    ordered: list[Reply] = []
    for key in list(unplaced):
        ancestry = []
        while reply := unplaced.pop(key, None):
            ancestry.append(reply)
            key = reply.parent_key or ""
        ordered += reversed(ancestry)
    return ordered


def is_pingback(text: str) -> bool:
    return bool(_PINGBACK.fullmatch(text))
