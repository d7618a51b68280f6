"""Takes the comments of one list apart: which lines are the byline, and which the text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.byline import (
    ShownDate,
    ShownName,
    find_author,
    find_date,
)
from blogcrawl.extract.comments.controls import LONGEST_CONTROLS, without_controls
from blogcrawl.extract.comments.one_line import parted
from blogcrawl.extract.comments.parts import AUTHOR, DATE, SUBJECT, TEXT, Parts, part_named
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.names import SAYS
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line, lines_in
from blogcrawl.extract.page.shapes import shape_of
from blogcrawl.extract.page.text import BLOCKS, HEADINGS, squash
from blogcrawl.extract.records.segmenter import Record

_NUMBER = re.compile(r"\d+")
_MOST_LEVELS = 40
_FEWEST_ALIKE = 3
_QUOTED = frozenset(("blockquote", "pre", "figure"))
_PARAGRAPHS = _QUOTED | {"p", "ul", "ol", "li"}


@dataclass(slots=True, eq=False)
class ParsedComment:
    nodes: list[Element]
    lines: list[Line]
    parts: Parts
    is_one_line: bool  # the page shows its byline and its text on one
    date: ShownDate | None = None
    author: ShownName | None = None
    text: list[Line] = field(default_factory=list)
    is_text_named: bool = False
    is_only_subject: bool = False  # it has no text but a heading

    @property
    def name(self) -> str:
        return self.author.text if self.author else ""

    @property
    def author_href(self) -> str | None:
        """That of the link on the author's name."""
        for run in self.author.line.runs if self.author else ():
            if self.name in (text := squash(run.text)) or self.name.startswith(text):
                for link in (run.owner, *run.owner.iterancestors("a")):
                    if not patterns.BUTTON_URL.search(href := link.get("href", "")):
                        return href
        return None

    @property
    def is_author_marked(self) -> bool:
        return self.author is not None and self.author.is_marked

    @property
    def byline(self) -> list[Line]:
        text = set(self.text)
        return [line for line in self.lines if line not in text]

    @property
    def is_signed(self) -> bool:
        """Whether it has a date, or else a line such as "Ada wrote:"."""
        return bool(self.date or (self.author and SAYS.search(self.author.line.text)))


class Thread:
    """The records of one list. A few are parsed to judge it, and each is read only once."""

    def __init__(self, records: Sequence[Record], document: Document) -> None:
        self.records, self._document = records, document
        self._starts = {record.nodes[0] for record in records if record.lines is None}
        self._found: list[ParsedComment] = []

    def parsed(self, most: int | None = None) -> list[ParsedComment]:
        if unread := self.records[len(self._found) : most]:
            self._found += map(self._read, unread)
            _doubt_usual_names(self._found)
            _find_texts(self._found, self._document)
        return self._found[:most]

    def _read(self, record: Record) -> ParsedComment:
        parts = Parts(record.nodes, self._starts, self._document)
        lines = lines_in(record.nodes, parts.is_left_out)
        lines = lines if record.lines is None else record.lines
        said = without_controls(lines) if len(lines) <= _FEWEST_ALIKE else []
        halves = parted(said[0]) if len(said) == 1 else []
        for rank, line in enumerate(lines := halves or lines):
            line.rank = rank
        date = find_date(lines, parts.named[DATE], self._document)
        author = find_author(lines, date, parts.named[AUTHOR])
        return ParsedComment(record.nodes, lines, parts, bool(halves), date, author)


def _doubt_usual_names(found: list[ParsedComment]) -> None:
    """What most comments say in an author's place, in whatever language, is the theme's."""
    authors = {one: one.author for one in found if not one.is_author_marked}
    usual: set[str] = set()
    while counts := Counter(author.text for author in authors.values() if author):
        if (commonest := counts.most_common(1)[0])[1] < _most_of(len(found)):
            break
        usual.add(commonest[0])
        authors = {one: find_author(one.lines, one.date, [], usual) for one in authors}
    for one, author in authors.items():
        one.author = author or one.author


def _find_texts(found: list[ParsedComment], document: Document) -> None:
    """A text lies in the element named so, or else where most of the list's text does."""
    for comment in found:
        comment.text = _named_text(comment, document)
        comment.is_text_named = bool(comment.text)
    if not all(comment.text for comment in found):
        _find_unnamed_texts(found)
    _drop_theme_lines([comment.text for comment in found])


def _named_text(comment: ParsedComment, document: Document) -> list[Line]:
    holds, byline = document.index.holds, _signed_lines(comment)
    for element in comment.parts.named[TEXT][:6]:
        named = [line for line in comment.lines if holds(element, line.runs[-1].owner)]
        if named and byline.isdisjoint(line.rank for line in named):
            return without_controls(named) or named[:1]
    return []


def _signed_lines(comment: ParsedComment) -> set[int]:
    return {part.line.rank for part in (comment.author, comment.date) if part}


def _find_unnamed_texts(found: list[ParsedComment]) -> None:
    stretches = {one: [one.text] if one.text else _stretches(one) for one in found}
    slots = {n: _slot(n, one) for one, own in stretches.items() for lines in own for n in lines}
    lengths: Counter[object] = Counter()
    for line, slot in slots.items():
        lengths[slot] += 1 if slot == SUBJECT else len(line.text)

    def weight(stretch: list[Line]) -> tuple[int, int]:
        return max(lengths[slots[line]] for line in stretch), sum(len(n.text) for n in stretch)

    for comment, own in stretches.items():
        if own and not comment.text:
            lines = max(own, key=weight)
            best = max((slots[line] for line in lines), key=lengths.__getitem__)
            numbers = [number for number, line in enumerate(lines) if slots[line] == best]
            comment.text = without_controls(lines[numbers[0] : numbers[-1] + 1])
            comment.is_only_subject = best == SUBJECT


def _stretches(comment: ParsedComment) -> list[list[Line]]:
    """The lines between those of the byline."""
    bounds = [-1, *sorted(_signed_lines(comment)), len(comment.lines)]
    between = (comment.lines[start + 1 : end] for start, end in pairwise(bounds))
    return list(filter(None, map(without_controls, between)))


def _slot(line: Line, comment: ParsedComment) -> object:
    """The place in the theme's template that the line fills."""
    slot: object = None
    owner = line.runs[0].owner
    for holder in (owner, *islice(owner.iterancestors(), _MOST_LEVELS)):
        if holder.tag in _QUOTED:
            slot = None
        elif slot is None and holder.tag in BLOCKS:
            if holder.tag in HEADINGS or part_named("", holder.get("class")) == SUBJECT:
                slot = SUBJECT
            elif holder.tag not in _PARAGRAPHS and holder not in comment.nodes[:1]:
                slot = shape_of(holder)
        if holder in comment.nodes or holder is comment.nodes[0].getparent():
            break
    return slot


def _drop_theme_lines(texts: list[list[Line]]) -> None:
    """A counter or a button that closes nearly every text, in any language, is the theme's too."""
    while longer := [lines for lines in texts if lines[1:] and _may_be_a_widget(lines[-1])]:
        wordings = [_NUMBER.sub("", lines[-1].text) for lines in longer]
        usual, times = Counter(wordings).most_common(1)[0]
        if times < _most_of(len(texts)):
            break
        for lines, wording in zip(longer, wordings, strict=True):
            if wording == usual:
                lines.pop()


def _may_be_a_widget(line: Line) -> bool:
    is_marked = line.runs[0].owner.tag not in BLOCKS or _NUMBER.search(line.text)
    return len(line.text) <= LONGEST_CONTROLS and bool(is_marked)


def _most_of(count: int) -> float:
    return max(_FEWEST_ALIKE, 0.75 * count)
