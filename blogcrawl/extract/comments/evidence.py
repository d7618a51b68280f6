"""Tells comments from what else has a name, a date and a text: posts, teasers, quoted tweets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.anatomy import Anatomy, Item
from blogcrawl.extract.comments.paging import post_key
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import HEADINGS, length_up_to, raw_text, text_of

_LONGEST_LABEL = 160  # it may quote the post's title
_LABEL_OPENING = 32
_MOST_LABEL_WORDS = 5
_LONGEST_PREAMBLE = 400  # between the label and the first comment
_SHORTEST_POST = 200
_MOST_STEPS = 400
_COUNTED = re.compile(r"\d|[“«„\"「]")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$")


def labels_on(document: Document) -> list[Element]:
    """The headings such as "3 comments". Call it through `document.once`."""
    return [heading for heading in document.root.iter(*HEADINGS[1:]) if is_label(heading)]


def is_label(element: Element) -> bool:
    if element.tag not in HEADINGS or len(text := raw_text(element).strip()) > _LONGEST_LABEL:
        return False
    if not signs.LABEL.search(text, 0, _LABEL_OPENING) or signs.NOT_THIS_POST.search(text[:20]):
        return False
    return len(text.split()) <= _MOST_LABEL_WORDS or bool(_COUNTED.search(text))


def are_comments(
    sample: list[Anatomy], items: list[Item], label: Element | None, document: Document
) -> bool:
    """`sample` is the first of `items` taken apart; `label` is the last one above them."""
    if any(next(part.iter("h1"), None) is not None for found in sample for part in found.item):
        return False
    if are_of_other_posts(sample, document):
        return False
    before = list(islice(_texts_before(items[0][0]), _MOST_STEPS))
    if not any(owner.tag == "h1" or len(text) > _SHORTEST_POST / 4 for text, owner in before):
        return False  # the first dated text on a page is the post
    if _is_labelled(before, label) or any(_speaks_as_comment(found, document) for found in sample):
        return True
    return (
        len(items) > 1
        and sum(len(text) for text, owner in before if owner.tag != "a") >= _SHORTEST_POST
        and all(_is_plain(found) for found in sample)
        and len({found.comment.author for found in sample}) > 1
        and _are_adjacent(items)
    )


def are_of_other_posts(sample: list[Anatomy], document: Document) -> bool:
    """Whether their bylines lead to other posts, as those of teasers and recent comments do."""
    own, host = post_key(document.url), urls.host_of(document.url)
    elsewhere = set()
    for found in sample:
        for link in _byline_links(found):
            href = link.get("href", "")
            url = document.absolute(href) or document.url
            if urls.host_of(url) == host and post_key(url) != own:
                is_title = len(text_of(link).split()) > 3 and not signs.CLOCK.search(text_of(link))
                if signs.COMMENT_ANCHOR.search(href) or is_title:
                    elsewhere.add((post_key(url), is_title))
    return len(elsewhere) > 1 or (len(sample) == 1 and any(title for _, title in elsewhere))


def _byline_links(found: Anatomy) -> Iterator[Element]:
    for line in found.byline:
        for piece in line.pieces:
            holders = (piece.owner, *islice(piece.owner.iterancestors(), 2))
            yield from (holder for holder in holders if holder.tag == "a")


def _texts_before(element: Element) -> Iterator[tuple[str, Element]]:
    """The texts above the element, each with the element that it is in, nearest block first."""
    for holder in (element, *element.iterancestors()):
        for sibling in holder.itersiblings(preceding=True):
            for inner in reversed(list(islice(sibling.iter(), _MOST_STEPS))):
                for text in (inner.tail, inner.text):
                    if text and (text := text.strip()):
                        yield text, inner


def _is_labelled(before: list[tuple[str, Element]], label: Element | None) -> bool:
    """Whether a label stands just above, in a heading or as a line of its own."""
    inside = set(label.iter()) if label is not None else set()
    length = 0
    for text, owner in before:
        if owner in inside:
            return True
        if len(text) < _LABEL_OPENING and signs.LABEL.search(text) and owner.tag != "a":
            return not signs.NOT_THIS_POST.search(text) and length < _LONGEST_PREAMBLE / 4
        length += len(text)
        if length > _LONGEST_PREAMBLE or owner.tag in HEADINGS:
            break
    return False


def _speaks_as_comment(found: Anatomy, document: Document) -> bool:
    """Whether it has a comment's own address, or a link to answer it."""
    for link in (link for part in found.item for link in islice(part.iter("a"), 20)):
        href = link.get("href", "")
        if signs.COMMENT_ANCHOR.search(href) or "replytocom=" in href:
            return post_key(document.absolute(href) or "") == post_key(document.url)
    return False


def _is_plain(found: Anatomy) -> bool:
    """Whether it has a name and a whole text, and no link but the name's."""
    comment = found.comment
    if not comment.author or comment.author.count(" ") > 2 or _CUT_OFF.search(comment.text[-9:]):
        return False
    if len(found.byline) > 4 or found.item[0].tag in ("tr", "td", "blockquote", "figure"):
        return False
    return all(
        signs.CONTROL_ADDRESS.search(href := link.get("href", ""))
        or (text_of(link) == comment.author and "//" in href and not _is_heading(link))
        for link in _byline_links(found)
    )


def _is_heading(link: Element) -> bool:
    return any(holder.tag in HEADINGS[:3] for holder in islice(link.iterancestors(), 2))


def _are_adjacent(items: list[Item]) -> bool:
    """Dated quotations in a post have its prose between them."""
    following = items[0][-1].getnext()
    if following is None or items[1][0] in following.iter():
        return True
    return length_up_to(following, _LABEL_OPENING) <= _LABEL_OPENING
