"""Shares out the lines of a list whose records have no elements of their own.

The short lines that stand alike above or below every mark belong with it. What is left between two
marks is one text, which goes to the first mark, or to the second where marks close their records.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import pairwise

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.index import PageIndex, Span
from blogcrawl.extract.page.lines import Line, TextRun, lines_in, order_of
from blogcrawl.extract.page.shapes import Shape, shape_of
from blogcrawl.extract.page.text import HEADINGS

SENTENCE_END = re.compile(r"[!?,。！？]$|\w{4}\.$")

_SIGN_OFF = re.compile(r"[-–—~#]\s?\D|(?:posted|comment) by\b", re.I)
_LONGEST_LABEL, _LONGEST_TITLE = 60, 300
_MOST_LABELS = 4  # lines on one side of a mark
_TITLES = frozenset(("a", "b", "strong", "dt", *HEADINGS))
# A text may take new forms from one record to the next, but these are the page's own.
_LAYOUT = frozenset(
    ("address", "aside", "center", "div", "footer", "nav", "section", "table", *HEADINGS[:3])
)


def divide(
    parent: Element, marks: list[TextRun], index: PageIndex, within: Span, apart: Container[Element]
) -> Iterator[tuple[list[Element], TextRun, list[Line]]]:
    """Each record's children of `parent`, its mark and its lines."""
    flat = _FlatList(parent, index, within, apart)
    marked = {flat.line_of(mark): mark for mark in reversed(marks)}
    if len(parent) and (places := sorted(marked.keys() - {len(flat.lines)})):
        bounds = pairwise(flat.bounds(places))
        for place, (start, end) in zip(places, bounds, strict=True):
            yield flat.children_of(start, end), marked[place], flat.lines[start:end]


class _FlatList:
    def __init__(
        self, parent: Element, index: PageIndex, within: Span, apart: Container[Element]
    ) -> None:
        self._parent, self._index, self._children = parent, index, list(parent)
        self._starts = [index.position[child] for child in self._children]
        start, end = within
        outside = {c for c in parent if index.end(c) <= start or index.position[c] >= end}
        lines = lines_in([parent], lambda inner: inner in outside or inner in apart)
        self.lines = [line for line in lines if start <= order_of(line.runs[0], index)[0] <= end]
        self._ends = [order_of(line.runs[-1], index) for line in self.lines]
        self._shapes = [self._shape(line.runs[0]) for line in self.lines]

    def line_of(self, mark: TextRun) -> int:
        return bisect_left(self._ends, order_of(mark, self._index))

    def bounds(self, marks: list[int]) -> list[int]:
        """The line at which each record starts, and the line after the last record."""
        room = min((b - a - 1 for a, b in pairwise(marks)), default=_MOST_LABELS)
        usual = {shape for shape, _ in self._shapes[marks[0] : marks[-1] + 1]}
        first, last = self._reach(marks[0], -1, usual), self._reach(marks[-1], 1, usual)
        trail = self._labels(marks, 1, min(room, last - marks[-1]))
        lead = self._labels(marks, -1, min(room - trail * (len(marks) > 1), marks[0] - first))
        heads, ends = [mark - lead for mark in marks], [mark + trail + 1 for mark in marks]
        if len(marks) > 1 and heads[1:] == ends[:-1]:
            return [*heads, ends[-1]]
        if not self._close_records(marks, range(first, heads[0]), range(ends[-1], last + 1)):
            return [*heads, last + 1]
        return [self._opening(heads[0], first, ends[0] if marks[1:] else None), *ends]

    def children_of(self, start: int, end: int) -> list[Element]:
        """Those from one line up to another. Loose text goes with the child before it."""
        opening, closing = self.lines[start].runs[0], self.lines[end - 1].runs[-1]
        first, last = self._child(opening) + (opening.owner is self._parent), self._child(closing)
        # Pictures have no lines, and belong to the text that they follow.
        following = self._child(self.lines[end].runs[0]) if self.lines[end:] else len(self._starts)
        while last + 1 < following and self._children[last + 1].tag not in (*_LAYOUT, "hr", "form"):
            last += 1
        return self._children[first : last + 1] or [self._children[max(0, last)]]

    def _labels(self, marks: list[int], step: int, most: int) -> int:
        """How many lines on one side of every mark are built alike, and are no text."""
        for count in range(min(most, _MOST_LABELS)):
            numbers = [mark + step * (count + 1) for mark in marks]
            is_alike = len({self._shapes[n] for n in numbers}) == 1
            if not is_alike or not all(map(self._is_label, numbers)):
                return count
            if all(self.lines[n + (step < 0)].is_under_rule for n in numbers):
                return count
        return min(most, _MOST_LABELS)

    def _is_label(self, number: int) -> bool:
        line, ((child, _), owner) = self.lines[number], self._shapes[number]
        if child in _TITLES or (owner in _TITLES and len(line.runs) == 1):
            return len(line.text) <= _LONGEST_TITLE
        return len(line.text) <= _LONGEST_LABEL and not SENTENCE_END.search(line.text)

    def _reach(self, number: int, step: int, usual: set[Shape]) -> int:
        """The furthest line beyond the first or the last mark that may be of its record."""
        if len(usual) == 1 and 0 <= number + step < len(self.lines):
            # No second record shows what a text is set in.
            usual = usual | {self._shapes[number + step][0]}
        has_no_loose_text = all(tag in _LAYOUT for tag, _ in usual)
        while 0 <= (near := number + step) < len(self.lines):
            shape = self._shapes[near][0]
            is_foreign = shape not in usual and (has_no_loose_text or shape[0] in _LAYOUT)
            if is_foreign or self.lines[max(near, number)].is_under_rule:
                break
            number = near
        return number

    def _close_records(self, marks: list[int], before: range, after: range) -> bool:
        """Whether a text stands before the first mark, where the last has none after it."""
        has_text = [not all(map(self._is_label, side)) for side in (before, after)]
        if not all(has_text):
            return has_text[0]
        following = {self._shapes[after[0] - marks[-1] + mark] for mark in marks[:-1]}
        preceding = {self._shapes[before[-1] - marks[0] + mark] for mark in marks[1:]}
        if marks[1:] and self._shapes[before[-1]] not in preceding:
            return False
        is_stray = marks[1:] and self._shapes[after[0]] not in following
        return bool(is_stray or _SIGN_OFF.match(self.lines[marks[0]].text))

    def _opening(self, head: int, first: int, second: int | None) -> int:
        """Where the first record starts: at a title like the second's, if that has one."""
        if second is None or not self._is_label(second):
            return first
        alike = (n for n in range(first, head) if self._shapes[n] == self._shapes[second])
        return max(filter(self._is_label, alike), default=first)

    def _child(self, run: TextRun) -> int:
        """The number of the child that holds the run or, where it is loose, that it follows."""
        return bisect_left(self._starts, order_of(run, self._index)[0]) - 1

    def _shape(self, run: TextRun) -> tuple[Shape, str]:
        if run.owner is self._parent:
            return ("", ""), ""
        return shape_of(self._children[self._child(run)]), str(run.owner.tag)
