"""Whether boxes that each have a name, a date and a text are comments, and not a post or quotes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.anatomy import Anatomy, Item
from blogcrawl.extract.comments.labels import counters_on, is_posts_title
from blogcrawl.extract.comments.lookalikes import (
    are_of_other_posts,
    are_teasers,
    comment_link,
    links_over,
)
from blogcrawl.extract.comments.paging import post_at, post_key
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import HEADINGS, length_up_to, text_of

_SHORT_LINE = 32
_LONGEST_PREAMBLE = 400  # between the label and the first comment
_SHORTEST_POST = 200
_MOST_STEPS = 400
_NEAR = 8  # runs of text
_MOST_NAME_DIGITS = 4
_SENTENCE = re.compile(r"\w[.!?。！？)]")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$")


def are_comments(
    sample: list[Anatomy],
    items: list[Item],
    label: Element | None,
    document: Document,
    areas: list[Element],
) -> bool:
    """`sample` is the first of `items` taken apart; `label` is the last one above them."""
    headings = (heading for part in items[0] for heading in part.iter(*HEADINGS[:3]))
    if any(heading.tag == "h1" or is_posts_title(heading, document) for heading in headings):
        return False
    if are_of_other_posts(items, document) or are_teasers(sample, document):
        return False
    before = list(islice(_texts_before(items[0][0]), _MOST_STEPS))
    heading = next((text for text, owner in before if owner.tag in HEADINGS), "")
    if signs.PINGBACK.match(heading.lstrip("0123456789 ")):
        return False
    in_area = not set(areas).isdisjoint(items[0][0].iterancestors())
    if in_area or any(_speaks_as_comment(found, document) for found in sample):
        return True
    if label in (counters := document.once(counters_on)):
        if counters[label] == len(items) and _closes_a_text(before, label):
            return True
        label = None
    prose = sum(len(text) for text, owner in before if owner.tag != "a" and len(text) > _SHORT_LINE)
    if not _is_labelled(before, label):
        is_talk = prose >= _SHORTEST_POST and _is_conversation(sample) and _are_adjacent(items)
        return is_talk and (label is not None or all(map(_is_unlinked, sample)))
    if len(items) > 1 or _is_timed(sample[0]):
        return bool(prose) or (label is not None and label.tag in HEADINGS)
    return bool(prose) and _is_plain(sample[0]) and not _may_be_posts_footer(sample[0])


def _is_conversation(sample: list[Anatomy]) -> bool:
    authors = {found.comment.author for found in sample}
    return len(authors) > 1 and all(found.stamp and _is_plain(found) for found in sample)


def _is_timed(found: Anatomy) -> bool:
    return any(signs.CLOCK.search(line.text) for line in found.byline)


def _may_be_posts_footer(found: Anatomy) -> bool:
    """One byline under some paragraphs that have no box is likelier the post's own."""
    return len(found.item) > 1 and found.lines[0] in found.text_lines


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


def _closes_a_text(before: list[tuple[str, Element]], counter: Element) -> bool:
    """Whether the counter stands just above, under the post's text rather than under its title."""
    near = takewhile(lambda entry: len(entry[0]) <= _SHORT_LINE, before[:_NEAR])
    if all(owner is not counter for _, owner in near):
        return False
    above = takewhile(lambda entry: entry[1].tag not in HEADINGS, before[: 2 * _NEAR])
    return any(len(text) > 2 * _SHORT_LINE for text, _ in above)


def _speaks_as_comment(found: Anatomy, document: Document) -> bool:
    """Whether it has an address of its own on this page."""
    link = comment_link(found.item)
    return link is not None and post_at(link.get("href"), document) == post_key(document.url)


def _is_plain(found: Anatomy) -> bool:
    """Whether it has a name and a whole text."""
    comment = found.comment
    if not comment.author or comment.author.count(" ") > 2 or _CUT_OFF.search(comment.text[-9:]):
        return False
    if sum(map(str.isdigit, comment.author)) > _MOST_NAME_DIGITS:
        return False
    # A table or a list of changes has names and dates too, though seldom the time of day.
    is_a_row = (found.item[0].tag in ("tr", "td") or found.is_one_line) and not _is_timed(found)
    is_quoted = found.item[0].tag in ("blockquote", "figure")
    return not (is_a_row or is_quoted) and bool(_SENTENCE.search(comment.text))


def _is_unlinked(found: Anatomy) -> bool:
    """Whether its byline links to nothing but the author and the comment's own buttons."""
    return all(
        signs.CONTROL_ADDRESS.search(link.get("href", ""))
        or signs.CONTROL.fullmatch(text_of(link)[:_SHORT_LINE])
        or "comment" in link.get("href", "")
        or (text_of(link) == found.comment.author and not _is_heading(link))
        for line in found.byline
        for piece in line.pieces
        for link in links_over(piece.owner)
    )


def _is_heading(link: Element) -> bool:
    return any(holder.tag in HEADINGS[:3] for holder in islice(link.iterancestors(), 2))


def _are_adjacent(items: list[Item]) -> bool:
    """Dated quotations in a post have its prose between them."""
    following = items[0][-1].getnext()
    if following is None or items[1][0] in following.iter():
        return True
    return length_up_to(following, _SHORT_LINE) <= _SHORT_LINE
