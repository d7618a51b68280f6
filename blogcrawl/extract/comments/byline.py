"""A comment's date, and the name that stands with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from blogcrawl.extract.comments import signs
from blogcrawl.extract.comments.roles import Roles
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.lines import Line, Piece
from blogcrawl.extract.text import HEADINGS, squash

_LONGEST_LINE = 160
_LONGEST_NAME = 70
_MOST_NAME_WORDS = 5
_END_LINES = 5  # a byline is among the first or the last few
_EMPHASIS = frozenset(("a", "b", "strong", "cite", "dt", *HEADINGS))
_SEPARATOR = re.compile(r"\s[|·•—–]\s")
_ADDRESS = re.compile(r"https?://\S+")
_UNREAD_DATE = re.compile(rf"\d+[./-]\d+[./-]\d+|{signs.CLOCK.pattern}|\d.*", re.I)
_DIGIT = re.compile(r"\d|\bago\b")
_PHRASE = re.compile(r"^[^:]{1,20}:\s+(?=\S)|\s+[^\W\dA-ZА-ЯΑ-Ω]+\s?:$")
_SENTENCE_END = re.compile(r"[!?,]$|\w{4}\.$")


class Stamp(NamedTuple):
    line: int
    iso: str | None  # None where it shows only a time, or a day that cannot be told
    shown: str


class Name(NamedTuple):
    text: str
    line: int
    is_sure: bool = False  # the markup calls it the author


def find_stamp(lines: list[Line], roles: Roles, document: Document) -> Stamp | None:
    """The markup's date, or else the line that is most nearly a date and nothing else."""
    return _named_stamp(lines, roles, document) or min(
        _shown_stamps(lines, document),
        key=lambda stamp: _doubt(stamp, lines[stamp.line]),
        default=None,
    )


def _named_stamp(lines: list[Line], roles: Roles, document: Document) -> Stamp | None:
    for element in roles.dates[:3]:
        inside = set(element.iter())
        if (number := _line_with(inside, lines)) is None:
            continue
        shown = _text_in(inside, lines[number])
        values = [inner.get(name) for inner in element.iter() for name in ("datetime", "title")]
        for value in filter(None, (*values[:6], shown[:_LONGEST_LINE])):
            if iso := document.dates.parse(value, document.fetched):
                return Stamp(number, iso, shown)
    return None


def _shown_stamps(lines: list[Line], document: Document) -> Iterator[Stamp]:
    for number, line in enumerate(lines):
        at_an_end = number < _END_LINES or number >= len(lines) - _END_LINES
        if at_an_end and len(line.text) <= _LONGEST_LINE and _DIGIT.search(line.text):
            yield from islice(_stamps_in(line, number, document), 1)


def _stamps_in(line: Line, number: int, document: Document) -> Iterator[Stamp]:
    # Only a style sheet may part the date from the name before it.
    spaced = squash(" ".join(piece.text for piece in line.pieces))
    for text in dict.fromkeys((line.text, spaced)):
        for date in document.dates.find(text, document.fetched):
            yield Stamp(number, date.iso, text[date.start : date.end])
    is_dateline = signs.DATE_HINT.search(line.text) and not _SENTENCE_END.search(line.text)
    if is_dateline and (shown := _UNREAD_DATE.search(line.text)):
        yield Stamp(number, None, shown[0])


def _doubt(stamp: Stamp, line: Line) -> tuple[bool, bool, int]:
    return stamp.iso is None, not signs.CLOCK.search(line.text), len(line.text) - len(stamp.shown)


def names_around(lines: list[Line], stamp: Stamp | None, roles: Roles) -> Iterator[Name]:
    """Whatever may be the author's name, the likeliest first."""
    if named := _named_author(lines, stamp, roles):
        yield named
        return
    if stamp is None:
        for number in {0, len(lines) - 1} if len(lines) > 1 else ():
            if signs.SAYS.search(lines[number].text) or lines[number].text.startswith("Posted by"):
                yield from _names_in_line(lines, number)
        return
    dated = lines[stamp.line]
    apart = [piece for piece in dated.pieces if not _shows(piece, stamp)]
    yield from _names_in_pieces(apart, stamp.line)
    before = range(stamp.line) if stamp.line < 3 else range(2)
    for number in before:
        # Above a closing date, a short line may as well be the comment's greeting.
        if _is_set_off(lines[number]) or _is_followed_by_text(lines, stamp.line):
            yield from _names_in_line(lines, number)
    for rest in dated.text.split(stamp.shown):
        if name := _cleaned(rest, _MOST_NAME_WORDS - 1):
            yield Name(name, stamp.line)
    if stamp.line + 2 < len(lines) and _is_set_off(lines[stamp.line + 1]):
        yield from _names_in_line(lines, stamp.line + 1)


def _named_author(lines: list[Line], stamp: Stamp | None, roles: Roles) -> Name | None:
    """The innermost of the first elements that are named so."""
    found = None
    inside: set[Element] = set()
    for element in roles.authors[:8]:
        if found and element not in inside:
            break
        within: set[Element] = set(islice(element.iter(), 40))
        number = _line_with(within, lines)
        if number is None or _is_quoted(lines, number) or (found and found.line != number):
            continue
        pieces = [piece for piece in lines[number].pieces if piece.owner in within]
        text = _text_in(within, lines[number])
        if stamp and stamp.line == number and stamp.shown in text:
            pieces = [piece for piece in pieces if not _shows(piece, stamp)]
            text = text.partition(stamp.shown)[0]
        marked = next(_names_in_pieces([p for p in pieces if _is_emphasised(p)], number), None)
        if name := marked.text if marked else _cleaned(text, most_words=12):
            found, inside = Name(name, number, is_sure=True), within
    return found


def _is_quoted(lines: list[Line], number: int) -> bool:
    return _END_LINES <= number < len(lines) - _END_LINES


def _names_in_line(lines: list[Line], number: int) -> Iterator[Name]:
    line = lines[number]
    if len(line.text) <= _LONGEST_LINE and not _SENTENCE_END.search(line.text):
        yield from _names_in_pieces(line.pieces, number)


def _names_in_pieces(pieces: list[Piece], number: int) -> Iterator[Name]:
    for piece in sorted(pieces, key=lambda piece: not _is_emphasised(piece)):
        href = piece.owner.get("href", "")
        if href and (signs.COMMENT_ANCHOR.search(href) or signs.CONTROL_ADDRESS.search(href)):
            continue
        if name := _cleaned(piece.text, 12 if href else _MOST_NAME_WORDS, is_whole=bool(href)):
            yield Name(name, number)


def _cleaned(text: str, most_words: int = _MOST_NAME_WORDS, is_whole: bool = False) -> str | None:
    """The name in "2. Posted by Ada on", if there is one."""
    if len(text := squash(_ADDRESS.sub("", text))) > _LONGEST_LINE:
        return None
    for part in [text] if is_whole else _SEPARATOR.split(signs.CLOCK.sub(" | ", text)):
        name = part if is_whole else _without_glue(part)
        fits = len(name) <= _LONGEST_NAME and name.count(" ") < most_words
        if fits and not signs.CONTROL.fullmatch(name):
            return name
    return None


def _without_glue(text: str) -> str:
    name = signs.BEFORE_NAME.sub("", text.strip())
    if not signs.SAYS.search(name):
        name = _PHRASE.sub("", name)
    while (shorter := signs.AFTER_NAME.sub("", name)) != name:
        name = shorter
    return name


def _shows(piece: Piece, stamp: Stamp) -> bool:
    text = squash(piece.text)
    return stamp.shown in text or text in stamp.shown or piece.owner.tag == "time"


def _is_emphasised(piece: Piece) -> bool:
    return piece.owner.tag in _EMPHASIS and piece.owner.tag not in ("dt", *HEADINGS)


def _is_set_off(line: Line) -> bool:
    owner = line.pieces[0].owner
    holders = (owner, *islice(owner.iterancestors(), 1))
    return any(holder.tag in _EMPHASIS for holder in holders) or bool(signs.SAYS.search(line.text))


def _is_followed_by_text(lines: list[Line], number: int) -> bool:
    following = lines[number + 1 : number + 4]
    return any(not signs.CONTROL.fullmatch(line.text[:_LONGEST_NAME]) for line in following)


def _line_with(elements: set[Element], lines: list[Line]) -> int | None:
    for number, line in enumerate(lines):
        if any(piece.owner in elements for piece in line.pieces):
            return number
    return None


def _text_in(elements: set[Element], line: Line) -> str:
    return squash(" ".join(piece.text for piece in line.pieces if piece.owner in elements))
