"""Comments that know each other by their source's ids, until they are put into one list."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import BLOCKS, squash
from blogcrawl.model import Comment

# A pingback quotes the words around a link, between two marks of omission.
_PINGBACK = re.compile(r"\[(?:…|\.\.\.)\].*\[(?:…|\.\.\.)\]|(?:Pingback|Trackback)\s?:.*", re.S)
_LINE, _PARAGRAPH = "\0", "\1"  # stand-ins that no parsed text holds


@dataclass(frozen=True, slots=True)
class Reply:
    comment: Comment
    key: str | None = None
    parent_key: str | None = None


def threaded(replies: Iterable[Reply]) -> list[Comment]:
    """The comments in the order given, each with its parent's index. A parent comes first."""
    comments: list[Comment] = []
    indexes: dict[str | None, int] = {}
    for reply in replies:
        comments.append(replace(reply.comment, parent=indexes.get(reply.parent_key)))
        if reply.key is not None:
            indexes.setdefault(reply.key, len(comments) - 1)
    return comments


def oldest_first(replies: list[Reply]) -> list[Reply]:
    """Feeds and APIs mostly start with the newest; a conversation starts with the oldest."""
    if not all(reply.comment.published for reply in replies):
        return replies
    return sorted(reversed(replies), key=lambda reply: reply.comment.published or "")


def is_pingback(text: str) -> bool:
    return bool(_PINGBACK.fullmatch(text))


def comment_text(elements: Iterable[Element], skipped: Container[Element] = ()) -> str:
    """The text in `elements` but not in `skipped`, with its paragraphs and line breaks."""
    pieces = []
    for element in elements:
        walk = etree.iterwalk(element, events=("start", "end"))
        for event, node in walk:
            if node.tag in BLOCKS:
                pieces.append(_PARAGRAPH)
            if event == "end":
                pieces.append((node is not element and node.tail) or "")
            elif node in skipped:
                walk.skip_subtree()
            elif node.tag == "pre":
                pieces.append((node.text or "").replace("\n", _LINE))
            else:
                pieces.append(_LINE if node.tag == "br" else node.text or "")
    blocks = (block.split(_LINE) for block in "".join(pieces).split(_PARAGRAPH))
    texts = ("\n".join(map(squash, lines)).strip() for lines in blocks)
    return "\n\n".join(filter(None, texts))
