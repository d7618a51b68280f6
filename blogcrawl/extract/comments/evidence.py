"""Tells comments from what else has a name, a date and a text: posts, teasers, quoted tweets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.anatomy import Anatomy, Item
from blogcrawl.extract.comments.paging import post_key
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.declared import window_title
from blogcrawl.extract.text import HEADINGS, length_up_to, text_of
from blogcrawl.urls import host_of

_SHORT_LINE = 32
_LONGEST_PREAMBLE = 400  # between the label and the first comment
_SHORTEST_POST = 200
_MOST_STEPS = 400
_MOST_LINKS = 20
_MOST_NAME_DIGITS = 4
_LINKED_SAMPLE = 12
_SENTENCE = re.compile(r"\w[.!?。！？)]")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$")


def are_comments(
    sample: list[Anatomy],
    items: list[Item],
    label: Element | None,
    document: Document,
    in_area: bool,
) -> bool:
    """`sample` is the first of `items` taken apart; `label` is the last one above them."""
    if any(next(part.iter("h1"), None) is not None for found in sample for part in found.item):
        return False
    if are_of_other_posts(items, document) or are_teasers(sample, document):
        return False
    before = list(islice(_texts_before(items[0][0]), _MOST_STEPS))
    heading = next((text for text, owner in before if owner.tag in HEADINGS), "")
    if signs.PINGBACK.match(heading.lstrip("0123456789 ")):
        return False
    prose = sum(len(text) for text, owner in before if owner.tag != "a" and len(text) > _SHORT_LINE)
    if in_area or any(_speaks_as_comment(found, document) for found in sample):
        return True
    if _is_labelled(before, label):
        is_heading = label is not None and label.tag in HEADINGS
        is_timed = any(signs.CLOCK.search(line.text) for line in sample[0].byline)
        return is_heading or (bool(prose) and (len(items) > 1 or is_timed))
    return (
        prose >= _SHORTEST_POST
        and len({found.comment.author for found in sample}) > 1
        and all(_is_plain(found) and (label is not None or _is_unlinked(found)) for found in sample)
        and _are_adjacent(items)
    )


def are_of_other_posts(items: list[Item], document: Document) -> bool:
    """Whether they are a box of recent comments, each with a link to its own post."""
    posts, titles = set(), set()
    for item in items[:_LINKED_SAMPLE]:
        links = (link for part in item for link in islice(part.iter("a"), _MOST_LINKS))
        link = next((a for a in links if signs.COMMENT_ANCHOR.search(a.get("href", ""))), None)
        if link is None:
            return False
        posts.add(_post_at(link.get("href"), document))
        label = text_of(link)
        titles.add("" if _is_date_or_control(label) else label)
    if len(posts) > 1 or "" in titles:
        # Comments whose addresses all name one other page are those of a post that has moved.
        return len(posts - {post_key(document.url)}) > ("" in titles)
    return posts != {post_key(document.url)} or all(t in window_title(document) for t in titles)


def _is_date_or_control(label: str) -> bool:
    return bool(signs.DATE_HINT.search(label) or signs.CONTROL.fullmatch(label[:_SHORT_LINE]))


def _post_at(href: str | None, document: Document) -> str:
    is_here = not href or href.startswith("#")
    return post_key((not is_here and document.absolute(href)) or document.url)


def are_teasers(sample: list[Anatomy], document: Document) -> bool:
    return 2 * sum(_is_teaser(found, document) for found in sample) > len(sample)


def _is_teaser(found: Anatomy, document: Document) -> bool:
    """Whether its text is a link, or a headline in its byline leads to another post."""
    pieces = (piece for line in found.text_lines[:1] for piece in line.pieces)
    if found.text_lines and all(_links_over(piece.owner) for piece in pieces):
        return not found.text_lines[0].text.startswith(("http", "www.", "@"))
    lines = (*found.byline, *found.text_lines[:1])
    for link in (a for line in lines for a in _links_over(line.pieces[0].owner)):
        label, post = text_of(link), _post_at(link.get("href"), document)
        is_headline = len(label.split()) > 3 and not _is_date_or_control(label)
        if (
            is_headline
            and post != post_key(document.url)
            and post.startswith(host_of(document.url))
        ):
            return True
    return False


def _links_over(element: Element) -> list[Element]:
    return [element] if element.tag == "a" else list(element.iterancestors("a"))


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
        if len(text) < _SHORT_LINE and signs.LABEL.search(text) and owner.tag != "a":
            return not signs.NOT_THIS_POST.search(text) and length < _LONGEST_PREAMBLE / 4
        length += len(text)
        if length > _LONGEST_PREAMBLE or owner.tag in HEADINGS:
            break
    return False


def _speaks_as_comment(found: Anatomy, document: Document) -> bool:
    """Whether it has a comment's own address, or a link to answer it."""
    for link in (link for part in found.item for link in islice(part.iter("a"), _MOST_LINKS)):
        href = link.get("href", "")
        if signs.COMMENT_ANCHOR.search(href) or "replytocom=" in href:
            return _post_at(href, document) == post_key(document.url)
    return False


def _is_plain(found: Anatomy) -> bool:
    """Whether it has a name and a whole text."""
    comment = found.comment
    if not comment.author or comment.author.count(" ") > 2 or _CUT_OFF.search(comment.text[-9:]):
        return False
    if sum(map(str.isdigit, comment.author)) > _MOST_NAME_DIGITS:
        return False
    is_quoted = found.item[0].tag in ("tr", "td", "blockquote", "figure")
    return not is_quoted and bool(_SENTENCE.search(comment.text))


def _is_unlinked(found: Anatomy) -> bool:
    """Whether its byline links to nothing but the author and the comment's own buttons."""
    return all(
        signs.CONTROL_ADDRESS.search(link.get("href", ""))
        or signs.CONTROL.fullmatch(text_of(link)[:_SHORT_LINE])
        or "comment" in link.get("href", "")
        or (text_of(link) == found.comment.author and not _is_heading(link))
        for line in found.byline
        for piece in line.pieces
        for link in _links_over(piece.owner)
    )


def _is_heading(link: Element) -> bool:
    return any(holder.tag in HEADINGS[:3] for holder in islice(link.iterancestors(), 2))


def _are_adjacent(items: list[Item]) -> bool:
    """Dated quotations in a post have its prose between them."""
    following = items[0][-1].getnext()
    if following is None or items[1][0] in following.iter():
        return True
    return length_up_to(following, _SHORT_LINE) <= _SHORT_LINE
