"""A comment's byline: its date, and the lines near that where the finder seeks its author."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import chain, islice
from typing import NamedTuple

from blogcrawl.extract.comments import patterns
from blogcrawl.extract.comments.controls import is_button
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.bylines import EMPHASIS, Place, Signer, authors_on
from blogcrawl.extract.fields.datelines import machine_date, read_date
from blogcrawl.extract.fields.names import SAYS, introduces, nickname
from blogcrawl.extract.fields.scoring import best
from blogcrawl.extract.page.dates import dates_on
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line, TextRun
from blogcrawl.extract.page.text import HEADINGS, contains, squash
from blogcrawl.extract.records.flat_lists import SENTENCE_END

_LONGEST_BYLINE = 160
_LONGEST_SENTENCE = 70  # that may be a dateline
_END_LINES = 5  # a byline is among the first or the last few
_DIGIT = re.compile(r"\d|\bago\b")
_UNREAD_DATE = re.compile(rf"\d+[./-]\d+[./-]\d+|{patterns.CLOCK.pattern}|\d.*", re.I)
_BOLD = EMPHASIS | {"dt", *HEADINGS}


class ShownDate(NamedTuple):
    line: Line
    iso: str | None  # None where it shows only a time, or a day that cannot be told
    text: str


class ShownName(NamedTuple):
    line: Line
    text: str
    is_marked: bool  # the markup calls it the author


def find_date(lines: list[Line], marked: list[Element], document: Document) -> ShownDate | None:
    """The markup's date, or else the line that is most nearly a date and nothing else."""
    for element, line, runs in _shown(marked[:3], lines):
        text = squash(" ".join([run.text for run in runs]))
        _learn_order(text, document)
        values = (machine_date(document, e, text) for e in islice(element.iter(), 3))
        if iso := next(filter(None, values), None) or read_date(document, text):
            return ShownDate(line, iso, text)

    def doubt(date: ShownDate) -> tuple[bool, bool, bool, int]:
        line, owner = date.line.text, date.line.runs[-1].owner
        is_in_text = owner.tag == "p" and not owner.attrib
        return not date.iso, not patterns.CLOCK.search(line), is_in_text, len(line) - len(date.text)

    at_ends = (line for line in lines if _is_at_an_end(line, lines) and _DIGIT.search(line.text))
    dates = (_date_on(line, document) for line in at_ends)
    return min(filter(None, dates), key=doubt, default=None)


def _date_on(line: Line, document: Document) -> ShownDate | None:
    if len(line.text) > _LONGEST_SENTENCE and SENTENCE_END.search(line.text):
        return None
    _learn_order(line.text, document)
    # Only a style sheet may part the date from the name before it.
    for text in dict.fromkeys((line.text, line.spaced())):
        for date in document.dates.find(text, document.fetched):
            return ShownDate(line, date.iso, text[date.start : date.end])
    shown = patterns.looks_dated(line.text) and _UNREAD_DATE.search(line.text)
    return ShownDate(line, None, shown[0]) if shown else None


def _learn_order(text: str, document: Document) -> None:
    """One comment's 25/03 tells what another's 03/04 means."""
    if document.dates.day_first is None and patterns.NUMERIC_DATE.search(text):
        document.dates.observe(text)
        if document.dates.is_undecided(text):
            dates_on(document)  # learns from the page's other dates, and from its language


def find_author(
    lines: list[Line], date: ShownDate | None, marked: list[Element], ignored: Container[str] = ()
) -> ShownName | None:
    """The innermost of the first marked elements, or else the likeliest name near the date."""

    def names_in(text: str, element: Element, is_sure: bool) -> list[str]:
        name = _commenter(text, element, is_sure)
        return [name] if name and name not in ignored else []

    unmarked = ((None, line) for line in _near(date, lines))
    for mark, line in chain(_nested(marked, lines), unmarked):
        signer = Signer("commenter", {mark}.__contains__, names_in)
        if found := best("commenter", authors_on(_undated(line, date), signer, Place())):
            return ShownName(line, found.value[0], mark is not None)
    return None


def _nested(marked: list[Element], lines: list[Line]) -> Iterator[tuple[Element | None, Line]]:
    """The first element that is marked as the author, and those within it, from the innermost."""
    nested: list[tuple[Element, Line]] = []
    for element, line, runs in _shown(marked[:8], lines):
        # Themes put the author's name in <cite>, and commenters a title within their sentence.
        is_name = element.attrib or runs == line.runs or _is_no_sentence(line)
        if is_name and _is_at_an_end(line, lines):
            if not nested or contains(nested[-1][0], element):
                nested.append((element, line))
    return reversed(nested)


def _near(date: ShownDate | None, lines: list[Line]) -> Iterator[Line]:
    """The lines that may show an unmarked name, the likeliest first."""
    if date is None:
        yield from (line for line in lines[:1] + lines[-1:] if lines[1:] and introduces(line.text))
        return
    dated, below = date.line, lines[date.line.rank + 1 :]
    apart = [r for r in dated.runs if date.text not in squash(r.text) and not is_button(r.owner)]
    if introduces(dated.text.replace(date.text, "")):
        yield dated
    elif apart:
        yield Line.of(apart, dated.rank)
    # Above a closing date, a short line may as well be the comment's greeting.
    opens = any(not patterns.CONTROL.fullmatch(line.text[:_LONGEST_SENTENCE]) for line in below[:3])
    above = (line for line in lines[: min(dated.rank, 2)] if opens or _is_set_off(line, lines, 1))
    yield from filter(_is_no_sentence, above)
    yield dated
    for line, step in ((below[0], 1), (below[-1], -1)) if below[1:] else ():
        if _is_no_sentence(line) and _is_set_off(line, lines, step):
            yield line


def _undated(line: Line, date: ShownDate | None) -> Line:
    """With a bar in place of the date, which may take part of a run or several."""
    if date is None or line.rank != date.line.rank:
        return line
    texts = [squash(run.text) for run in line.runs]
    if any(date.text in text for text in texts):
        texts = [text.replace(date.text, " | ") for text in texts]
    else:
        texts = ["|" if text in date.text else text for text in texts]
    runs = [TextRun(r.owner, r.after, text) for r, text in zip(line.runs, texts, strict=True)]
    return Line.of(runs, line.rank)


def _commenter(text: str, element: Element, is_sure: bool) -> str | None:
    """A link to a homepage holds just the name, and so does an hCard's `fn`."""
    is_bare = "fn" in element.get("class", "").split() or element.get("itemprop") == "name"
    if (is_bare and not introduces(text)) or (is_sure and text.isdigit()):
        return nickname(text, is_bare=True)
    is_link = element.tag == "a" and not is_button(element) and "://" not in text
    name = nickname(text, is_sure, is_bare=is_link)
    return None if any(map(patterns.CONTROL.fullmatch, (name or "", text[:80]))) else name


def _shown(
    marked: list[Element], lines: list[Line]
) -> Iterator[tuple[Element, Line, list[TextRun]]]:
    """Each element that has text, with the first line of it and its runs there."""
    for element in marked:
        inside = set(islice(element.iter(), _LONGEST_BYLINE))
        for line in lines:
            if runs := [run for run in line.runs if run.owner in inside]:
                yield element, line, runs
                break


def _is_at_an_end(line: Line, lines: list[Line]) -> bool:
    is_short = len(line.text) <= _LONGEST_BYLINE
    return is_short and not _END_LINES <= line.rank < len(lines) - _END_LINES


def _is_no_sentence(line: Line) -> bool:
    return len(line.text) <= _LONGEST_BYLINE and not SENTENCE_END.search(line.text)


def _is_set_off(line: Line, lines: list[Line], step: int) -> bool:
    """Whether it has an element that is no paragraph, or opens in bold or with "wrote"."""
    owner = line.runs[0].owner
    if line.block.tag not in ("p", "pre") and lines[line.rank + step].runs[0].owner is not owner:
        return True
    return step > 0 and (owner.tag in _BOLD or bool(SAYS.search(line.text)))
