"""Where the dates of a page stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree

from blogcrawl.extract.dates import relative
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.url_kind import date_in_url

MAX_DATES = 5000  # on one page; later ones are not read
_LONGEST_LINE = 200  # a longer run of text is prose, and is dated only by its first words
_LONGEST_SPLIT_DATE = 70
_MOST_PIECES = 16
_SAMPLE = 2000  # characters that tell the page's language
_SHORTEST_DATE = 3  # "3天前"
_NOT_DATELINES = frozenset({"head", "pre", "code", "textarea", "select"})
_DIGIT = re.compile(r"\d")
_YEAR_OR_NUMBERS = re.compile(r"\d\d\d\d|\d[./]\d\d?[./]\d")
_RELATIVE_ENDINGS = (" ago", "yesterday", "вчера", " назад", "ayer", "χθες", "hôm qua", "gestern")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class DatedNode(NamedTuple):
    element: Element  # the innermost element that holds the whole date
    iso: str
    text: str  # the date as it is shown
    line: str = ""  # the run of text that it stands in
    after: Element | None = None  # the child of `element` whose tail that is


class _Run(NamedTuple):
    element: Element
    text: str
    after: Element | None = None
    value: str | None = None  # the date in an attribute


def dates_on(document: Document) -> list[DatedNode]:
    """The dates that the page shows outside its long paragraphs, in document order."""
    return document.once(_read_dates)


def _read_dates(document: Document) -> list[DatedNode]:
    runs = list(islice(_runs(document), MAX_DATES * 4))
    _learn_habits(document, runs)
    dated: dict[tuple[Element, Element | None, str], DatedNode] = {}
    joined: set[Element] = set()
    for run in runs:
        for node in _read_run(document, run) or _read_split(document, run, joined):
            dated.setdefault((node.element, node.after, node.iso), node)
    return list(dated.values())[:MAX_DATES]


def _runs(document: Document) -> Iterator[_Run]:
    """The runs of text that may hold a date, in document order."""
    valued = _machine_values(document)
    walk = etree.iterwalk(document.root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if (tail := element.tail) and not tail.isspace() and _may_hold_a_date(tail):
                yield _Run(next(element.iterancestors(), element), " ".join(tail.split()), element)
        elif element in valued:
            walk.skip_subtree()
            yield _Run(element, _short_text(element) or "", value=valued[element])
        elif element.tag in _NOT_DATELINES:
            walk.skip_subtree()
        elif (text := element.text) and not text.isspace() and _may_hold_a_date(text):
            yield _Run(element, " ".join(text.split()))


def _may_hold_a_date(text: str) -> bool:
    """A quick test, since it is made on every run of text."""
    text = text.strip()
    if len(text) < _SHORTEST_DATE:
        return False
    if len(text) <= relative.LONGEST_TEXT:
        return bool(_DIGIT.search(text)) or text.lower().endswith(_RELATIVE_ENDINGS)
    return _YEAR_OR_NUMBERS.search(text, 0, 2 * _LONGEST_LINE) is not None


def _machine_values(document: Document) -> dict[Element, str]:
    values = {}
    for element in islice(document.root.iter("time", "abbr", "relative-time"), MAX_DATES):
        value = (element.get("datetime") or element.get("title") or "")[:_LONGEST_LINE]
        if _YEAR.search(value) and (iso := document.dates.parse(value, document.fetched)):
            values[element] = iso
    return values


def _learn_habits(document: Document, runs: list[_Run]) -> None:
    reader = document.dates
    short = [run for run in runs if len(run.text) <= _LONGEST_LINE]
    for run in short:
        reader.observe(run.text, run.value)
    undecided = [run for run in short if reader.is_undecided(run.text)]
    for run in undecided:
        if known := _date_linked_near(run.element) or date_in_url(document.url):
            reader.observe(run.text, known)
    if undecided and not reader.language:
        from blogcrawl.language import detect_language

        paragraphs = ("".join(p.itertext()) for p in islice(document.root.iter("p"), 20))
        sample = " ".join(paragraphs) or " ".join(document.root.itertext())
        reader.language = detect_language(sample[:_SAMPLE], document.language)


def _date_linked_near(element: Element) -> str | None:
    for holder in (element, *islice(element.iterancestors(), 2)):
        for inner in islice(holder.iter(), _MOST_PIECES):
            if known := date_in_url(inner.get("href") or ""):
                return known
    return None


def _read_run(document: Document, run: _Run) -> list[DatedNode]:
    if run.value:
        return [DatedNode(run.element, run.value, run.text, run.text)]
    if len(run.text) <= _LONGEST_LINE:
        found = document.dates.find(run.text, document.fetched)
    else:
        opening = run.text[: _LONGEST_LINE // 2]
        found = [f for f in document.dates.find(opening, document.fetched) if f.start <= 1]
    return [
        DatedNode(run.element, f.iso, run.text[f.start : f.end], run.text, run.after) for f in found
    ]


def _read_split(document: Document, run: _Run, joined: set[Element]) -> list[DatedNode]:
    """A date in several elements, as in <b>5</b> <i>Mar</i> 2020 or 5<sup>th</sup> March 2020."""
    if len(run.text) > _LONGEST_SPLIT_DATE or not _YEAR.search(run.text):
        return []
    for holder in (run.element, *islice(run.element.iterancestors(), 2)):
        if holder in joined:
            break
        joined.add(holder)
        text = _short_text(holder)
        if text is None or len(_YEAR.findall(text)) > 1:
            break
        if text != run.text and (found := _read_run(document, _Run(holder, text))):
            return found
    return []


def _short_text(element: Element) -> str | None:
    pieces = list(islice(element.itertext(), 2 * _MOST_PIECES))
    text = " ".join(" ".join(map(str, pieces)).split())
    return text if len(pieces) < 2 * _MOST_PIECES and len(text) <= _LONGEST_SPLIT_DATE else None
