"""From the dates of a list of comments to the elements that hold each comment."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile

from blogcrawl.extract.comments.anatomy import Anatomy, Item, dissect
from blogcrawl.extract.comments.anchors import is_label
from blogcrawl.extract.comments.lookalikes import are_teasers
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.text import BLOCKS, length_up_to, words

_MOST_LEVELS = 8  # from a comment's date up to its box
_MOST_SIBLINGS = 60  # in one comment that has no box of its own
_SAMPLE = 3
_LONGEST_NAME_LINE = 60
_DISTINCT_SHARE = 0.8
_TERMS = ("dt", "dd")
_LONGEST_COMMENT = 20_000
_FEWEST_WORDS = 4  # fewer may be a badge or a button beside the author's name


def items_around(dates: list[Element], label: Element | None, document: Document) -> list[Item]:
    """The smallest boxes around the dates that hold whole comments, or else runs of siblings."""
    terse: list[Item] = []
    size = sum(len((date.text or "").strip()) for date in dates[:_SAMPLE] if not len(date))
    levels = list(islice(_levels(dates, label), _MOST_LEVELS))
    for boxes in levels:
        size, before = sum(length_up_to(box, _LONGEST_COMMENT) for box in boxes[:_SAMPLE]), size
        if size <= before or boxes[0].tag in _TERMS:
            continue
        items: list[Item] = [[box] for box in boxes]
        sample = sample_of(items, document)
        if are_teasers(sample, document):
            return []
        if (length := _words_in(sample)) >= _FEWEST_WORDS:
            return items
        terse = terse or (items if length else [])
    if terse:
        return terse
    scored = ((_wholes(sample_of(items, document)), items) for items in _splits(levels[-1]))
    wholes, best = max(scored, key=lambda entry: entry[0])
    return best if wholes else []


def sample_of(items: list[Item], document: Document) -> list[Anatomy]:
    return dissect(items[:_SAMPLE], document, {item[0] for item in items})


def _levels(boxes: list[Element], label: Element | None) -> Iterator[list[Element]]:
    """The elements, then their parents, for as long as those keep the comments apart."""
    above_label = set(label.iterancestors()) if label is not None else set()
    while True:
        yield boxes
        parents = list(dict.fromkeys(next(box.iterancestors(), box) for box in boxes))
        if boxes[0].tag in _TERMS or parents[0] in above_label or parents[0].tag == "body":
            return
        # Dates on one line, such as a day and a time, belong together. Boxes do not.
        are_boxes = boxes[0].tag in BLOCKS or parents[0].find("hr") is not None
        if are_boxes and len(parents) < _DISTINCT_SHARE * len(boxes):
            return
        boxes = parents


def _wholes(sample: list[Anatomy]) -> int:
    return sum(bool(found.names and found.stamp and found.text_lines) for found in sample)


def _words_in(sample: list[Anatomy]) -> int:
    """The length of the longest text, where most of the sample are whole comments."""
    if 2 * _wholes(sample) <= len(sample):
        return 0
    return max(len(words(found.comment.text[:200])) for found in sample)


def _splits(boxes: list[Element]) -> Iterator[list[Item]]:
    """The ways to deal out siblings: the date's box opens a comment, is second, or closes it."""
    if boxes[0].tag in _TERMS:
        terms = [
            b if b.tag == "dt" else next(b.itersiblings("dt", preceding=True), b) for b in boxes
        ]
        yield _runs(terms)
        return
    yield _runs(boxes)
    names = [next(box.itersiblings(preceding=True), box) for box in boxes]
    if length_up_to(names[0], _LONGEST_NAME_LINE) <= _LONGEST_NAME_LINE:
        yield _runs(names)
    if len(boxes) > 1:  # one byline under some paragraphs is the post's own
        stops = set(boxes)
        yield [_run(box, stops, preceding=True)[::-1] for box in boxes]


def _runs(starts: list[Element]) -> list[Item]:
    stops = set(starts)
    return [_run(start, stops) for start in starts]


def _run(start: Element, stops: set[Element], preceding: bool = False) -> list[Element]:
    def belongs(sibling: Element) -> bool:
        has_form = next(sibling.iter("form"), None) is not None
        return sibling not in stops and not has_form and not is_label(sibling)

    siblings = islice(start.itersiblings(preceding=preceding), _MOST_SIBLINGS)
    return [start, *takewhile(belongs, siblings)]
