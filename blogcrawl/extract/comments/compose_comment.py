"""From the parsed comments of a page to those that users get, with their ids, HTML and parents."""

from __future__ import annotations

import re
from copy import deepcopy
from itertools import chain, islice, takewhile

from lxml import etree

from blogcrawl.extract.body import Body, render_elements
from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.parse_comment import ParsedComment
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import order_of
from blogcrawl.extract.page.text import common_ancestor, lineage
from blogcrawl.extract.reply import Reply
from blogcrawl.model import Comment

_DEPTH = re.compile(r"(?:(?:depth|level)[-_]?|(?:margin|padding)-left\s*:\s*)(\d{1,4})")
_OUTLINE_NUMBER = re.compile(r"#\d+((?:\.\d+)+)")
_SHORT_ID = re.compile(r"c(?:id)?[-_]?(?P<id>\d+)")
_CONTAINERS = ("div", "dd", "td", "section")
_WRAPPERS = 3
_MOST_ELEMENTS = 40  # that are searched for an id


def composed(found: list[ParsedComment], document: Document) -> list[Reply]:
    """Each comment answers the nearest earlier one that is set in less."""
    replies: list[Reply] = []
    open_threads: list[tuple[int, str]] = []
    for number, parsed in enumerate(found):
        level, key, comment = _level(parsed), f"{document.url} {number}", _comment(parsed, document)
        while open_threads and open_threads[-1][0] >= level:
            open_threads.pop()
        if replies and _shows_only_a_time(parsed):  # the day is not repeated
            comment.published = (replies[-1].comment.published or "")[:10] or None
        replies.append(Reply(comment, key, open_threads[-1][1] if open_threads else None))
        open_threads.append((level, key))
    return replies


def _comment(parsed: ParsedComment, document: Document) -> Comment:
    body = _rendered(parsed, document)
    published = parsed.date.iso if parsed.date else None
    comment = Comment(body.text, parsed.name or None, published, id=_id_of(parsed), html=body.html)
    comment.author_url = document.absolute(parsed.author_href)
    return comment


def _rendered(parsed: ParsedComment, document: Document) -> Body:
    """The elements around the text or, where they hold more, a copy of them without that."""
    index, left_out = document.index, parsed.parts.left_out
    first, last = parsed.text[0].runs[0], parsed.text[-1].runs[-1]
    holder = common_ancestor([first.owner, last.owner])
    others = [run for line in parsed.byline for run in line.runs]
    (start, end), places = index.span(parsed.nodes), [index.position[run.owner] for run in others]

    def holds_only_text(element: Element) -> bool:
        own = range(index.position[element], index.end(element))
        return start <= own.start < end and not any(map(own.__contains__, places))

    whole = list(takewhile(holds_only_text, chain([holder], holder.iterancestors())))
    if whole:  # a lone paragraph or link keeps its tag
        container = next((e for e in whole if e.tag in _CONTAINERS), whole[-1])
        return render_elements([container], document.base_url, left_out)
    copy = etree.Element("div")
    (after, _), (before, _) = order_of(first, index), order_of(last, index)
    children = [
        child
        for child in (parsed.nodes if holder is parsed.nodes[0].getparent() else holder)
        if index.holds(child, first.owner) or after <= index.position[child] < before
    ]
    copy.extend(map(deepcopy, children))
    copies = dict(zip((e for c in children for e in c.iter()), copy.iterdescendants(), strict=True))
    if children and not (last.owner is holder and last.after is children[-1]):
        copy[-1].tail = None
    for run in (*(run._replace(text="") for run in others), last, first):
        if run.after in copies:
            copies[run.after].tail = run.text
        elif run.after is None and run.owner in copies:
            copies[run.owner].text = run.text
    copy.text = first.text if first.owner is holder else None
    return render_elements([copy], document.base_url, {copies[e] for e in left_out if e in copies})


def _id_of(parsed: ParsedComment) -> str | None:
    """The number in an anchor such as "comment-12": on its elements, or in a link to itself."""
    # Its replies, which have anchors too, come after its own.
    inner = (e for node in parsed.nodes for e in islice(node.iter(), _MOST_ELEMENTS))
    own = takewhile(lambda e: e.tag == "a" or e not in parsed.parts.left_out, inner)
    anchors = (e.get("id") or e.get("name") for e in own)
    links = (run.owner.get("href", "") for line in parsed.byline for run in line.runs)
    for anchor in filter(None, chain(anchors, (href.partition("#")[2] for href in links))):
        if found := patterns.ITEM_ID.fullmatch(anchor[:80]) or _SHORT_ID.fullmatch(anchor):
            return found["id"]
    return parsed.nodes[0].get("data-comment-id") or parsed.nodes[0].get("data-id")


def _shows_only_a_time(parsed: ParsedComment) -> bool:
    if parsed.date is None or parsed.date.iso:
        return False
    return not any(map(str.isdigit, patterns.CLOCK.sub("", parsed.date.line.text)))


def _level(parsed: ParsedComment) -> int:
    """Themes nest comments, indent them, or number them 1.2.1. Each only grows with depth."""
    holders = lineage(parsed.nodes[0])
    marks = " ".join(f"{e.get('class')} {e.get('style')}" for e in holders[: _WRAPPERS + 1])
    depth = _DEPTH.search(marks)
    number = _OUTLINE_NUMBER.search(" ".join(line.text for line in parsed.byline))
    return len(holders) + (int(depth[1]) if depth else 0) + (number[1].count(".") if number else 0)
