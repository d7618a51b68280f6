"""The dates of records that were found without them."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

from blogcrawl.extract.dates import dates_on
from blogcrawl.extract.document import Document
from blogcrawl.extract.entries.layout import Layout, shape_of
from blogcrawl.extract.entries.records import Record


def date_records(records: list[Record], document: Document) -> None:
    """Give each record the date that stands where most records have theirs."""
    layout = document.once(Layout)
    dates = sorted(dates_on(document), key=lambda date: layout.position[date.element])
    places = [layout.position[date.element] for date in dates]
    held = []
    for record in records:
        start, end = layout.span(record.nodes)
        inside = dates[bisect_left(places, start) : bisect_left(places, end)]
        held.append({shape_of(date.element): date for date in reversed(inside)})
    counts = Counter(shape for shapes in held for shape in reversed(shapes))
    for shape, count in counts.most_common(1):
        if count >= len(records) / 2:
            for record, shapes in zip(records, held, strict=True):
                record.date = shapes.get(shape)
