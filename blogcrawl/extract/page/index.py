"""The one index of a page: its elements in document order, with their names, text and prose.

Each column is filled when it is first asked for, so a page that a rule reads pays for few of them.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, cast

from lxml import etree

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.blocks import Blocks, read_blocks
from blogcrawl.extract.page.column import Column
from blogcrawl.extract.page.text import BLOCKS, UNREAD, values_of

SHORTEST_PROSE = 40  # characters in one run of text
_LONG_RUNS = etree.XPath(  # the first test only spares most runs the second
    f"/descendant::text()[string-length() >= {SHORTEST_PROSE}]"
    f"[string-length(normalize-space()) >= {SHORTEST_PROSE}]"
)
_NAMES = ("class", "id")
_NOT_PROSE = UNREAD | {"a", "h1", "h2", "h3", "option", "label"}


class Span(NamedTuple):
    """From an element's position up to, but not including, another's."""

    start: int
    end: int


class Prose(NamedTuple):
    """A long run of text outside links and headings."""

    position: int
    length: int
    parent: Element


class PageIndex:
    def __init__(self, root: Element) -> None:
        self.root = root
        # While these live, lxml need not climb to the root each time that it drops an element.
        self.elements = list(root.iter())
        self._ends: dict[Element, int] = {}
        self._found: dict[tuple[str, str], list[Element]] = {}
        self._columns: dict[str, Column] = {}

    @cached_property
    def position(self) -> dict[Element, int]:
        """Each element's number in document order."""
        return dict(zip(self.elements, range(len(self.elements)), strict=True))

    def end(self, element: Element) -> int:
        """The position after the last element inside `element`."""
        return self._ends.get(element) or self._find_end(element)

    def _find_end(self, element: Element) -> int:
        descended = []
        while (end := self._ends.get(element)) is None:
            descended.append(element)
            try:
                element = element[-1]
            except IndexError:
                end = self.position[element] + 1
                break
        self._ends.update(dict.fromkeys(descended, end))
        return end

    def span(self, siblings: Sequence[Element]) -> Span:
        return Span(self.position[siblings[0]], self.end(siblings[-1]))

    def holds(self, ancestor: Element, element: Element) -> bool:
        """Whether `element` is `ancestor` or lies inside it."""
        start, place = self.position[ancestor], self.position[element]
        return start == place or start < place < self.end(ancestor)

    def column(self, attribute: str) -> Column:
        if attribute not in self._columns:
            self._columns[attribute] = Column(self.elements, attribute)
        return self._columns[attribute]

    @cached_property
    def all_names(self) -> str:
        """The page's classes and ids, as a text to search."""
        return " ".join({*self.column("class").values, *self.column("id").values})

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.all_names.split())

    def called(self, name: str) -> list[Element]:
        """The elements with this class or id, in document order."""
        if (key := ("name", name)) not in self._found:
            columns = map(self.column, _NAMES)
            rows = (n for c in columns for n in c.rows_with(name) if name in c.values[n].split())
            self._found[key] = self._in_rows(rows)
        return self._found[key]

    def marked(self, attribute: str, text: str) -> list[Element]:
        """The elements that have `text` in this attribute, in document order."""
        if (key := (f"@{attribute}", text)) not in self._found:
            self._found[key] = self._in_rows(self.column(attribute).rows_with(text))
        return self._found[key]

    def tagged(self, tag: str) -> list[Element]:
        if (key := ("tag", tag)) not in self._found:
            self._found[key] = list(self.root.iter(tag))
        return self._found[key]

    @cached_property
    def hrefs(self) -> list[str]:
        """That of each `<a>`, which may be empty."""
        return [*values_of(self.tagged("a"), b"href")]

    def anchors(self) -> Iterator[tuple[Element, str]]:
        """Each `<a>` with its href."""
        return zip(self.tagged("a"), self.hrefs, strict=True)

    def named_with(self, stems: Iterable[str]) -> list[Element]:
        """The elements with any of `stems` in a class or an id, in document order."""
        present = [stem for stem in stems if stem in self.all_names]
        columns = map(self.column, _NAMES)
        return self._in_rows(n for c in columns for stem in present for n in c.rows_with(stem))

    def _in_rows(self, rows: Iterable[int]) -> list[Element]:
        return [self.elements[row] for row in sorted(set(rows))]

    @cached_property
    def blocks(self) -> Blocks:
        return read_blocks(self.root)

    @cached_property
    def prose(self) -> list[Prose]:
        runs = (self._as_prose(run) for run in cast(list[Any], _LONG_RUNS(self.root)))
        return sorted(filter(None, runs), key=lambda run: run.position)

    def prose_between(self, start: int, end: int) -> int:
        """The characters of prose from one position up to another."""
        starts, totals = self._prose_sums
        return max(0, totals[bisect_left(starts, end)] - totals[bisect_left(starts, start)])

    def after_prose(self, start: int, length: int) -> int:
        """The first position that has so many characters of prose between `start` and itself."""
        starts, totals = self._prose_sums
        runs = bisect_left(totals, totals[bisect_left(starts, start)] + length)
        return starts[runs - 1] + 1 if runs < len(totals) else len(self.elements)

    def prose_in(self, element: Element) -> int:
        return self.prose_between(self.position[element], self.end(element))

    @cached_property
    def _prose_sums(self) -> tuple[list[int], list[int]]:
        lengths = (run.length for run in self.prose)
        return [run.position for run in self.prose], [0, *accumulate(lengths)]

    def _as_prose(self, run: Any) -> Prose | None:
        owner = run.getparent()
        parent = owner.getparent() if run.is_tail else owner
        if parent is None or parent.tag in _NOT_PROSE or _is_in_label(parent):
            return None
        position = self.end(owner) - 1 if run.is_tail else self.position[owner]
        return Prose(position, len(run.strip()), parent)


def in_sentence(element: Element) -> bool:
    """Whether prose runs into it, or on from it."""
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent is not None and parent.text
    after = (element.tail or "").strip()
    return len((before or "").strip()) > SHORTEST_PROSE or (
        len(after) > SHORTEST_PROSE and after[0] not in "-–—:|("
    )


def _is_in_label(element: Element) -> bool:
    above = element.getparent()
    return element.tag not in BLOCKS and above is not None and above.tag in _NOT_PROSE
