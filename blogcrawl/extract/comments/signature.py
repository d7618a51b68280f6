"""Finds comments that no markup names: like-built boxes, each with an author, a date and a text."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.anatomy import Anatomy, Item, dissect
from blogcrawl.extract.comments.anchors import find_anchors, is_label, labels_on
from blogcrawl.extract.comments.evidence import are_comments, are_teasers
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.generator.selectors import PageNames
from blogcrawl.extract.text import BLOCKS, length_up_to, words

_MOST_LEVELS = 8  # from a comment's date up to its box
_MOST_SERIES = 8
_MOST_SIBLINGS = 60  # in one comment that has no box of its own
_MOST_BYLINE_LINKS = 6
_SAMPLE = 3
_DISTINCT_SHARE = 0.8
_TERMS = ("dt", "dd")
_LONGEST_COMMENT = 20_000
_FEWEST_WORDS = 4  # fewer may be a badge or a button beside the author's name


def signed_comments(
    document: Document, areas: list[Element], body: Sequence[Element]
) -> list[Anatomy]:
    dates = find_anchors(document, areas, body)
    if not dates:
        return []
    order = {element: number for number, element in enumerate(document.once(PageNames).elements)}
    labels = document.once(labels_on)
    starts = [order[label] for label in labels]
    in_body = {element for part in body for element in part.iter()}
    body_start = order[body[0]] if body else 0
    series = defaultdict(list)
    for date in sorted(dates, key=order.__getitem__):
        label = bisect_right(starts, order[date])
        is_under_label = label and starts[label - 1] > body_start
        if order[date] > body_start and (date not in in_body or is_under_label):
            series[_has_own_address(date), label, _build(date)].append(date)
    ranked = sorted(series, key=lambda key: (not key[0], not key[1], -len(series[key])))
    for key in ranked[:_MOST_SERIES]:
        has_address, label, anchors = *key[:2], series[key]
        heading = labels[label - 1] if label else None
        if len(anchors) == 1 and not (label or areas or has_address):
            continue
        items = _items(anchors, heading, document)
        in_area = bool(items) and not set(areas).isdisjoint(items[0][0].iterancestors())
        if items and are_comments(_sample(items, document), items, heading, document, in_area):
            found = dissect(items, document, {item[0] for item in items})
            return [anatomy for anatomy in found if anatomy.stamp]
    return []


def _has_own_address(date: Element) -> bool:
    line = date if date.tag in BLOCKS else next(date.iterancestors(*BLOCKS), date)
    links = islice(line.iter("a"), _MOST_BYLINE_LINKS)
    return any(signs.COMMENT_ANCHOR.search(link.get("href", "")) for link in links)


def _build(date: Element) -> tuple[object, ...]:
    """What the dates of one list share. Classes further up change from comment to comment."""
    if date.tag in BLOCKS:
        return date.tag, None if date.tag == "li" else _first_class(date)
    parent = next(date.iterancestors(), date)
    is_vague = not date.get("class") and parent.tag not in ("li", "dt")
    return date.tag, _first_class(parent if is_vague else date), parent.tag


def _first_class(element: Element) -> str:
    return element.get("class", "").partition(" ")[0]


def _items(anchors: list[Element], heading: Element | None, document: Document) -> list[Item]:
    """The smallest boxes around the dates that hold whole comments, or else runs of siblings."""
    above_heading = set(heading.iterancestors()) if heading is not None else set()
    boxes = anchors
    size = sum(length_up_to(box, _LONGEST_COMMENT) for box in boxes[:_SAMPLE] if not len(box))
    terse: list[Item] = []
    for _ in range(_MOST_LEVELS):
        if boxes[0].tag in _TERMS:
            break
        items: list[Item] = [[box] for box in boxes]
        # A box with no more text than the one inside it has nothing new to tell.
        size, before = sum(length_up_to(box, _LONGEST_COMMENT) for box in boxes[:_SAMPLE]), size
        sample = _sample(items, document) if size > before else []
        if are_teasers(sample, document):
            return []
        length = _words_in(sample)
        if length >= _FEWEST_WORDS:
            return items
        if length and not terse:
            terse = items
        parents = list(dict.fromkeys(next(box.iterancestors(), box) for box in boxes))
        if parents[0] in above_heading or parents[0].tag == "body":
            break
        # Dates on one line, such as a day and a time, belong together. Boxes do not.
        if boxes[0].tag in BLOCKS and len(parents) < _DISTINCT_SHARE * len(boxes):
            break
        boxes = parents
    splits = list(_splits(boxes))
    best = max(splits, key=lambda items: _wholes(_sample(items, document)))
    return terse or (best if _wholes(_sample(best, document)) else [])


def _sample(items: list[Item], document: Document) -> list[Anatomy]:
    return dissect(items[:_SAMPLE], document, {item[0] for item in items})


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
    yield _runs([next(box.itersiblings(preceding=True), box) for box in boxes])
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
