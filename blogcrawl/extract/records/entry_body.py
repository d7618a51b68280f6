"""What is left of a record without its header and footer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import cast

from lxml import etree

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.names import BY
from blogcrawl.extract.fields.permalink import PERMALINK_LABEL, EntryScope
from blogcrawl.extract.page.index import SHORTEST_PROSE, PageIndex, in_sentence
from blogcrawl.extract.page.shapes import Shape, shape_of
from blogcrawl.extract.page.text import (
    BLOCKS,
    HEADINGS,
    length_up_to,
    letters,
    lineage,
    raw_text,
    squash,
    words,
)
from blogcrawl.extract.page.url_kind import url_kind
from blogcrawl.extract.records.excerpts import body_length

_LONGEST_HEADER = 400
_LONGEST_LINE = 160
_OPENING = 40  # characters that hold a line's first word
_MOST_LEVELS = 8
_EDGE = 4  # blocks at each end of an entry
_SHORTEST_SENTENCE = 15
_SENTENCE_ENDS = (".", "!", "?", "…", "。", "]")
_UNLINKED_TEXT = etree.XPath(".//text()[not(ancestor::a)]", smart_strings=False)
_WRAPPERS = frozenset({"div", "article", "section", "li", "dd", "a", "tr", "td", "header", "span"})
_TEXT_BLOCKS = frozenset({"pre", "blockquote", "figure", "table", "ol"})
_PLAIN_SHAPES = frozenset(
    (tag, "") for tag in ("p", "ul", "a", "b", "i", "em", "strong", *HEADINGS)
)
_BYLINE = re.compile(rf"^(?:{BY.pattern})|\d:\d\d", re.I)


def read_bodies(
    entries: list[Draft], scopes: list[EntryScope], index: PageIndex
) -> list[list[Element]]:
    """Gives each entry its body, and returns each one's header and footer."""
    contents = [_Content(*entry, index) for entry in zip(entries, scopes, strict=True)]
    for _ in range(2):  # a footer may lie beside the body, or at the end inside it
        is_stock = _stock_test(contents)
        for content in contents:
            content.trim(is_stock)
    return [content.finish() for content in contents]


class _Content:
    """One entry's blocks, as those of its text and those of its header and footer."""

    def __init__(self, entry: Draft, scope: EntryScope, index: PageIndex) -> None:
        self.parts: list[Element] = []
        self._boilerplate: list[Element] = []
        self._entry, self._scope, self._index = entry, scope, index
        self._title = entry.sources.get("title")
        self._take_out_head()

    def _take_out_head(self) -> None:
        """Opens the wrappers around the title and the date, and takes out their lines."""
        signs = [self._title, self._scope.date.element if self._scope.date else None]
        above = {sign: {*lineage(sign)} for sign in signs if sign is not None}
        pending = self._scope.nodes[::-1]
        while pending:
            node = pending.pop()
            held = [sign for sign in above if node in above[sign]]
            if not held:
                self.parts.append(node)
            elif node is self._title or self._is_line(node, has_title=self._title in held):
                if self._title in held:  # what stands above the title is a label or a picture
                    self._boilerplate += self.parts
                    self.parts.clear()
                self._boilerplate.append(node)
            elif len(node) and node not in held and not _has_own_prose(node):
                pending += reversed(node)
            else:
                self.parts.append(node)
                self._boilerplate += [_line_in(node, e, self._index) for e in held if e is not node]

    def _is_line(self, node: Element, has_title: bool) -> bool:
        """Whether it holds no more than a title, a byline and links."""
        has_blocks = _has_blocks(node)
        if has_blocks and (has_title or self._index.prose_in(node)):
            return False
        if (length := length_up_to(node, _LONGEST_HEADER)) > _LONGEST_HEADER:
            return False
        if has_title and self._title is not None:
            return length - length_up_to(self._title, length) < SHORTEST_PROSE
        return length <= _LONGEST_LINE or not self._index.prose_in(node)

    def trim(self, is_stock: Callable[[Element], bool]) -> None:
        parts = self.parts
        for _ in range(2):
            parts.reverse()
            while parts and self._is_boilerplate(parts[-1], is_stock):
                self._boilerplate.append(parts.pop())
        for _ in range(_MOST_LEVELS):
            if len(parts) != 1 or parts[0].tag not in _WRAPPERS or not _has_blocks(parts[0]):
                break
            if (parts[0].text or "").strip() or _has_own_prose(parts[0]):
                break
            parts[:] = list(parts[0])

    def _is_boilerplate(self, part: Element, is_stock: Callable[[Element], bool]) -> bool:
        if self._index.prose_in(part) > _LONGEST_LINE / 2:
            return False
        if not (length := length_up_to(part, _LONGEST_HEADER)):
            return next(part.iter("img", "iframe", "video", "audio", "br"), None) is None
        if length > _LONGEST_HEADER or part.tag in _TEXT_BLOCKS:
            return False
        anchors = set(part.iter("a"))
        inside = [link for link in self._scope.links if link.element in anchors]
        pages = [url_kind(link.page) for link in inside]
        if any(page.is_archive or page.is_front for page in pages):
            if letters(raw_text(part)) == letters("".join(link.label for link in inside)):
                return True  # the listing's own paging, after its last entry
        if any(page.is_taxonomy for page in pages) or any(
            a.page == self._entry.url for a in inside
        ):
            unlinked = length - sum(len(link.label) for link in inside)
            return unlinked < _LONGEST_LINE and not _has_sentence(part)
        # Authors repeat themselves too, but only in the plain paragraphs and headings of a text.
        if shape_of(part) in _PLAIN_SHAPES and not _BYLINE.search(raw_text(part).strip()):
            return False
        return not _has_sentence(part) and is_stock(part)

    def finish(self) -> list[Element]:
        entry, nodes = self._entry, self._scope.nodes
        signs = (a.element for a in self._scope.links if PERMALINK_LABEL.search(a.label[:_OPENING]))
        self._boilerplate += [a for a in signs if a is not self._title and not in_sentence(a)]
        if body_length(self.parts) or any((node.tail or "").strip() for node in nodes[:-1]):
            entry.loose_text = len(nodes) > 1
            entry.body = nodes if entry.loose_text else self.parts
            entry.excluded = set(self._boilerplate)
        return self._boilerplate


def _has_blocks(node: Element) -> bool:
    return any(child.tag in BLOCKS for child in node)


def _has_own_prose(node: Element) -> bool:
    runs = [node.text, *(child.tail for child in node)]
    return sum(len(run.strip()) for run in runs if run) >= SHORTEST_PROSE


def _line_in(part: Element, sign: Element, index: PageIndex) -> Element:
    for above in sign.iterancestors():
        if above is part or index.prose_in(above):
            break
        sign = above
    return sign


def _stock_test(contents: list[_Content]) -> Callable[[Element], bool]:
    """Lines that a template wrote have the same shape and open with the same word."""
    edges = [content.parts[:_EDGE] + content.parts[-_EDGE:] for content in contents]

    @cache
    def openings(shape: Shape) -> Counter[str | None]:
        alike = (
            [p for p in parts if p.tag == shape[0] and shape_of(p) == shape] for parts in edges
        )
        return Counter(word for parts in alike for word in set(map(_first_word, parts)))

    return lambda part: openings(shape_of(part))[_first_word(part)] >= max(2, len(contents) * 0.6)


def _first_word(part: Element) -> str | None:
    """None where it is longer than a line."""
    if length_up_to(part, _LONGEST_HEADER) > _LONGEST_HEADER:
        return None
    opening = words(squash(raw_text(part))[:_OPENING])[:3]
    return next((word for word in opening if not word.isdigit()), "")


def _has_sentence(part: Element) -> bool:
    texts = (text.strip() for text in cast(list[str], _UNLINKED_TEXT(part)))
    return any(len(text) > _SHORTEST_SENTENCE and text.endswith(_SENTENCE_ENDS) for text in texts)
