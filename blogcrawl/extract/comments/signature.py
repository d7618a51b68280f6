"""Finds comments that no markup names: like-built boxes, each with an author, a date and a text."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.anatomy import Anatomy, dissect
from blogcrawl.extract.comments.anchors import find_anchors, labels_on
from blogcrawl.extract.comments.boxes import items_around, sample_of
from blogcrawl.extract.comments.evidence import are_comments
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.generator.selectors import PageNames
from blogcrawl.extract.text import BLOCKS

_MOST_SERIES = 8
_MOST_BYLINE_LINKS = 6


class _Series(NamedTuple):
    """What the dates of one list have in common."""

    has_address: bool  # their lines link to a comment
    label: Element | None  # the last one above them
    build: tuple[object, ...]


def signed_comments(
    document: Document, areas: list[Element], body: Sequence[Element]
) -> list[Anatomy]:
    anchors = find_anchors(document, areas, body)
    for series, dates in _likeliest_series(anchors, body, document) if anchors else ():
        if len(dates) == 1 and series.label is None and not (areas or series.has_address):
            continue
        if not (items := items_around(dates, series.label, document)):
            continue
        in_area = not set(areas).isdisjoint(items[0][0].iterancestors())
        if are_comments(sample_of(items, document), items, series.label, document, in_area):
            found = dissect(items, document, {item[0] for item in items})
            return [anatomy for anatomy in found if anatomy.stamp]
    return []


def _likeliest_series(
    dates: list[Element], body: Sequence[Element], document: Document
) -> list[tuple[_Series, list[Element]]]:
    order = {element: number for number, element in enumerate(document.once(PageNames).elements)}
    start = order[body[0]] if body else 0
    labels = [label for label in document.once(labels_on) if order[label] > start]
    in_body = {element for part in body for element in part.iter()}
    found = defaultdict(list)
    for date in sorted(dates, key=order.__getitem__):
        above = bisect_right(labels, order[date], key=order.__getitem__)
        if above or (order[date] > start and date not in in_body):
            label = labels[above - 1] if above else None
            found[_Series(_has_own_address(date), label, _build(date))].append(date)
    return sorted(found.items(), key=lambda entry: _promise(*entry), reverse=True)[:_MOST_SERIES]


def _promise(series: _Series, dates: list[Element]) -> tuple[bool, bool, int]:
    return series.has_address, series.label is not None, len(dates)


def _has_own_address(date: Element) -> bool:
    line = date if date.tag in BLOCKS else next(date.iterancestors(*BLOCKS), date)
    links = islice(line.iter("a"), _MOST_BYLINE_LINKS)
    return any(signs.COMMENT_ANCHOR.search(link.get("href", "")) for link in links)


def _build(date: Element) -> tuple[object, ...]:
    """Its tag and class, and its parent's. Further up, classes change with each comment."""
    if date.tag in BLOCKS:
        return date.tag, None if date.tag == "li" else _first_class(date)
    parent = next(date.iterancestors(), date)
    is_vague = not date.get("class") and parent.tag not in ("li", "dt")
    return date.tag, _first_class(parent if is_vague else date), parent.tag


def _first_class(element: Element) -> str:
    return element.get("class", "").partition(" ")[0]
