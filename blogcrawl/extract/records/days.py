"""One date may head several posts."""

from __future__ import annotations

from itertools import pairwise

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.roles import roles_of
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import HEADINGS, length_up_to
from blogcrawl.extract.records.segmenter import Record

_BESIDE_A_DATE = 20  # characters: a weekday, and some punctuation
_OF_FOOTERS = ("comment", "meta", "author", "footer")


def posts_of_day(day: Record) -> list[Record]:
    """The record cut at each post that its date heads. Mostly that is the record itself."""
    line, *below = _unwrapped(day.nodes) or day.nodes
    limit = len(day.date_text) + _BESIDE_A_DATE
    if not day.date or length_up_to(line, limit) > limit or day.date.element not in line.iter():
        return [day]
    below = _unwrapped(below)
    starts = [number for number, node in enumerate(below) if _opens_post(node, below[0], line)]
    starts = starts if starts[1:] else _after_footers(below)
    dates = (e for e in below if shape_of(e) == shape_of(line) != shape_of(below[0]))
    if not starts[1:] or any(length_up_to(e, 0) for e in dates):
        return [day]
    return [Record(below[a:b], day.mark, date=day.date) for a, b in pairwise([*starts, None])]


def _after_footers(nodes: list[Element]) -> list[int]:
    """Untitled posts are parted by the line that closes each, such as a link to its comments."""
    starts, is_closed = [], True
    for number, node in enumerate(nodes):
        if not roles_of(node).isdisjoint(_OF_FOOTERS):
            is_closed = True
        elif length_up_to(node, 0):
            starts += [number] if is_closed and shape_of(node) == shape_of(nodes[0]) else []
            is_closed = False
    return starts


def _unwrapped(nodes: list[Element]) -> list[Element]:
    """From the first node with text on, inside any wrappers that hold all the text."""
    while len(filled := [node for node in nodes if length_up_to(node, 0)]) == 1:
        nodes = list(filled[0])
    return nodes[nodes.index(filled[0]) :] if filled else []


def _opens_post(node: Element, first: Element, date_line: Element) -> bool:
    """Whether `node` is of a kind with the `first` thing under the date, and could start a post."""
    if shape_of(node) != shape_of(first) or _is_linked(first) > _is_linked(node):
        return False
    if _is_anchored_title(node):
        return _is_anchored_title(first)
    if node.tag in HEADINGS:
        outranked = date_line.tag in HEADINGS and str(date_line.tag) < str(node.tag)
        return _is_linked(node) or outranked or bool(node.get("class"))
    if node.tag in ("li", "dd"):
        return _is_linked(node) and not (node.text or "").strip()
    has_heading = next(node.iter(*HEADINGS), None) is not None
    return node.tag in ("div", "article", "section") and (
        has_heading or (bool(node.get("class")) and _is_linked(node))
    )


def _is_anchored_title(node: Element) -> bool:
    """A bold line that a permalink's fragment can lead to."""
    is_bold = node.tag == "p" and not node.text and next(node.iter("b", "strong"), None) is not None
    return is_bold and node[0].get("name") is not None


def _is_linked(node: Element) -> bool:
    return node.find(".//a[@href]") is not None
