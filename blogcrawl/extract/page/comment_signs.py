"""How a page mentions comments: in a few words such as "3 comments", or in a link to one."""

from __future__ import annotations

import re
from itertools import islice

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.vocabulary import choice

LONGEST_LABEL = 32
LABEL = re.compile(rf"(?:\b{choice('comments.nouns')}\b|{choice('comments.unspaced_nouns')})", re.I)
COMMENT_ANCHOR = re.compile(r"#(?:[\w-]*comment[\w-]*?(?:\d|[\da-f]{12})|(?:c|cmt)[-_]?\d+$)", re.I)
COMMENT_PAGE = re.compile(r"/comments?/[\da-f]+/?(?:#|$)")  # a comment's URL that names no post

_COUNT = re.compile(r"(?<![\d:./-])\d{1,4}(?![\d:./-])")
_MOST_LINKS = 20


def speaks_of_comments(text: str) -> bool:
    """Whether it is a few words such as "Add a comment", and no sentence."""
    is_short = len(text) < LONGEST_LABEL and not text.endswith((".", "!", "?"))
    return is_short and bool(LABEL.search(text))


def comment_count(text: str) -> int | None:
    counts = _COUNT.findall(text) if len(text) < LONGEST_LABEL else []
    return int(counts[0]) if len(counts) == 1 and speaks_of_comments(text) else None


def comment_link(nodes: list[Element]) -> Element | None:
    """The first link to a comment on its post's page."""
    links = (link for node in nodes for link in islice(node.iter("a"), _MOST_LINKS))
    anchored = (link for link in links if COMMENT_ANCHOR.search(link.get("href", "")))
    return next((link for link in anchored if not COMMENT_PAGE.search(link.get("href", ""))), None)
