"""The short lines around a post, where its date, author and tags are shown."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from typing import NamedTuple

from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.outline import outline_of
from blogcrawl.extract.text import names_of, raw_text, squash
from blogcrawl.extract.vocabulary import pattern

_LONGEST_LINE = 400
_PROSE = 100
_REACH = 14  # lines from the title or the body
_OUTSIDE_COST = 5
_ELSEWHERE = pattern("fields.elsewhere_names")


class Line(NamedTuple):
    distance: float  # from the post; 0 is right under its title
    block: Element
    text: str
    in_body: bool


class Surroundings:
    """Where a body lies among the lines of its page. `start` and `end` are block numbers."""

    def __init__(self, document: Document, body: list[Element], excluded: Set[Element]) -> None:
        self.outline = outline = outline_of(document)
        self._order = list(outline.lines)
        self._body = self._lines_in(body) - self._lines_in(list(excluded), blocks_only=True)
        self.start = min(self._body, default=0)
        self.end = max(self._body, default=0)
        long_lines = (n for n in self._body if len(outline.lines[n]) > _PROSE)
        self.prose_start = min(long_lines, default=self.end)

    def _lines_in(self, elements: list[Element], blocks_only: bool = False) -> set[int]:
        found: set[int] = set()
        for element in elements:
            number = self.outline.number_of(element)
            if self.outline.blocks[number] is element:
                end = self.outline.ends[number]
                found.update(self._order[self.rank(number) : self.rank(end)])
            elif not blocks_only and number in self.outline.lines:
                found.add(number)
        return found

    def rank(self, block: int) -> int:
        """How many lines come before the block."""
        return bisect_left(self._order, block)

    def lines(self, headline: Element | None) -> list[Line]:
        """Nearest first."""
        outline, order = self.outline, self._order
        title = self.start if headline is None else outline.number_of(headline)
        top, start, end = self.rank(title), self.rank(self.start), self.rank(self.end)
        post = outline.common_block(outline.common_block(self.start, self.end), title)
        distances: dict[int, float] = {}
        for first, step, run in (
            (0, 0.5, order[top + (headline is not None) : min(top + 2 * _REACH, end + 1)]),
            (1.2, 1, order[max(top - _REACH // 2, 0) : top][::-1]),
            (2, 1, order[max(start - _REACH // 2, top + 1) : start][::-1]),
            (3, 1, order[start : min(start + 3, end)]),
            (4, 0.5, order[end + 1 : end + 1 + 2 * _REACH]),
            (5, 1, order[max(end - 2, start) : end + 1][::-1]),
        ):
            for number, distance in self._along(run, first, step, post):
                distances[number] = min(distance, distances.get(number, distance))
        lines = (
            Line(distance, outline.blocks[n], outline.lines[n], n in self._body)
            for n, distance in distances.items()
            if distance <= _REACH and not self._is_elsewhere(n, title)
        )
        return sorted(lines, key=lambda line: line.distance)

    def _along(
        self, run: Sequence[int], distance: float, step: float, post: int
    ) -> Iterator[tuple[int, float]]:
        for number in run:
            length = len(self.outline.lines[number])
            if length <= _LONGEST_LINE:
                yield number, distance + _OUTSIDE_COST * (not self.outline.holds(post, number))
            distance += step + (length > _PROSE) * (3 if number in self._body else 1)

    def _is_elsewhere(self, number: int, title: int) -> bool:
        """Whether the line is in a comment, a teaser or the like."""
        outline = self.outline
        for _ in range(6):
            if outline.holds(number, title) or outline.holds(number, self.start):
                break
            if _ELSEWHERE.search(names_of(outline.blocks[number])):
                return True
            number = outline.parents[number]
        return False


def showing(block: Element, text: str) -> Element:
    """The innermost element of a line that shows all of `text`."""
    inner = (e for e in islice(block.iterdescendants(), 40) if text in squash(raw_text(e)))
    found = block
    for element in inner:
        if element.getparent() is not found:
            break
        found = element
    return found
