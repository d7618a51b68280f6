"""Takes one comment's markup apart: which lines are its date, its author and its text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.author import Name, names_around
from blogcrawl.extract.comments.roles import Roles
from blogcrawl.extract.comments.stamp import LONGEST_BYLINE, Stamp, find_stamp
from blogcrawl.extract.dates import dates_on
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.lines import Line, joined, lines_in
from blogcrawl.extract.text import HEADINGS, raw_text
from blogcrawl.model import Comment

Item = Sequence[Element]  # one comment's element, or its run of siblings

_NUMERIC_DATE = re.compile(r"\b\d\d?[./-]\d\d?[./-]\d{2,4}\b")
_NUMBER = re.compile(r"\d+")
_MOST_OBSERVED = 40
_MOST_THEME_LINES = 6
_FEWEST_ALIKE = 3
_LONGEST_CONTROLS = 60


@dataclass(slots=True)
class Anatomy:
    item: Item
    lines: list[Line]
    roles: Roles
    stamp: Stamp | None
    names: list[Name]  # who may have written it, the likeliest first
    text_lines: list[Line] = field(default_factory=list)

    @property
    def comment(self) -> Comment:
        author = self.names[0].text if self.names else None
        return Comment(joined(self.text_lines), author, self.stamp and self.stamp.iso)

    @property
    def byline(self) -> list[Line]:
        text = set(map(id, self.text_lines))
        return [line for line in self.lines if id(line) not in text]


def dissect(items: Sequence[Item], document: Document, nested: Container[Element]) -> list[Anatomy]:
    """The comments of one list. `nested` holds the elements at which another comment starts."""
    _learn_date_order(items, document)
    found = [_anatomy(item, document, nested) for item in items]
    _demote_theme_words(found)
    for anatomy in found:
        anatomy.text_lines = _text_lines(anatomy)
    _drop_theme_lines(found)
    return found


def _anatomy(item: Item, document: Document, nested: Container[Element]) -> Anatomy:
    roles = Roles(item, document)
    lines = lines_in(item, lambda element: element in nested or roles.is_furniture(element))
    stamp = find_stamp(lines, roles, document)
    return Anatomy(item, lines, roles, stamp, list(names_around(lines, stamp, roles)))


def _learn_date_order(items: Sequence[Item], document: Document) -> None:
    """One comment's 25/03 tells what another's 03/04 means."""
    if document.dates.day_first is None:
        texts = (raw_text(part) for item in items[:_MOST_OBSERVED] for part in item)
        for date in islice(_NUMERIC_DATE.finditer(" ".join(texts)), _MOST_OBSERVED):
            document.dates.observe(date[0])
            if document.dates.is_undecided(date[0]):
                dates_on(document)  # learns from the page's other dates, and from its language


def _demote_theme_words(found: list[Anatomy]) -> None:
    """What every comment says in an author's place, in whatever language, is the theme's."""
    if len(found) < _FEWEST_ALIKE:
        return
    shared = set.intersection(*({name.text for name in anatomy.names} for anatomy in found))
    for anatomy in found:
        anatomy.names.sort(key=lambda name: name.text in shared and not name.is_sure)


def _drop_theme_lines(found: list[Anatomy]) -> None:
    """A short line that closes nearly every comment, whatever its numbers, is the theme's too."""
    for _ in range(_MOST_THEME_LINES):
        longer = [anatomy.text_lines for anatomy in found if len(anatomy.text_lines) > 1]
        endings = [_NUMBER.sub("", lines[-1].text[: _LONGEST_CONTROLS + 1]) for lines in longer]
        ending, times = next(iter(Counter(endings).most_common(1)), ("", 0))
        if times < max(_FEWEST_ALIKE, 0.8 * len(found)) or len(ending) > _LONGEST_CONTROLS:
            return
        for lines, own in zip(longer, endings, strict=True):
            if own == ending:
                lines.pop()


def _text_lines(anatomy: Anatomy) -> list[Line]:
    lines, roles = anatomy.lines, anatomy.roles
    marks = [name.line for name in anatomy.names[:1]] + (
        [anatomy.stamp.line] if anatomy.stamp else []
    )
    byline = {number for number in marks if len(lines[number].text) <= LONGEST_BYLINE}
    if named := roles.text_within(lines, byline):
        return _without_controls(named, keep_one=True)
    bounds = [-1, *sorted(byline), len(lines)]
    stretches = (_without_controls(lines[start + 1 : end]) for start, end in pairwise(bounds))
    return max(stretches, key=_weight)


def _weight(lines: list[Line]) -> int:
    """A subject line may be longer than the comment under it."""
    return sum(1 if line.pieces[0].owner.tag in HEADINGS else 2 * len(line.text) for line in lines)


def _without_controls(lines: list[Line], keep_one: bool = False) -> list[Line]:
    start = sum(1 for _ in _controls(iter(lines), opening=True))
    end = len(lines) - sum(1 for _ in _controls(reversed(lines), opening=False))
    return lines[start:end] or lines[:keep_one]


def _controls(lines: Iterator[Line], opening: bool) -> Iterator[Line]:
    """The lines at one end that number the comment, or that hold its buttons."""
    for line in lines:
        if len(line.text) > _LONGEST_CONTROLS:
            return
        is_verb = opening and signs.SAYS.match(line.text)
        if not (is_verb or _holds_only_controls(line)):
            return
        yield line


def _holds_only_controls(line: Line) -> bool:
    unlinked = [piece for piece in line.pieces if not _is_button(piece.owner)]
    rest = " ".join(piece.text for piece in unlinked)
    if not signs.CONTROL.fullmatch(signs.CLOCK.sub("", rest)):
        return False
    # A paragraph of "+1" or ":)" is the comment itself.
    return len(unlinked) < len(line.pieces) or line.pieces[0].owner.tag != "p"


def _is_button(owner: Element) -> bool:
    for element in (owner, *islice(owner.iterancestors(), 1)):
        if element.tag == "a":
            href = element.get("href", "")
            return bool(signs.CONTROL_ADDRESS.search(href) or signs.COMMENT_ANCHOR.search(href))
    return False
