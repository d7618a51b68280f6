"""Which entries of a listing show only a part of their post, and how many comments they count."""

from __future__ import annotations

import re
from collections.abc import Sequence

from blogcrawl import urls
from blogcrawl.extract.body.excerpts import is_cut, is_read_more
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.permalink import anchors_in
from blogcrawl.extract.page.comment_signs import comment_count
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.text import length_up_to, raw_text, text_of
from blogcrawl.extract.page.url_kind import url_kind

WHOLE_POST = 1500  # characters; few summaries are as long

_LATER_PAGE = re.compile(r"(?:/|[?&]page=)\d+")


def mark_excerpts(entries: list[Draft]) -> None:
    """A summary may bear no mark, but it is short, and stands among other short or cut texts."""
    short = [entry for entry in entries if body_length(entry.body) < WHOLE_POST]
    single = [e for e in entries if len(e.body) == 1 and e.body[0].tag == "p"]
    are_cut = len(short) == len(entries) or any(entry.truncated for entry in entries)
    for entry in short if are_cut or len(single) > 0.8 * len(entries) else ():
        # An anchor in a month's page leads to no more than this.
        entry.truncated |= entry.url is not None and not url_kind(entry.url).period


def body_length(parts: Sequence[Element]) -> int:
    return sum(length_up_to(part, WHOLE_POST) + len((part.tail or "").strip()) for part in parts)


def read_links(entry: Draft, nodes: Sequence[Element], document: Document) -> None:
    """Takes what an entry's links to its post say: that its text goes on, and has comments."""
    if entry.url is None:
        return
    own, title = urls.page_key(entry.url), entry.sources.get("title")
    for link in anchors_in(nodes):
        href, label = link.get("href", ""), text_of(link)
        is_invitation = is_read_more(label, href) and link is not title
        count = int(label) if label.isdecimal() and "#comment" in href else comment_count(label)
        if is_invitation or count is not None or label[-1:].isdecimal():
            key = urls.page_key(document.absolute(href) or "")
            if key == own and is_invitation:
                entry.exclude([link], "a link to the rest")
                entry.truncated = True
            elif key.startswith(own) and _LATER_PAGE.fullmatch(key, len(own)):
                entry.truncated = True
            elif (
                count is not None
                and link is not title
                and (key.startswith(own) or "comment" in href)
            ):
                entry.comment_count = count
    entry.truncated |= not entry.body or is_cut(raw_text(entry.body[-1]).rstrip())
