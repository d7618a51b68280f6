"""When a post was published, and when it was last changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from blogcrawl.extract.dates import date_in_address
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.fields.declared import described
from blogcrawl.extract.fields.surroundings import Line, showing
from blogcrawl.extract.text import names_of, squash
from blogcrawl.extract.vocabulary import entries, pattern

_PUBLISHED_META = entries("fields.published_meta")
_UPDATED_META = entries("fields.updated_meta")
_UPDATE_LABEL = pattern("fields.update_labels", r"{}\D{0,20}$")
_PUBLISH_LABEL = pattern("fields.publish_labels", r"{}\D{0,20}$")
_DIGIT = re.compile(r"\d")
_EARLIEST = "1991"  # earlier years are the placeholders of broken templates
_FAR = 14


class Shown(NamedTuple):
    distance: float
    iso: str
    element: Element
    is_update: bool


def find_dates(
    document: Document, lines: list[Line]
) -> tuple[str | None, str | None, Element | None]:
    """The two dates, and the element that shows the first."""
    declared, updated = declared_dates(document)
    shown = sorted(_shown(document, lines, declared), key=lambda seen: seen.distance)
    updated = updated or next((seen.iso for seen in shown if seen.is_update), None)
    if declared:
        same = (seen for seen in shown if _days_apart(seen.iso, declared) <= _slack(declared))
        seen = next((seen for seen in same if not seen.is_update), None)
        if seen is None:
            return declared, updated, None
        return (declared if seen.iso[:10] == declared[:10] else seen.iso), updated, seen.element
    in_address = date_in_address(document.url)
    shown = [seen for seen in shown if not seen.is_update]
    if in_address and len(in_address) >= 10:
        shown = [s for s in shown if s.distance < 3 or _days_apart(s.iso, in_address) <= 1]
    if shown:
        return shown[0].iso, updated, shown[0].element
    return in_address or _marked(document) or updated, updated, None


def declared_dates(document: Document) -> tuple[str | None, str | None]:
    """When the metadata says that the post was published, and last changed."""
    return (
        _declared(document, "datePublished", _PUBLISHED_META),
        _declared(document, "dateModified", _UPDATED_META),
    )


def _slack(declared: str) -> int:
    """The days by which the blog's own calendar may differ from a time in UTC."""
    return 1 if declared.endswith("+00:00") else 0


def _days_apart(first: str, second: str) -> int:
    return abs(date.fromisoformat(first[:10]) - date.fromisoformat(second[:10])).days


def _read(document: Document, value: object) -> str | None:
    iso = document.dates.parse(value[:100], document.fetched) if isinstance(value, str) else None
    return iso if iso and iso >= _EARLIEST else None


def _declared(document: Document, key: str, meta_names: list[str]) -> str | None:
    values = [*islice(described(document, key), 3), *map(document.meta.get, meta_names)]
    return next(filter(None, (_read(document, value) for value in values)), None)


def _marked(document: Document) -> str | None:
    """A date that is marked as the post's, wherever on the page it stands."""
    for element in islice(document.root.iter("time"), 50):
        if element.get("itemprop") == "datePublished" or "published" in names_of(element):
            return _read(document, element.get("datetime"))
    return None


def _shown(document: Document, lines: list[Line], declared: str | None) -> Iterator[Shown]:
    """The dates around the post. It stops at a near one, since reading them is not cheap."""
    limit: float = _FAR
    for line in lines:
        if line.distance > limit:
            return
        for seen in _on_line(document, line, declared):
            if seen.distance <= _FAR:
                yield seen
                if not seen.is_update and not declared:
                    limit = min(limit, seen.distance + 1)
                elif declared and seen.iso[:10] == declared[:10]:
                    limit = min(limit, line.distance)


def _on_line(document: Document, line: Line, declared: str | None) -> Iterator[Shown]:
    text = line.text
    for element in islice(line.block.iter("time", "abbr", "relative-time"), 3):
        label = squash(element.text or "")
        iso = _read(document, element.get("datetime") or element.get("title"))
        if iso and label in text:
            visible = _read(document, label) if iso.endswith("+00:00") else None
            if visible and _days_apart(visible, iso) == 1 and visible[:4] in label:
                iso = visible
            yield Shown(line.distance - 1, iso, element, _is_update(element, text.partition(label or text)[0]))
    if not _DIGIT.search(text):
        return
    if len(text) < 100:
        document.dates.observe(text)
    for start, end, iso in document.dates.find(text, document.fetched):
        if iso < _EARLIEST:
            continue
        element = showing(line.block, text[start:end])
        other_text = len(text) - (end - start)
        if _PUBLISH_LABEL.search(text[max(start - 40, 0) : start]):
            cost = -1.0
        elif line.in_body:
            cost = other_text / 5
        else:
            cost = other_text / 40 + 3 * (other_text > 100 and element is line.block)
        yield Shown(line.distance + cost, iso, element, _is_update(element, text[:start]))


def _is_update(element: Element, text_before: str) -> bool:
    names = f"{names_of(element)} {element.get('itemprop', '').lower()}"
    if "publish" not in names and ("modified" in names or "updated" in names):
        return "entry-date" not in names and "post-date" not in names
    return _UPDATE_LABEL.search(text_before[-40:]) is not None
