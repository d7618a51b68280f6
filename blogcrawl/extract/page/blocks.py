"""A page as flat lists: its blocks in document order, and the line of text that each owns."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.text import BLOCKS, UNREAD, squash

_MOST_FALSE_MENUS = 10  # they may nest, and each is searched
_SKIPPED, _BLOCK, _LINK, _BREAK = range(1, 5)
_KINDS: dict[object, int] = {
    **dict.fromkeys(UNREAD, _SKIPPED),
    **dict.fromkeys(BLOCKS, _BLOCK),
    "a": _LINK,
    "br": _BREAK,
}


@dataclass
class Blocks:
    """Blocks are known by their number. Those inside block `n` are `range(n, ends[n])`."""

    elements: list[Element] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # the root is its own parent
    ends: list[int] = field(default_factory=list)
    # The leaves: for each block with text outside its inner blocks, that text. In order.
    lines: dict[int, str] = field(default_factory=dict)
    linked: dict[int, int] = field(default_factory=dict)  # characters of a line that are in links

    @cached_property
    def _numbers(self) -> dict[Element, int]:
        return dict(zip(self.elements, range(len(self.elements)), strict=True))

    def number_of(self, element: Element) -> int:
        """The number of the nearest block that is or holds `element`."""
        if element in self._numbers:
            return self._numbers[element]
        return next((self._numbers[up] for up in element.iterancestors() if up in self._numbers), 0)

    @cached_property
    def order(self) -> list[int]:
        """The blocks that have a line."""
        return list(self.lines)

    def rank(self, block: int) -> int:
        """How many lines come before the block."""
        return bisect_left(self.order, block)

    def lines_in(self, elements: Iterable[Element]) -> set[int]:
        """The blocks with a line that are, or lie inside, any of `elements`."""
        found: set[int] = set()
        for element in elements:
            is_block = element in self._numbers
            for block in [element] if is_block else element.iter(*BLOCKS):
                if (number := self._numbers.get(block)) is not None and number not in found:
                    found.update(self.order[self.rank(number) : self.rank(self.ends[number])])
        return found

    def lines_outside(self, elements: Iterable[Element]) -> dict[int, str]:
        inside = self.lines_in(elements)
        return (
            {n: line for n, line in self.lines.items() if n not in inside} if inside else self.lines
        )

    def holds(self, outer: int, inner: int) -> bool:
        return outer <= inner < self.ends[outer]

    def common_block(self, first: int, second: int) -> int:
        while not self.holds(first, second):
            first = self.parents[first]
        return first


def read_blocks(root: Element, without: Element | None = None) -> Blocks:  # noqa: C901
    """The hottest loop, kept flat. `root` counts as a block, whatever its tag."""
    found = Blocks()
    blocks, parents, ends, linked = found.elements, found.parents, found.ends, found.linked
    pieces: dict[int, list[str]] = {}
    kinds: list[int | None] = []  # of the open elements
    current = open_links = false_menus = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            kind = kinds.pop()
            if kind == _LINK:
                open_links -= 1
            elif kind in (_BLOCK, _BREAK):
                if kind == _BLOCK:
                    ends[current] = len(blocks)
                    current = parents[current]
                if current in pieces:
                    pieces[current].append(" ")
            text = element.tail if kinds else None
        else:
            kind = _KINDS.get(tag := element.tag)
            if element is without:
                kind = _SKIPPED
            elif kind == _BLOCK or not kinds:
                kind = _BLOCK
                parents.append(current)
                current = len(blocks)
                blocks.append(element)
                ends.append(0)
                if tag in ("nav", "ul") and false_menus < _MOST_FALSE_MENUS and _is_menu(element):
                    # An unclosed menu may hold the post.
                    if next(element.iter("h1", "article", "main", "time"), None) is None:
                        walk.skip_subtree()
                    else:
                        false_menus += 1
            elif kind == _LINK:
                if element.get("href") is None:
                    kind = None
                else:
                    open_links += 1
            kinds.append(kind)
            if kind == _SKIPPED:
                walk.skip_subtree()
                continue
            text = element.text
        if not text:
            continue
        if current in pieces:
            pieces[current].append(text)
        elif text.isspace():
            continue
        else:
            pieces[current] = [text]
        if open_links:
            linked[current] = linked.get(current, 0) + len(text.strip())
    found.lines = {n: squash("".join(pieces[n])) for n in sorted(pieces)}
    return found


def _is_menu(element: Element) -> bool:
    """Menus are half of many pages, and are not worth walking. A <nav> may hold a post's tags."""
    names = element.get("class", "")
    return (element.tag == "nav" or "menu" in names) and "tag" not in names
