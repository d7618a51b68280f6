"""When a post was published, and when it was last changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from lxml import etree

from blogcrawl.extract.dates import date_in_address
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.declared import described
from blogcrawl.extract.fields.surroundings import Line, showing
from blogcrawl.extract.text import names_of, squash
from blogcrawl.extract.vocabulary import entries, pattern

_PUBLISHED_META = entries("fields.published_meta")
_UPDATED_META = entries("fields.updated_meta")
_UPDATE_LABEL = pattern("fields.update_labels", r"{}\D{0,20}$", lowered=True)
_PUBLISH_LABEL = pattern("fields.publish_labels", r"{}\D{0,20}$", lowered=True)
_MAY_BE_DATE = re.compile(r"\d")
_RUN_TOGETHER = re.compile(r"(?:19|20)\d\d[0-9A-Za-z]|[a-z]\d|[a-z][A-Z]")
_EARLIEST = "1991"  # earlier years are the placeholders of broken templates
_FAR = 14
_LONGEST_DATELINE = 120
_BY_THE_TITLE = 1.5
_MARKED = re.compile(rb'"datePublished\\?" ?: ?\\?"([\w:.+-]{10,35})')
_MARKED_TIMES = etree.XPath(
    "(//time[@itemprop='datePublished' or @pubdate or contains(@class, 'published')]/@datetime"
    " | //abbr[@class='published']/@title | //span[@class='updated']/@title)[1]"
)
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d\d")


class Shown(NamedTuple):
    distance: float
    iso: str
    element: Element
    is_update: bool
    is_relative: bool = False  # such as "2 hours ago", which is only as good as the fetch time


def find_dates(
    document: Document, lines: list[Line]
) -> tuple[str | None, str | None, Element | None]:
    """The two dates, and the element that shows the first."""
    declared, updated = declared_dates(document)
    shown = sorted(_shown(document, lines, declared), key=lambda seen: seen.distance)
    updated = updated or next((seen.iso for seen in shown if seen.is_update), None)
    shown = [seen for seen in shown if not seen.is_update]
    if declared:
        published, element = _as_shown(declared, updated, shown)
        return published, updated, element
    if in_address := date_in_address(document.url):
        shown = [s for s in shown if s.distance < 3 or _days_apart(s.iso, in_address) <= 1]
    if shown and not shown[0].is_relative:
        return shown[0].iso, updated, shown[0].element
    if published := in_address or _anywhere(document):
        return published, updated, None
    return (shown[0].iso, updated, shown[0].element) if shown else (updated, updated, None)


def _as_shown(declared: str, updated: str | None, shown: list[Shown]) -> tuple[str, Element | None]:
    """Where the metadata and the page disagree on the day, the reader believes the page."""
    for seen in shown:
        if seen.iso[:10] == declared[:10]:
            return declared, seen.element
    for seen in shown:
        if seen.is_relative:
            continue
        is_time_zone = _days_apart(seen.iso, declared) == 1 and declared.endswith("+00:00")
        is_update = updated is not None and _days_apart(seen.iso, updated) <= 1
        if is_time_zone or (seen.distance <= _BY_THE_TITLE and not is_update):
            return seen.iso, seen.element
    return declared, None


def declared_dates(document: Document) -> tuple[str | None, str | None]:
    """When the metadata says that the post was published, and last changed."""
    return (
        _declared(document, "datePublished", _PUBLISHED_META),
        _declared(document, "dateModified", _UPDATED_META),
    )


def _days_apart(first: str, second: str) -> int:
    return abs(date.fromisoformat(first[:10]) - date.fromisoformat(second[:10])).days


def _read(document: Document, value: object) -> str | None:
    iso = document.dates.parse(value[:100], document.fetched) if isinstance(value, str) else None
    return iso if iso and iso >= _EARLIEST else None


def _declared(document: Document, key: str, meta_names: list[str]) -> str | None:
    values = [*islice(described(document, key), 3), *map(document.meta.get, meta_names)]
    return next(filter(None, (_read(document, value) for value in values)), None)


def _anywhere(document: Document) -> str | None:
    """A date that is marked as a post's, wherever in the page or its scripts it stands."""
    if marked := _MARKED.search(document.resource.body):
        return _read(document, marked[1].decode())
    return next(filter(None, (_read(document, value) for value in _MARKED_TIMES(document.root))), None)


def _shown(document: Document, lines: list[Line], declared: str | None) -> Iterator[Shown]:
    """The dates around the post. It stops at a near one, since reading them is not cheap."""
    limit: float = _FAR
    for line in lines:
        if line.distance > limit:
            return
        if declared and line.distance > _BY_THE_TITLE and not _may_show(line, declared):
            continue
        for seen in _on_line(document, line):
            if seen.distance <= _FAR:
                yield seen
                if not seen.is_update and not declared:
                    limit = min(limit, seen.distance + 1)
                elif declared and seen.iso[:10] == declared[:10]:
                    limit = min(limit, line.distance)


def _may_show(line: Line, iso: str) -> bool:
    return iso[2:4] in line.text or line.block.find(".//time") is not None


def _on_line(document: Document, line: Line) -> list[Shown]:
    found = [*_in_attributes(document, line), *_in_text(document, line)]
    # Themes print the day of the last change beside the first, and hide one with a style sheet.
    days = [seen.iso[:10] for seen in found if not seen.is_update and not seen.is_relative]
    return [seen._replace(is_update=True) if days and seen.iso[:10] > min(days) and len(line.text) < 80 else seen for seen in found]


def _in_attributes(document: Document, line: Line) -> Iterator[Shown]:
    for element in islice(line.block.iter("time", "abbr", "relative-time"), 3):
        label = squash(element.text or "")
        iso = _read(document, element.get("datetime") or element.get("title"))
        if not iso or label not in line.text:
            continue
        document.dates.observe(label, iso)
        visible = _read(document, label) if iso.endswith("+00:00") and iso[:4] in label else None
        if visible and visible[:10] != iso[:10] and not document.dates.is_undecided(label):
            iso = visible
        before = line.text.partition(label)[0] if label else line.text
        yield Shown(line.distance - 1, iso, element, _is_update(element, before))


def _in_text(document: Document, line: Line) -> Iterator[Shown]:
    text = line.text
    if len(text) > _LONGEST_DATELINE * (1 if line.in_body else 3) or not _MAY_BE_DATE.search(text):
        return
    if _RUN_TOGETHER.search(text):
        text = line.spaced()
    document.dates.observe(text)
    for start, end, iso in document.dates.find(text, document.fetched):
        if iso < _EARLIEST:
            continue
        element = showing(line.block, text[start:end])
        other_text = len(text) - (end - start)
        if _PUBLISH_LABEL.search(text[max(start - 40, 0) : start].lower()):
            cost = -1.0
        elif line.in_body:
            cost = other_text / 5
        else:
            cost = other_text / 40 + 3 * (other_text > 100 and element is line.block)
        is_update, is_relative = _is_update(element, text[:start]), not _YEAR.search(text, start, end)
        yield Shown(line.distance + cost, iso, element, is_update, is_relative)


def _is_update(element: Element, text_before: str) -> bool:
    names = f"{names_of(element)} {element.get('itemprop', '').lower()}"
    if "publish" not in names and ("modified" in names or "updated" in names):
        return "entry-date" not in names and "post-date" not in names
    return _UPDATE_LABEL.search(text_before[-40:].lower()) is not None
