"""Entries that stand apart from a list: a featured post, or the only post of a month."""

from __future__ import annotations

from itertools import islice

from blogcrawl.extract.dates import dates_on
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Element
from blogcrawl.extract.entries import words as known
from blogcrawl.extract.entries.layout import Layout, Shape, Spans, shape_of
from blogcrawl.extract.entries.records import Record
from blogcrawl.extract.text import HEADINGS

_MOST_LEVELS = 6
_MOST_STRAYS = 50


def with_strays(records: list[Record], marks: list[Element], layout: Layout) -> list[Record]:
    """The records, and those elsewhere on the page that the same template wrote."""
    listed = Spans([layout.span(record.nodes) for record in records])
    model = records[0]
    if len(model.nodes) > 1 or _linked_heading(model.nodes[0]) is None:
        return records
    lineage = _lineage(model.mark)
    strays: dict[Element, Record] = {}
    alike = (m for m in marks if layout.position[m] not in listed and _lineage(m) == lineage)
    for mark in islice(alike, _MOST_STRAYS):
        box = _entry_around(mark, layout)
        if box is not None and not any(layout.holds(box, r.mark) for r in (model, records[-1])):
            strays.setdefault(box, Record([box], mark))
    return sorted([*records, *strays.values()], key=lambda record: layout.position[record.mark])


def lone_record(document: Document) -> Record | None:
    """The one entry of a page whose address says that it is an archive's or a tag's."""
    if not (
        known.ARCHIVE_ADDRESS.search(document.url) or known.TAXONOMY_ADDRESS.search(document.url)
    ):
        return None
    layout = document.once(Layout)
    for date in dates_on(document)[:_MOST_STRAYS]:
        if (box := _entry_around(date.element, layout)) is not None:
            return Record([box], date.element, date)
    return None


def _lineage(mark: Element) -> list[Shape]:
    return [shape_of(element) for element in (mark, *islice(mark.iterancestors(), 1))]


def _linked_heading(box: Element) -> Element | None:
    headings = islice(box.iter(*HEADINGS), 3)
    return next((h for h in headings if box.tag == "a" or h.find(".//a[@href]") is not None), None)


def _entry_around(mark: Element, layout: Layout) -> Element | None:
    """The smallest element around `mark` with a linked heading and, if any is near, with text."""
    boxes = [
        box for box in islice(mark.iterancestors(), _MOST_LEVELS) if box.tag not in ("body", "html")
    ]
    headed = [box for box in boxes if _linked_heading(box) is not None][:3]
    return next((box for box in headed if layout.prose_in(box)), headed[0] if headed else None)
