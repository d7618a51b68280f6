"""Where a finder looks: the short lines around a post's body, or those of an entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line, lines_in
from blogcrawl.extract.page.roles import roles_of

REACH = 14  # lines from the title or the body
_LONGEST_LINE = 400
_PROSE = 100
_OUTSIDE_COST = 5
_ELSEWHERE = frozenset(("related", "pagination", "caption"))
_COMMENTS = re.compile(r"comment(?:s?\b|-?list|-body|-meta|-author)(?!-(?:link|count))", re.I)


def lines_of(parts: Iterable[Element], title: Element | None = None) -> list[Line]:
    """The lines of an entry's header and footer."""
    read = (lines_in([part], lambda inner: inner is title) for part in parts if part is not title)
    lines = [line for own in read for line in own[:REACH] if len(line.text) <= _LONGEST_LINE]
    for rank, line in enumerate(lines):
        line.rank = rank
    return lines


class PostScope:
    """Where a body lies among the lines of its page. `start` and `end` are block numbers."""

    def __init__(self, document: Document, post: Draft, comments: Iterable[Element]) -> None:
        self.blocks = blocks = document.index.blocks
        self._comments = blocks.lines_in(comments)
        holders = {*map(blocks.number_of, post.body)}
        self._body = blocks.lines_in(post.body) or holders & blocks.lines.keys()
        self._body -= blocks.lines_in(post.excluded) | self._comments
        self._elsewhere: dict[int, bool] = {}
        self._holder = min(holders, default=0)
        self.start = min(self._body or holders, default=0)
        self.end = max(self._body or holders, default=0)
        prose = (n for n in self._body if len(blocks.lines[n]) - blocks.linked.get(n, 0) > _PROSE)
        self.prose_start = min(prose, default=self.end)

    def lines(self, headline: Element | None) -> list[Line]:
        """Nearest first."""
        blocks, order = self.blocks, self.blocks.order
        title = self.start if headline is None else blocks.number_of(headline)
        top, start, end = blocks.rank(title), blocks.rank(self.start), blocks.rank(self.end + 1)
        post = blocks.common_block(blocks.common_block(self.start, self.end), title)
        if headline is None:  # what stands beside the body is still the post's
            post = blocks.parents[min(post, self._holder)]
        after = (number for number in order[end:] if number not in self._comments)
        distances: dict[int, float] = {}
        for first, step, run in (
            (0, 0.5, order[top + (headline is not None) : min(top + 2 * REACH, end)]),
            (1.2, 1, order[max(top - REACH // 2, 0) : top][::-1]),
            (2, 1, order[max(start - REACH // 2, top + 1) : start][::-1]),
            (3, 1, order[start : max(min(start + 3, end - 1), 0)]),
            (4, 0.5, list(islice(after, 2 * REACH))),
            (5, 1, order[max(end - 3, start) : end][::-1]),
        ):
            for number, distance in self._along(run, first, step, post):
                distances[number] = min(distance, distances.get(number, distance))
        lines = (
            Line(blocks.elements[n], blocks.lines[n], far, n in self._body, blocks.rank(n))
            for n, far in distances.items()
            if far <= REACH and not self._is_elsewhere(n, title)
        )
        return sorted(lines, key=lambda line: line.distance)

    def _along(
        self, run: Sequence[int], distance: float, step: float, post: int
    ) -> Iterator[tuple[int, float]]:
        for number in run:
            if distance > REACH:
                return
            length = len(self.blocks.lines[number])
            if length <= _LONGEST_LINE or number in self._body:
                yield number, distance + _OUTSIDE_COST * (not self.blocks.holds(post, number))
            distance += step + (length > _PROSE) * (3 if number in self._body else 1)

    def _is_elsewhere(self, number: int, title: int) -> bool:
        """Whether the line is in a quotation, a comment, a teaser or the like."""
        blocks = self.blocks
        if is_quoted(blocks.elements[number]):
            return True
        for _ in range(6):
            if blocks.holds(number, title) or blocks.holds(number, self.start):
                break
            if number not in self._elsewhere:
                self._elsewhere[number] = _is_about_another(blocks.elements[number])
            if self._elsewhere[number]:
                return True
            number = blocks.parents[number]
        return False


def is_quoted(block: Element) -> bool:
    parent = block.getparent()
    return block.tag == "blockquote" or (parent is not None and parent.tag == "blockquote")


def _is_about_another(block: Element) -> bool:
    roles = roles_of(block)
    if "comment" in roles:  # a post's own byline may be named for its link to the comments
        return bool(_COMMENTS.search(f"{block.get('class')} {block.get('id')}"))
    return not _ELSEWHERE.isdisjoint(roles)
