"""Entries that stand apart from a list: a featured post, or the only post of a month."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.dates import DatedNode
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import TextRun
from blogcrawl.extract.page.text import HEADINGS, lineage, text_of
from blogcrawl.extract.page.url_kind import leads_to_tag, period
from blogcrawl.extract.records.dating import datelines
from blogcrawl.extract.records.own_post import BYLINE_REACH, headings_on
from blogcrawl.extract.records.segmenter import Record, group_by_path

_MOST_LEVELS = 8
_MOST_DATES = 30
_MOST_LONE = 3


def with_featured(records: list[Record], document: Document) -> list[Record]:
    """The records, after the dated entries that stand above them in markup of their own."""
    index, teasers = document.index, document.once(headings_on).teasers
    start, end = index.position[records[0].nodes[0]], index.end(records[-1].nodes[-1])
    # Comments and a sidebar's bare titles follow a post as well, but have no such headings.
    if not any(start <= index.position[heading] < end for heading in teasers):
        return records
    featured: dict[Element, Record] = {}
    for dated in document.once(datelines)[:_MOST_DATES]:
        if index.position[dated.element] < start:
            for holder in _around(dated.element, document)[0]:
                if index.end(holder) <= start and index.prose_in(holder) > len(dated.line):
                    featured.setdefault(
                        holder, Record([holder], TextRun(dated.element), date=dated)
                    )
                    break
    return [*featured.values(), *records]


def lone_records(dates: list[DatedNode], document: Document) -> Iterator[Record]:
    """The ways to read a page as one entry: a date or a linked heading, with the nearest text."""
    index = document.index
    groups = group_by_path([TextRun(heading) for heading in document.once(headings_on).teasers])
    repeated = [run.owner for group in groups if group[1:] for run in group]
    # An archive's own heading may name its day.
    below = (d for d in dates if next(d.element.iterancestors("h1"), d.element).tag != "h1")
    marks: list[tuple[Element, DatedNode | None]]
    marks = [(dated.element, dated) for dated in islice(below, _MOST_LONE)]
    for mark, dated in marks or [(h, None) for h in document.once(headings_on).teasers[:1]]:
        following = mark.getnext()
        is_first = mark.tag in HEADINGS and not any(
            e.tag in HEADINGS for e in islice(mark.itersiblings(preceding=True), 1)
        )
        if dated and is_first and following is not None and index.prose_in(following):
            yield Record([mark, following], TextRun(mark), date=dated)
            continue
        headed, others = _around(mark, document)
        if any(index.holds(holder, heading) for holder in headed[:1] for heading in repeated):
            continue
        holders = headed[:3] or [e for e in others if _has_title(e, mark)][:1]
        holders = holders or (others if dated and period(urls.page_key(document.url)) else [])
        most = max(map(index.prose_in, holders), default=0)
        for holder in islice((e for e in holders if 2 * index.prose_in(e) >= most), 1):
            yield Record([holder], TextRun(mark), date=dated)


def _has_title(holder: Element, date: Element) -> bool:
    others = (
        e for e in islice(holder.iter("a", *HEADINGS), 8) if not leads_to_tag(e.get("href", ""))
    )
    return any(text_of(element).replace(text_of(date), "").strip() for element in others)


def _around(mark: Element, document: Document) -> tuple[list[Element], list[Element]]:
    """The elements that may be the mark's entry: those with one linked heading, and with none."""
    index, (headlines, teasers) = document.index, document.once(headings_on)
    found: tuple[list[Element], list[Element]] = ([], [])
    for holder in lineage(mark)[:-2][:_MOST_LEVELS]:
        (start, end), place = index.span([holder]), index.position[mark]
        headings = sum(index.holds(holder, heading) for heading in teasers)
        is_column = min(place - start, end - place) > BYLINE_REACH
        if is_column or headings > 1 or any(index.holds(holder, line) for line in headlines):
            break
        found[not headings].append(holder)
    return found
