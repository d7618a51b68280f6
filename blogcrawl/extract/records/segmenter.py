"""Cuts a list of posts or of comments into records, given one mark in each, such as its date."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.dates import DatedNode
from blogcrawl.extract.page.index import PageIndex, Span
from blogcrawl.extract.page.lines import Line, TextRun
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import HEADINGS, length_up_to
from blogcrawl.extract.records.flat_lists import divide

MAX_DEPTH = 64  # a list lies nowhere near as deep
_MOST_CUTS = 3
_MOST_LEVELS = 8  # from a lone mark up to its record
_LONGEST_HEADER = 300
_LONGEST_DIVIDER = 30  # characters between two records, such as a month's name


@dataclass(slots=True)
class Record:
    """The siblings that make one item of a list."""

    nodes: list[Element]
    mark: TextRun
    lines: list[Line] | None = None  # where it has no element of its own
    date: DatedNode | None = None

    @property
    def date_text(self) -> str:
        return self.date.text if self.date else ""


def group_by_path(marks: list[TextRun]) -> list[list[TextRun]]:
    """Marks that one template wrote have the same tags above them."""
    groups = defaultdict(list)
    for mark in dict.fromkeys(marks):
        path = tuple(above.tag for above in islice(mark.owner.iterancestors(), MAX_DEPTH))
        if len(path) < MAX_DEPTH:
            groups[shape_of(mark.owner), path].append(mark)
    return list(groups.values())


def cuts(
    marks: list[TextRun], index: PageIndex, within: Span | None = None, strays: float = 0
) -> Iterator[list[Record]]:
    """The ways to read the marks as a list, those with the smallest records first.

    The marks climb the tree together. Each level at which some of them meet gives one way, unless
    they are so few that they may be `strays`, which is a share of all.
    """
    within = within or Span(0, len(index.elements))
    found = (
        _between(marks, index, within, strays) if marks[1:] else _around(marks[0], index, within)
    )
    return filter(None, found)


def _between(
    marks: list[TextRun], index: PageIndex, within: Span, strays: float
) -> Iterator[list[Record]]:
    level: list[tuple[Element | None, TextRun]] = [(None, mark) for mark in marks]
    found = 0
    while len(level) > 1 and found < _MOST_CUTS:
        held = [mark.owner if holder is None else holder for holder, mark in level]
        if level[0][0] is not None and any(index.holds(*pair) for pair in pairwise(held)):
            yield [Record([holder], mark) for holder, (_, mark) in zip(held, level, strict=True)]
            return  # replies lie inside the comments that they answer
        above = [(_parent(holder, mark), mark) for holder, mark in level]
        pairs = zip(above[1:], held, strict=False)
        apart = above[:1] + [step for step, last in pairs if not index.holds(step[0], last)]
        if len(apart) < (1 - strays) * len(level) or len(apart) == 1:
            found += 1
            yield _records(level, index, within)
        level = [*apart]


def _around(mark: TextRun, index: PageIndex, within: Span) -> Iterator[list[Record]]:
    """Each element around a lone mark may be its record, and so may the lines around it."""
    holder = mark.owner
    for _ in range(_MOST_LEVELS):
        start, end = index.span([holder])
        if start < within.start or end > within.end or holder.tag in ("body", "html"):
            break
        yield [Record([holder], mark)]
        holder = _parent(holder, mark)
    yield [Record(*parts) for parts in divide(holder, [mark], index, within, ())]


def _parent(holder: Element | None, mark: TextRun) -> Element:
    return mark.owner if holder is None else next(holder.iterancestors(), holder)


def _records(
    level: list[tuple[Element | None, TextRun]], index: PageIndex, within: Span
) -> list[Record]:
    families: dict[Element, list[TextRun]] = defaultdict(list)
    for holder, mark in level:
        families[_parent(holder, mark)].append(mark)
    holders = {holder: mark for holder, mark in level if holder is not None}
    lists = {above for parent in families for above in (parent, *parent.iterancestors())}
    if holders:
        model = next(iter(holders))
        others = (c for parent in families for c in parent if c not in holders and c not in lists)
        if len(unmarked := [child for child in others if _is_like(child, model)]) < len(holders):
            holders |= {child: TextRun(child) for child in unmarked}
        if _are_whole(holders, lists):
            in_order = sorted(holders, key=index.position.__getitem__)
            return [Record([holder], holders[holder]) for holder in in_order]
    flat = (divide(parent, marks, index, within, families) for parent, marks in families.items())
    records = [Record(*parts) for family in flat for parts in family]
    return sorted(records, key=lambda record: index.position[record.nodes[0]])


def _is_like(sibling: Element, model: Element) -> bool:
    """An item that lacks what the others were found by, as a pinned post lacks a date."""
    tag, name = shape = shape_of(sibling)
    if shape != shape_of(model) or not (name or tag in ("article", "li")):
        return False
    return any(shape_of(child) in map(shape_of, model[:2]) for child in sibling[:1])


def _are_whole(holders: dict[Element, TextRun], lists: set[Element]) -> bool:
    """Whether little lies between most holders: a rule, an advertisement, a month's heading."""
    gaps = []
    for holder in holders:
        length = len((holder.tail or "").strip())
        for sibling in holder.itersiblings():
            if sibling in holders:
                gaps.append(length)
                break
            if sibling not in lists:
                length += length_up_to(sibling, _LONGEST_DIVIDER) + len(
                    (sibling.tail or "").strip()
                )
    usual = median(gaps or [0])
    above = (next(holder.itersiblings(preceding=True), holder) for holder in holders)
    if usual and all(heading.tag in HEADINGS and heading not in holders for heading in above):
        return False
    if not all(map(_has_title, holders)):
        return usual == 0
    return usual < _LONGEST_DIVIDER or all(map(_holds_a_text, holders))


def _has_title(holder: Element) -> bool:
    is_title = holder.tag in (*HEADINGS, "dt")
    return not is_title and next(holder.iterdescendants("a", *HEADINGS), None) is not None


def _holds_a_text(holder: Element) -> bool:
    has_heading = next(holder.iterdescendants(*HEADINGS), None) is not None
    is_long = length_up_to(holder, _LONGEST_HEADER) > _LONGEST_HEADER
    return holder.tag in ("li", "article") or (has_heading and is_long)
